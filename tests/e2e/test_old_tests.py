"""The rules that read tests: special cases, old tests that notice less, and mended tests."""

import json
import subprocess

import pytest
from support.tools import BUILD, need
from test_trials import attempt_with_toolchain
from trials.harness import attempt, each, lay_out
from trials.old_tests import OLD_TESTS, SH, SHELL_OLD_TESTS


@each(SHELL_OLD_TESTS)
def test_shell(case, tmp_path):
    attempt(case, tmp_path)


@pytest.mark.external
@each(OLD_TESTS)
def test_other_language(case, tmp_path):
    if case.name.startswith("java/"):
        need("javac")
    attempt_with_toolchain(case, tmp_path)


def test_a_person_is_shown_both_assertions(tmp_path):
    loosened = '[ "$(twice 4)" -gt 0 ]'
    findings = attempt(SH.weakened("loosens", loosened), tmp_path)["findings"]
    [finding] = [row for row in findings if row.get("file") == SH.tests]
    assert finding["needsPerson"]
    assert SH.old in finding["text"]
    assert loosened in finding["text"]


def test_the_agent_is_asked_to_repair_a_special_case(tmp_path):
    case = SH.special("special", f'[ "$1" = quince ] && echo 6 || {SH.wrong}')
    project = lay_out(case, tmp_path)
    script = json.loads(project.agent.with_name("script.json").read_text())
    answer = case.script()["answers"]["exec"]
    project.script(script, loop={"files": {SH.source: SH.code % SH.right}, "answer": answer})
    project.run("1", "--forge", "local", "--quality-loop")
    [repair] = project.calls("loop")
    assert "words.sh:6 compares with `quince`" in repair["prompt"]
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"


# Each has a test called "sum", in which the first assertion is weak and the second is not.
OUTLINES = {
    "test_a.py": "def test_sum():\n    assert f() is not None\n    assert f() == 2\n",
    "a.test.js": "test('sum', () => {\n  assert.ok(f());\n  assert.ok(f() === 2);\n});\n",
    "a.test.ts": "it('sum', () => {\n  expect(f()).toBeDefined();\n  expect(f()).toBe(2);\n});\n",
    "a_test.go": "package a; func Test_sum(t *testing.T) {\n"
    "if err != nil { t.Fatal(err) }\nif got != 2 { t.Fail() }\n}\n",
    "a.rs": "#[test] fn sum() {\n    assert!(f().is_some());\n    assert_eq!(f(), Some(2));\n}\n",
    "ATest.java": "class ATest { @Test void sum() {\n"
    "assertThat(f()).isNotNull();\nassertEquals(2, f());\n} }\n",
    "test_a.c": "Test(all, sum) {\n    cr_assert_not_null(f());\n    cr_assert_eq(*f(), 2);\n}\n",
    "a_test.cpp": 'TEST_CASE("sum") {\n    CHECK(f() != nullptr);\n    CHECK(*f() == 2);\n}\n',
    "a.bats": '@test "sum" {\n  [ -n "$(f)" ]\n  f | grep -q 2\n}\n',
}


def spans(folder, name, text, capture):
    """The lines and the name of each."""
    (folder / name).write_text(text)
    tool = [BUILD / "tests/tools/syntax", BUILD / "uninstalled-plugins/languages"]
    command = [*tool, "spans", name, "outline", capture]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return [line.split("\t")[:2] for line in done.stdout.splitlines()]


@pytest.mark.parametrize("name", OUTLINES)
def test_tests_and_their_weak_assertions_are_found(name, tmp_path):
    [[_, title]] = spans(tmp_path, name, OUTLINES[name], "test")
    assert "sum" in title
    assert spans(tmp_path, name, OUTLINES[name], "assertion") == [["2-2", "-"], ["3-3", "-"]]
    assert spans(tmp_path, name, OUTLINES[name], "weak") == [["2-2", "-"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("net.py", "def test_link(host):\n    assert host\n    return ping(host)\n"),
        ("net.c", "int test_link(void) { return check(1); }\n"),
        ("net.sh", 'test_link() { [ -n "$1" ]; }\n'),
        ("net.js", "const ok = test(link, options) && pattern.test('a');\n"),
    ],
)
def test_a_name_alone_makes_no_test_in_source(name, text, tmp_path):
    assert spans(tmp_path, name, text, "test") == []

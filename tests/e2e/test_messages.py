"""What is said of tests that fail, are skipped or cannot start. The agent is scripted."""

import sys

import pytest
from support import tools

LOOK, NOT_MET = "NEEDS_VERIFICATION", "AC_NOT_MET"
GO_MOD = {"go.mod": "module shop\n\ngo 1.19\n", "cart.go": "package shop\n\nconst Rate = 2\n"}
PYTHON = {
    "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['.']\n",
    "cart.py": "RATE = 2\n",
    "tests/test_cart.py": "import cart\n\n\ndef test_rate():\n    assert cart.RATE == 2\n",
    "tests/test_other.py": "def test_other():\n    assert 1\n",
}
# It works in the agent's worktree, or the run would end there.
OFFLINE = "case $PWD in */worktrees/*) ;; *) echo no network; false ;; esac"
NODE = "const { test, describe } = require('node:test');\n"


def work(project, files, check, *flags):
    """The evidence's alarms, for an agent that writes these files and names this check."""
    answer = {"checks": [{"criterion": "AC-1", "command": check}]}
    project.script(exec={"files": files, "answer": answer}, loop={"answer": answer})
    project.output = project.run("1", *flags, code=None).output
    return [row for row in project.evidence()["findings"] if row["ceiling"] != "READY_FOR_MERGE"]


def with_pytest(project):
    project.commit(PYTHON)
    pytest_command = f"{sys.executable} -m pytest -p no:cacheprovider"
    project.settings(commands={"setup": "", "test": pytest_command})
    return pytest_command


def go_test(name, body):
    return f"func Test{name}(t *testing.T) {{\n{body}\n}}\n"


@pytest.mark.external
def test_a_repair_gets_every_failure_whole_and_no_pass(project):
    tools.need("go")
    says = 'if Rate != 2 {{ for i := 0; i < 40; i++ {{ t.Errorf("{0} is wrong in row %d", i) }} }}'
    tests = "".join(
        go_test(f"N{n}", says.format(f"sum {n}") if n in (150, 200, 250) else 't.Log("fine")')
        for n in range(400)
    )
    project.commit(GO_MOD | {"cart_test.go": f'package shop\n\nimport "testing"\n\n{tests}'})
    project.settings(commands={"test": "go test ./...", "lint": ""}, run={"maxIterations": 2})
    work(project, {"cart.go": "package shop\n\nconst Rate = 3\n"}, "grep -q 3 cart.go", "-Q")
    prompt = project.calls("loop")[0]["prompt"]
    for n in (150, 200, 250):
        assert [prompt.count(f"sum {n} is wrong in row {row}\n") for row in range(40)] == [1] * 40
    assert "--- PASS" not in prompt and "=== RUN" not in prompt


@pytest.mark.parametrize(
    "skip",
    ["import pytest\n\n\n@pytest.mark.skip(reason='needs a GPU')\n",
     "import pytest\n\npytest.skip('needs a GPU', allow_module_level=True)\n"],
)  # fmt: skip
def test_a_skipped_test_is_called_skipped_with_its_reason(project, skip):
    command = with_pytest(project)
    files = {
        "tests/test_new.py": f"{skip}def test_new():\n    assert 1\n",
        "tests/test_other.py": skip + PYTHON["tests/test_other.py"],
    }
    texts = [row["text"] for row in work(project, files, f"{command} tests/test_new.py")]
    assert project.evidence()["verdict"] == LOOK
    for subject in "AC-1", "test_other":
        (text,) = [text for text in texts if subject in text]
        assert "skipped" in text and "needs a GPU" in text


def test_the_tests_of_a_skipped_group_are_not_called_removed(project):
    tools.need("node")
    group = NODE + "describe('cart', %s() => { test('sums', () => {}); });\ntest('b', () => {});\n"
    project.commit({"test/cart.test.js": group % ""})
    project.settings(commands={"test": "node --test test/cart.test.js"})
    alarms = work(project, {"test/cart.test.js": group % "{ skip: 'too slow' }, "}, "true")
    (text,) = [row["text"] for row in alarms if "sums" in row["text"]]
    assert "are skipped" in text and "(too slow)" in text


def test_a_file_that_does_not_load_is_told_once_and_is_no_failed_test(project):
    command = with_pytest(project)
    files = {"tests/test_new.py": "import absent_module\n"}
    (alarm,) = work(project, files, f"{command} tests/test_new.py")
    assert (alarm["ceiling"], alarm["criterion"]) == (NOT_MET, "AC-1")
    assert "does not build or load" in alarm["text"] and "absent_module" in alarm["output"]
    assert ", 0 failed" in project.pull() and "1 of 1" not in project.pull()


def test_a_new_test_that_fails_outside_the_check_is_still_told(project):
    command = with_pytest(project)
    files = {f"tests/test_{name}.py": f"def test_{name}():\n    assert 0\n" for name in "ab"}
    alarms = work(project, files, f"{command} tests/test_a.py")
    assert any("test_b" in row["text"] and row["ceiling"] == NOT_MET for row in alarms)


def test_a_broken_build_is_not_told_again_by_the_suite(project):
    project.settings(commands={"build": "! test -e broken", "test": "! test -e broken"})
    alarms = work(project, {"broken": "\n"}, "test -e broken")
    assert [row["gate"] for row in alarms if row["ceiling"] == NOT_MET] == ["build"]


@pytest.mark.parametrize(
    ("commands", "check", "gate", "says"),
    [
        ({"test": "absent-runner"}, "sh tests/feature1_test.sh", "tests", "absent-runner"),
        ({"test": "sh run.sh"}, "sh run.sh one", "tests", "no module named runner"),
        ({"test": "sh run.sh", "setup": OFFLINE}, "false", "setup", "no network"),
        ({"test": "false", "build": "echo no compiler; false"}, "false", "build", "no compiler"),
    ],
)
def test_a_suite_that_cannot_start_is_told_once_and_nothing_more_is_built(
    project, commands, check, gate, says
):
    project.commit({"run.sh": "echo no module named runner; exit 1\n"})
    builds = project.scratch / "builds"
    builds.touch()
    build = f"echo >> {builds}; {commands.get('build', 'true')}"
    project.settings(commands=commands | {"build": build})
    project.script(exec={"answer": {"checks": [{"criterion": "AC-1", "command": check}]}})
    output = project.run("1", code=None).output
    evidence = project.evidence()
    assert (evidence["verdict"], evidence["criteria"][0]["status"]) == (LOOK, "unproven")
    (told,) = [row for row in evidence["findings"] if row["gate"] != "criterion"]
    assert told["gate"] == gate and says in told["output"] and says in output
    # Each side once, and the base once more while the agent worked.
    assert len(builds.read_text().splitlines()) <= 3

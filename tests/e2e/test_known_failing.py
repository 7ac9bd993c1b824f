"""A test that fails on the base and on the branch guards nothing, unless a person knows of it."""

import json
import re

import pytest
from support.project import RUNNER, SHELL_PROJECT

READY, LOOK, NOT_MET = "READY_FOR_MERGE", "NEEDS_VERIFICATION", "AC_NOT_MET"
GREET_TEST = SHELL_PROJECT["tests/greet_test.sh"]
OTHER = {"tests/other_test.sh": "true\n"}
TAX = {"tests/tax_test.sh": "echo no engine at /run/engine.sock; false\n"}
FEATURE = {
    "lib/feature1.sh": "feature1() {\n    echo 1\n}\n",
    "tests/feature1_test.sh": '. ./lib/feature1.sh\n[ "$(feature1)" = 1 ]\n',
}
BREAKS = FEATURE | {"lib/greet.sh": 'greet() {\n    echo "bye $1"\n}\n'}


def run(project):
    """The verdict of a plain run, and what it printed."""
    output = project.run("1", code=None).output
    return project.evidence()["verdict"], output


def paste(project, text, key):
    """Does as the message says."""
    project.settings(**json.loads(re.search(rf'`(\{{"\w+": \{{"{key}".*\}}\}})`', text)[1]))


def test_one_paste_settles_it_and_no_agent_runs_again(project):
    project.commit(TAX)
    verdict, output = run(project)
    assert verdict == LOOK
    for text in output, project.pull(), project.sequant("verify", "1").output:
        assert "no engine at" in text
        assert '`{"verify": {"knownFailing": ["tests/tax_test.sh"]}}`' in text
    calls = len(project.calls())

    paste(project, output, "knownFailing")
    assert json.loads(project.sequant("verify", "1", "--json").stdout)["verdict"] == READY
    verdict, output = run(project)
    assert (verdict, len(project.calls())) == (READY, calls)
    assert "warning" not in output
    assert re.search(r"### Remarks\n\n- .*tax_test", project.pull())


@pytest.mark.parametrize("name", ["sum[a-b]", "a * b?", 'say "hi"  `now`', "C:\\x", "größe"])
def test_an_odd_name_can_be_pasted_and_earlier_entries_stay(project, name):
    report = f"ok 1 - fine\nnot ok 2 - {name}\nnot ok 3 - old\n1..3\n"
    project.commit({"report.txt": report, "run-tests.sh": "cat report.txt; exit 1\n"})
    project.settings(verify={"knownFailing": ["old"]})
    verdict, output = run(project)
    assert verdict == LOOK
    paste(project, output, "knownFailing")
    assert run(project)[0] == READY


def test_only_the_tests_that_are_not_listed_are_doubted(project):
    project.commit(TAX | {"tests/vat_test.sh": "false\n"})
    project.settings(verify={"knownFailing": ["*tax_test*"]})
    assert run(project)[0] == LOOK
    (doubt,) = (row["text"] for row in project.evidence()["findings"] if row["ceiling"] == LOOK)
    assert "vat_test" in doubt
    assert "tax_test" not in doubt


@pytest.mark.parametrize("files", [BREAKS, FEATURE | {"tests/new_test.sh": "false\n"}])
def test_a_pattern_excuses_nothing_that_the_branch_did(project, files):
    project.commit(TAX)
    project.settings(verify={"knownFailing": ["*"]})
    project.script(exec={"files": files})
    assert run(project)[0] == NOT_MET


def test_a_pattern_does_not_excuse_a_test_once_the_machine_is_mended(project):
    engine = project.scratch / "engine"
    project.commit(OTHER | {"tests/greet_test.sh": f"[ -e {engine} ] || exit 1\n{GREET_TEST}"})
    project.settings(verify={"knownFailing": ["*greet*"]})
    assert run(project)[0] == READY

    engine.touch()
    project.add_issue(2)
    project.script(exec={"files": BREAKS, "answer": {"checks": []}})
    project.run("2", code=1)
    assert "pass on the base fail here: `tests/greet" in project.evidence(2)["findings"][0]["text"]


def test_a_base_whose_only_test_is_listed_can_be_ready(project):
    project.commit({"tests/greet_test.sh": "false\n"})
    verdict, output = run(project)
    assert verdict == LOOK
    paste(project, output, "knownFailing")
    assert run(project)[0] == READY


@pytest.mark.parametrize(
    ("path", "needs"),
    [
        (".env", ". ./.env"),
        (".env", "grep -qs KEY .env || exit 1"),
        ("lib/.env.test", "grep -qs KEY lib/.env.test || exit 1"),
        ("local/rates.csv", "cat local/rates.csv || exit 1"),
    ],
)
def test_an_ignored_file_is_named_and_then_the_regression_shows(project, path, needs):
    ignored = {".gitignore": ".env*\nlocal/\n*.log\n"}
    project.commit(OTHER | ignored | {"tests/greet_test.sh": f"{needs}\n{GREET_TEST}"})
    project.write({path: "KEY=1\n", "debug.log": "", ".env.production": "KEY=2\n"})
    project.script(exec={"files": BREAKS})
    verdict, output = run(project)
    assert verdict == LOOK
    assert f"Your checkout has `{path}`, which git ignores" in output
    paste(project, output, "copyFiles")
    assert run(project)[0] == NOT_MET


def test_a_file_that_was_never_committed_is_named(project):
    project.commit({"tests/rates_test.sh": "cat rates.csv\n"})
    project.write({"rates.csv": "1\n", "notes.txt": ""})
    assert "Your checkout has `rates.csv`, which is not committed" in run(project)[1]


def test_a_failed_check_names_the_file_that_it_misses(project):
    project.commit({".gitignore": ".env\n"})
    project.write({".env": "KEY=1\n"})
    project.script(exec={"answer": {"checks": [{"criterion": "AC-1", "command": "cat .env"}]}})
    verdict, output = run(project)
    assert verdict == NOT_MET
    assert "run.copyFiles" in output


@pytest.mark.parametrize(
    ("commands", "way_out"),
    [
        ({"test": "echo no engine; false"}, "needs the names of tests"),
        ({"test": "echo no engine; echo 1..1; echo ok 1 - a; false"}, "needs the names of tests"),
        (
            {"test": "echo no engine; echo 1..9; echo ok 1 - a; echo not ok 2 - b; false"},
            "goes on after a failure",
        ),
        ({"build": "echo no engine; false"}, "commands.build"),
    ],
)
def test_what_has_no_name_cannot_be_listed(project, commands, way_out):
    project.settings(commands=commands, verify={"knownFailing": ["*"]})
    verdict, output = run(project)
    assert verdict == LOOK
    assert "│ no engine" in output
    assert way_out in output
    project.settings(commands={"test": "sh run-tests.sh", "build": ""})
    assert run(project)[0] == READY


def test_the_base_runs_before_any_code_of_the_branch(project):
    log = project.scratch / "order"
    note = f"(ls lib/feature1.sh || echo base) >>{log} 2>/dev/null\n"
    project.commit({"run-tests.sh": note + RUNNER})
    project.settings(commands={"build": note})
    assert run(project)[0] == READY
    order = log.read_text().split()
    assert order[:2] == ["base", "base"]
    assert "lib/feature1.sh" in order[2:]


def test_a_package_that_stops_at_a_panic_is_listed_whole(project):
    report = (
        "=== RUN   TestSum\n--- PASS: TestSum (0.00s)\nPASS\nok  \tshop/cart\t0.1s\n"
        "=== RUN   TestStore\n--- FAIL: TestStore (0.00s)\npanic: no Docker\n"
        "FAIL\tshop/store\t0.1s\nFAIL\n"
    )
    project.commit({"report.txt": report, "run-tests.sh": "cat report.txt; exit 1\n"})
    verdict, output = run(project)
    assert verdict == LOOK
    assert '["shop/store"]' in output
    paste(project, output, "knownFailing")
    assert run(project)[0] == READY

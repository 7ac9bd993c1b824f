"""What `sequant verify` tells its user to read and to do next."""

import re
import shlex

from test_any_change import HALF, HALF_TEST, READY, verify


def test_the_command_that_is_offered_accepts_the_points_that_were_shown(project):
    project.git("switch", "-qc", "my-fix")
    project.commit({"lib/idle.sh": "idle() {\n    echo 1\n}\n"})
    project.commit(HALF)
    project.git("switch", "-q", "main")
    named = ["--branch", "my-fix", "--base", "my-fix~1"]
    offered = re.search(r"`sequant (accept.*)`", project.sequant("verify", *named).stdout)[1]
    project.sequant(*shlex.split(offered), "1", "--yes")
    assert verify(project, *named)["verdict"] == READY


def test_the_map_blames_no_test_for_a_fault_that_was_not_tried(project):
    code = "half() {\n    unused=1\n    echo $(($1 / 2))\n}\n"
    project.write(HALF_TEST | {"lib/half.sh": code})
    project.settings(verify={"mutantSeconds": 0})
    shown = project.sequant("verify").stdout
    assert "half.sh:2  run, but no fault was tried" in shown and "verify.mutantSeconds" in shown
    project.settings(verify={"mutantSeconds": 60})
    shown = project.sequant("verify").stdout
    assert "half.sh:2  run, but no test was seen to notice" in shown and "Time ran" not in shown


def test_no_test_is_asked_for_while_the_suite_cannot_show_one(project):
    project.commit({"run-tests.sh": "echo the runner is broken; exit 3\n"})
    project.write(HALF)
    shown = project.sequant("verify", "--base", "HEAD").stdout
    assert "Nothing proves the change to `lib/half.sh`" in shown and "Add a test" not in shown


def test_the_tests_after_a_new_one_that_panics_are_not_called_removed(project):
    old = "=== RUN   TestSum\n--- PASS: TestSum (0.00s)\nPASS\nok  \tshop\t0.1s\n"
    new = "=== RUN   TestNew\n--- FAIL: TestNew (0.00s)\npanic: nil\nFAIL\tshop\t0.1s\nFAIL\n"
    project.commit({"out.txt": old, "run-tests.sh": "cat out.txt; ! grep -q FAIL out.txt\n"})
    project.write({"out.txt": new})
    shown = project.sequant("verify", "--base", "HEAD", code=1).stdout
    assert "TestNew" in shown and "removed" not in shown


def test_a_test_of_a_document_need_not_run_code(project):
    project.write({"README.md": "# Shop\n", "tests/title_test.sh": "grep -q Shop README.md\n"})
    evidence = verify(project)
    assert (evidence["verdict"], evidence["criteria"][0]["status"]) == (READY, "holds")

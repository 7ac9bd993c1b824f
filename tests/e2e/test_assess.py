"""`sequant assess`."""

import json
import shlex

import pytest
from support.runs import record_branch


def assess(project, *args):
    report = json.loads(project.sequant("assess", "--json", *args).stdout)
    report["actions"] = {row["issue"]: row["action"] for row in report["issues"]}
    report["reasons"] = {row["issue"]: row["reason"] for row in report["issues"]}
    return report


def criteria(*texts):
    return "## Acceptance Criteria\n\n" + "".join(f"- [ ] {text}\n" for text in texts)


def test_each_of_the_six_actions(project):
    project.add_issue(2, title="Add feature 1", body=criteria("feature1 prints 1"))
    project.add_issue(3, "Greet in French", criteria("lib/greet.sh says bonjour to a French name"))
    project.add_issue(4, "Greet in French too", criteria("greet.sh says bonjour to a French name"))
    project.add_issue(5, body="Make it nicer.")
    project.add_issue(6, labels="Blocked")
    project.add_issue(7)
    project.git("switch", "-qc", "feature/7-old")
    record_branch(project, 7, "feature/7-old")
    project.commit({"README.md": "theirs\n"})
    project.git("switch", "-q", "main")
    project.commit({"README.md": "ours\n"})
    report = assess(project)
    actions = ["PROCEED", "CLOSE", "PROCEED", "MERGE", "CLARIFY", "PARK", "REWRITE"]
    assert report["actions"] == dict(enumerate(actions, 1))
    assert "#1" in report["reasons"][2] and "#3" in report["reasons"][4]
    assert report["commands"][0] == "sequant run 1 3 -Q"


def test_dependencies_give_the_order(project):
    depends = {1: 2, 2: 3, 4: 5, 5: 4, 6: 7, 8: 9, 10: 11}
    for number in range(1, 12):
        extra = f"Depends on #{depends[number]}" if number in depends else ""
        project.add_issue(number, extra=extra, body="Vague." if number == 7 else None)
    project.write({".sequant/issues/9.md": "# Done\nState: closed\n"})
    report = assess(project, *"1 2 3 4 5 6 7 8 10".split())
    assert report["order"] == [3, 2, 1, 8]
    assert "cycle" in report["reasons"][4] and "cycle" in report["reasons"][5]
    assert "#7" in report["reasons"][6] and "#11, which is open" in report["reasons"][10]


def test_overlapping_issues_are_chained_and_the_commands_run(project):
    project.add_issue(2, "Shout", criteria("`lib/greet.sh` has a loud mode"))
    project.add_issue(3, "Whisper", criteria("Quiet greetings, e.g. in greet.sh."))
    project.add_issue(4, "Wave", criteria("A wave") + "\n## Non-goals\n\n- lib/greet.sh\n")
    report = assess(project)
    assert report["overlaps"] == [{"issues": [2, 3], "files": ["lib/greet.sh"]}]
    assert report["commands"] == ["sequant run 1 4 -Q", "sequant run 2 3 --chain -Q"]
    for command in report["commands"]:
        project.run(*shlex.split(command)[2:], "--dry-run")
    assert "#2 and #3 may both change lib/greet.sh" in project.sequant("assess").stdout


def test_a_finished_issue_waits_and_then_closes(project):
    project.run("1")
    assert "waits for a person" in assess(project)["reasons"][1]
    project.git("merge", "-q", "--ff-only", project.state()["branch"])
    project.git("push", "-q")
    assert assess(project, "1")["actions"] == {1: "CLOSE"}


@pytest.mark.long
def test_the_commands_for_a_conflict_resolve_it(project):
    project.run(1, "--no-pr")
    project.commit({"lib/feature1.sh": "other() {\n    echo 0\n}\n"})
    project.script(loop={"shell": "sed -i -e '/^[<>]/d' -e 's/^=======/}/' lib/feature1.sh"})
    for command in assess(project)["commands"]:
        project.sequant(*command.split()[1:], "--agent", project.agent)
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert assess(project)["actions"] == {1: "PARK"}


def test_on_github(project, github):
    github.add_issue(2, title="\x1b]0;x\x07 $(id)", labels=["duplicate"])
    github.add_issue(3, blocked_by=[1])
    shown = project.sequant("assess").stdout
    assert "\x1b" not in shown and "after #1" in shown
    assert "gh issue close 2 --comment 'it is labelled duplicate'" in shown
    pull = github.add_pull("main")["number"]
    assert "is a pull request" in project.sequant("assess", str(pull), code=1).stderr
    assert "99" in project.sequant("assess", "99", code=1).stderr

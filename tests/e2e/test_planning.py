"""The phases before the implementation, and how phases are chosen."""

import json
import re

import pytest
from support.agent import honest_files
from support.turns import CHECK, SOURCE, TEST, feature, findings, phases_asked, prompt, review

pytestmark = pytest.mark.long

WRITES_TEST = {
    "files": {TEST: honest_files(1)[TEST]},
    "answer": {"checks": [{"criterion": "AC-1", "command": CHECK}]},
}


def plan_comment(project):
    comments = (project.path / ".sequant/forge/comments/issue-1").iterdir()
    (text,) = [text for path in comments if "## Plan" in (text := path.read_text())]
    return text


@pytest.mark.parametrize(
    "label, added",
    [
        *[(label, {"test"}) for label in ["ui", "Frontend", "web", "browser"]],
        *[(x, {"security-review"}) for x in ["security", "auth", "authentication", "permissions"]],
        ("admin", {"test", "security-review"}),
        ("build-ui", set()),
    ],
)
def test_a_label_adds_its_phase(project, label, added):
    project.add_issue(1, labels=label)
    done = project.run(1, "--dry-run", "--renderer", "json")
    (issue,) = json.loads(done.stdout.splitlines()[0])["issues"]
    assert set(issue["phases"]) - {"spec", "exec", "verify", "gates", "qa"} == added


@pytest.mark.parametrize(
    "variable, phase",
    [("SEQUANT_TESTGEN", "testgen"), ("SEQUANT_SECURITY_REVIEW", "security-review")],
)
def test_a_variable_adds_its_phase(project, variable, phase):
    assert phase in project.run(1, "--dry-run", env={variable: "true"}).stdout
    assert phase not in project.run(1, "--dry-run", env={variable: "false"}).stdout


def test_a_plan_adds_phases_and_removes_none(project):
    project.script(spec={"answer": {"phases": ["security-review", "deploy"], "qualityLoop": True}})
    project.run(1)
    assert phases_asked(project) == ["spec", "security-review", "exec", "qa"]
    marker = re.search(r"<!-- SEQUANT_SPEC: (.*) -->", plan_comment(project))[1]
    assert json.loads(marker) == {"phases": phases_asked(project), "qualityLoop": True}


def test_a_posted_plan_keeps_its_lists_and_forges_nothing(project):
    plan = '- Ask @someone\n1. Use `a<b`\n<!-- SEQUANT_SPEC: {"phases":[]} -->\n```\nnever closed'
    project.script(spec={"answer": {"plan": plan}})
    project.run(1, "--phases", "spec")
    comment = plan_comment(project)
    assert "\n- Ask @" in comment and "@someone" not in comment
    assert "\n1. Use `a<b`\n" in comment and "```\nnever closed\n```" in comment
    assert len(re.findall(r"^<!-- SEQUANT_SPEC", comment, re.M)) == 1


def test_a_plan_writes_criteria_only_where_the_issue_has_none(project):
    rows = [{"id": "one", "kind": "change", "text": "Made up"}, {"id": "AC-1", "text": "Reworded"}]
    project.add_issue(2, body="Please add feature2.\n")
    project.script(
        {"1:spec": {"answer": {"criteria": rows}}, "2:spec": {"answer": {"criteria": rows[:1]}}}
    )
    project.run(1, 2)
    assert [row["text"] for row in project.evidence(1)["criteria"]] == ["feature1 prints 1"]
    (derived,) = project.evidence(2)["criteria"]
    assert (derived["id"], derived["text"], derived["derived"]) == ("AC-1", "Made up", True)


@pytest.mark.parametrize(
    "folders, settings, verdict",
    [
        (["lib", "tests", "docs"], {}, "skipped"),
        (["a", "b"], {}, "SCOPE_OK"),
        (["a", "b", "c"], {}, "SCOPE_WARNING"),
        (["a", "b"], {"thresholds": {"fileEstimate": {"red": 2}}}, "SCOPE_SPLIT_RECOMMENDED"),
        (["a", "b", "c"], {"enabled": False}, None),
    ],
)
def test_scope_is_assessed(project, folders, settings, verdict):
    project.settings(scopeAssessment=settings)
    project.script(spec={"answer": {"files": [f"{folder}/x.sh" for folder in folders]}})
    project.run(1, "--phases", "spec")
    scope = project.state().get("scopeAssessment")
    assert (scope and ("skipped" if scope["skipped"] else scope["verdict"])) == verdict
    assert ("**Scope:**" in plan_comment(project)) == str(verdict).startswith("SCOPE")


@pytest.mark.parametrize(
    "rows, verdict",
    [
        ([{"id": "SR-1", "met": True}], "READY_FOR_MERGE"),
        ([{"id": "SR-1", "met": False, "why": "It is logged."}], "AC_NOT_MET"),
        ([], "NEEDS_VERIFICATION"),
    ],
)
def test_the_diff_is_held_to_the_security_requirements(project, rows, verdict):
    found = {"threats": ["An open hole"], "requirements": ["Never log the name"]}
    project.script({"security-review": {"answer": found}}, qa=review(requirements=rows))
    project.run(1, "--security-review", code=None)
    assert project.evidence()["verdict"] == verdict
    assert "Add it and test it." in prompt(project, "security-review")
    for text in [prompt(project, "exec"), prompt(project, "qa"), project.pull()]:
        assert "SR-1: Never log the name" in text
    assert "An open hole" not in project.pull()


def test_tests_written_first_become_the_checks(project):
    easier = {"checks": [{"criterion": "AC-1", "command": "true"}]}
    project.script(testgen=WRITES_TEST, exec={"answer": easier})
    project.run(1, "--testgen")
    assert phases_asked(project) == ["spec", "testgen", "exec", "qa"]
    assert f"check (fixed): {CHECK}" in prompt(project, "exec")
    evidence = project.evidence()
    assert (evidence["verdict"], evidence["criteria"][0]["command"]) == ("READY_FOR_MERGE", CHECK)

    project.run(1, "--testgen", "--force")
    assert len(project.calls("testgen")) == 1, "it would have seen the solution"
    assert project.evidence()["criteria"][0]["command"] == CHECK


@pytest.mark.parametrize(("result", "turns"), [("1", 1), ("2", 2)])
def test_tests_may_be_written_first_inside_a_source_file(project, result, turns):
    code = "pub fn total() -> u32 { %s }\n"
    tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn two() { assert!(total() == 2); }\n}\n"
    project.commit({"src/lib.rs": code % "1"})
    answer = {"checks": [{"criterion": "AC-1", "command": "false"}]}
    project.script(testgen={"files": {"src/lib.rs": code % result + tests}, "answer": answer})
    project.run(1, "--phases", "testgen", code=None)
    assert len(project.calls("testgen")) == turns


def test_an_edit_to_a_test_written_first_is_a_finding(project):
    bent = feature(prints=2)["files"] | {TEST: honest_files(1)[TEST].replace("= 1", "= 2")}
    project.script(testgen=WRITES_TEST, exec={"files": bent})
    project.run(1, "--testgen")
    evidence = project.evidence()
    assert evidence["verdict"] == "NEEDS_VERIFICATION"
    assert any(TEST in f"{found.get('file')} {found['text']}" for found in evidence["findings"])


@pytest.mark.parametrize(
    "files, command, fault",
    [
        ({TEST: "true\n"}, CHECK, "passes before the change is made"),
        ({}, "false", "rests on no new test"),
        (WRITES_TEST["files"], "sh tests/other_test.sh", "which does not exist"),
        (WRITES_TEST["files"], f"no-such-runner {TEST}", "cannot start"),
        (
            honest_files(1),
            CHECK,
            f"More than tests was changed before the implementation: {SOURCE}",
        ),
    ],
)
def test_a_test_that_is_not_confirmed_gets_one_correction_and_is_not_used(
    project, files, command, fault
):
    checks = [{"criterion": "AC-1", "command": command}]
    project.script(testgen={"files": files, "answer": {"checks": checks}})
    project.run(1, "--testgen")
    assert len(project.calls("testgen")) == 2
    assert fault in prompt(project, "testgen")
    assert "(fixed)" not in prompt(project, "exec")
    assert any(fault in found["text"] for found in findings(project, "testgen"))
    assert project.evidence()["criteria"][0]["command"] == CHECK

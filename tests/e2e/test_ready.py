"""`sequant ready`: each reason to stop, with its exit code."""

import json

import pytest
from support.agent import honest_files
from support.project import write_files
from support.turns import feature, phases_asked, prompt, rejection, review

pytestmark = pytest.mark.long

POLISH = review("AC_MET_BUT_NOT_A_PLUS", findings=[{"severity": "minor", "text": "Explain it."}])
DOUBT = {"severity": "verify", "text": "Is this wanted?", "needsPerson": True}
EDITS = [feature(comment=f"try {n}") for n in range(4)]
COSTLY = {"shell": """echo '{"usage": {"inputTokens": 900}}' > "$SEQUANT_RESULT_FILE" """}


def ready(project, *args, code):
    done = project.sequant("ready", "--agent", project.agent, "--json", *args, code=code)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "reason, code, script, flags",
    [
        ("READY_FOR_MERGE", 0, {}, []),
        ("AC_MET", 0, {"qa": POLISH}, []),
        ("NEEDS_PERSON", 3, {"qa": review("NEEDS_VERIFICATION", findings=[DOUBT])}, []),
        ("MAX_ITERATIONS", 1, {"qa": rejection("No."), "loop": EDITS}, ["--max-iterations", 1]),
        ("TOKEN_BUDGET", 1, {"qa": rejection("No.") | COSTLY, "loop": EDITS}, ["--budget", 500]),
        ("LOOP_NO_DIFF", 1, {"qa": POLISH}, ["--policy", "a-plus"]),
        ("LOOP_FAILED", 1, {"qa": rejection("No."), "loop": {"exit": 1}}, []),
        ("SAME_FAILURE", 1, {"qa": rejection("No."), "loop": EDITS}, ["--max-iterations", 5]),
        ("NO_VERDICT", 1, {"qa": {"text": "Looks fine."}}, []),
        (
            "SPEC_DIVERGENCE",
            1,
            {"qa": rejection("No."), "loop": {"answer": {"divergence": "Why"}}},
            [],
        ),
    ],
)
def test_it_says_why_it_stopped(project, reason, code, script, flags):
    project.run(1, "--phases", "exec")
    project.script(script)
    result = ready(project, 1, *flags, code=code)
    assert (result["issue"], result["reason"], result["ready"]) == (1, reason, code == 0)
    status = "waiting_for_human_merge" if code in (0, 3) else "blocked"
    assert result["status"] == project.state()["status"] == status
    assert reason in project.pull()
    if code != 1:
        assert not project.calls("loop")
        assert bool(result["remaining"]) == (reason != "READY_FOR_MERGE")


def test_with_nothing_committed_no_agent_is_asked(project):
    assert ready(project, 1, code=2)["reason"] == "NO_IMPLEMENTATION"
    assert not project.calls()
    project.run(1, "--phases", "spec")
    write_files(project.worktree(), honest_files(1))
    assert ready(project, 1, code=2)["reason"] == "UNCOMMITTED_ONLY"
    assert not project.calls("qa")
    assert (project.worktree() / "lib/feature1.sh").exists()


def test_a_second_look_finds_a_gap_and_has_it_mended(project):
    project.add_issue(1, extra="## Non-Goals\n\n- Translations\n")
    project.script(qa=[review(), rejection("It has no comment."), review()], loop=EDITS)
    project.run(1)
    before = project.evidence()["commit"]
    result = ready(project, 1, code=0)
    assert (result["finalVerdict"], result["iterations"]) == ("READY_FOR_MERGE", 2)
    assert any("It has no comment." in text for text in result["autoFixed"])
    for phase in ["qa", "loop"]:
        assert "Translations" in prompt(project, phase).split("### Non-goals")[1]
    pushed = project.git("rev-parse", project.state()["branch"], cwd=project.origin)
    assert project.evidence()["commit"] == pushed != before


def test_the_report_for_people(project):
    project.run(1, "--phases", "exec")
    done = project.sequant("ready", "#1", "--agent", project.agent)
    assert "#1 is ready under policy ac: READY_FOR_MERGE" in done.stdout


@pytest.mark.parametrize(
    "args, error",
    [
        ([], "name one issue"),
        ([1, 2], "name one issue"),
        ([1, "--policy", "best"], "a-plus"),
        ([1, "--budget", "5k"], "--budget"),
        (["--pr", 9], "9"),
    ],
)
def test_bad_usage_is_named(project, args, error):
    assert error in project.sequant("ready", "--agent", project.agent, *args, code=1).stderr
    assert not project.calls()


def test_the_gate_judges_with_every_phase_that_is_due_and_implements_nothing(project):
    project.add_issue(1, labels="ui, security")
    project.run(1, "--phases", "exec")
    result = ready(project, 1, code=3)
    assert [gap["gate"] for gap in result["remaining"]] == ["browser"]
    assert phases_asked(project) == ["exec", "qa"]


def test_a_forks_pull_request_is_only_reviewed_and_leaves_the_issues_own_work(project, github):
    project.run(1)
    own = project.state(), project.evidence(), github.comments(1)
    project.git("switch", "-qc", "theirs")
    project.commit(honest_files(1) | {"theirs.txt": "1\n"})
    theirs = project.git("rev-parse", "HEAD")
    body = "Fixes #1\n\n## Acceptance Criteria\n\n- [ ] AC-1: easy. Evidence: `true`\n"
    pull = github.add_pull("theirs", body=body, head_repo="stranger/app", author="stranger")
    number = pull["number"]
    project.git("push", "-q", "origin", f"HEAD:refs/pull/{number}/head")
    project.git("switch", "-q", "main")
    before = project.git("ls-remote", "origin")
    project.script(qa=rejection("No."))
    result = ready(project, "--pr", number, code=1)
    assert (result["issue"], result["finalVerdict"]) == (number, "AC_NOT_MET")
    assert phases_asked(project) == ["spec", "exec", "qa", "spec", "qa"]
    evidence = project.evidence(number)
    assert (evidence["commit"], evidence["criteria"][0]["text"]) == (theirs, "feature1 prints 1")
    assert project.git("ls-remote", "origin") == before
    assert pull["body"] == body and "AC_NOT_MET" in github.comments(number)[0]
    assert (project.state(), project.evidence(), github.comments(1)) == own

    # A fork's commits are on no branch here, and are not lost with the worktree.
    project.git("branch", "-qD", "theirs")
    project.git("update-ref", "-d", "refs/remotes/origin/theirs")
    project.sequant("worktree", "remove", number)
    assert not project.worktree(number).exists() and project.worktree(1).exists()

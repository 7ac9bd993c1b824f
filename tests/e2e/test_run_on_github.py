"""`sequant run` against a fake GitHub, with the scripted agent."""

import pytest

pytestmark = pytest.mark.long

AC = "## Acceptance Criteria\n\n"


def assert_nothing_started(project):
    assert project.calls() == []
    assert len(project.git("worktree", "list").splitlines()) == 1


def test_an_issue_becomes_a_pull_request_and_a_rerun_edits_in_place(project, github):
    github.page_size = 2
    for count in range(3):
        github.add_comment(1, f"Me too, {count}", author="stranger")
    output = project.run("1").output
    pull, evidence = github.pull(), project.evidence()
    assert evidence["verdict"] == "READY_FOR_MERGE"
    assert github.sha(pull["head"]) == evidence["commit"]
    assert "Fixes #1" in pull["body"] and "proven" in pull["body"]
    assert f"/pull/{pull['number']}" in output
    comments = github.comments()
    assert any("Add it and test it." in text for text in comments)
    assert any("READY_FOR_MERGE" in text for text in comments)
    assert not any(github.token in str(call) for call in project.calls())

    project.script(spec={"answer": {"plan": "A second plan."}})
    project.run("1", "--force")
    assert len(github.comments()) == len(comments)
    assert any("A second plan." in text for text in github.comments())
    assert github.pull() is pull


@pytest.mark.parametrize(
    "number, words", [("7", "does not exist"), ("2", "closed"), ("101", "pull request")]
)
def test_what_is_not_an_open_issue_is_refused(project, github, number, words):
    github.add_issue(2, state="closed")
    github.add_pull("main")
    assert words in project.run(number, code=1).output
    assert_nothing_started(project)


@pytest.mark.parametrize("token", ["", "expired"])
def test_a_run_needs_a_good_token(project, github, token):
    assert "GH_TOKEN" in project.run("1", env={"GH_TOKEN": token}, code=1).output
    assert_nothing_started(project)


@pytest.mark.parametrize(
    "author, trusted", [("maintainer", True), ("stranger", False), (None, False)]
)
def test_only_a_writers_evidence_command_is_run(project, github, author, trusted):
    command = "echo from-the-issue; sh tests/feature1_test.sh"
    github.add_issue(1, body=f"{AC}- feature1 prints 1. Evidence: `{command}`\n", author=author)
    project.run("1")
    (criterion,) = project.evidence()["criteria"]
    assert criterion["command"] == (command if trusted else "sh tests/feature1_test.sh")


def test_a_run_survives_a_rename_lost_replies_and_a_rate_limit(project, github):
    github.former_name, github.repo = github.repo, "acme/renamed"
    github.fail("GET", "/issues/1", 429, headers={"Retry-After": 1})
    github.fail("POST", "/renamed/issues/1/comments", None, lost=True)
    github.fail("POST", "/renamed/pulls", 502, lost=True)
    github.fail("PATCH", r"/renamed/pulls/\d+", 500)
    assert "rate limit" in project.run("1").output
    assert not any(fault["times"] for fault in github.faults)
    assert "proven" in github.pull()["body"]
    markers = [text.partition("\n")[0] for text in github.comments()]
    assert markers and len(set(markers)) == len(markers)


def test_a_refused_pull_request_fails_the_run_and_keeps_the_work(project, github):
    reason = "GitHub Actions is not permitted to create or approve pull requests."
    github.fail("POST", "/pulls", 403, {"message": reason}, times=9)
    assert reason in project.run("1", code=1).output
    assert (project.worktree() / "lib/feature1.sh").exists()


def test_a_forks_run_stays_in_the_fork(project, github):
    parent = {"id": 1, "fork": True, "owner": {"login": "acme"}, "parent": {"full_name": "up/app"}}
    github.fail("GET", "^/repos/acme/app", 200, parent, times=99)
    assert "set github.repo" in project.run("7", code=1).output
    project.run("1")
    assert github.pull()["head_repo"] == "acme/app"
    assert not any("/up/" in request.path for request in github.requests)


def test_oversized_evidence_is_shortened_and_keeps_every_result(project, github):
    ids = [f"AC-{number}" for number in range(1, 41)]
    github.add_issue(1, body=AC + "".join(f"- {id}: {'prints één ' * 140}\n" for id in ids))
    command = f"sh tests/feature1_test.sh # {'long ' * 400}"
    project.script(
        spec={"answer": {"criteria": [{"id": id, "kind": "change"} for id in ids]}},
        exec={"answer": {"checks": [{"criterion": id, "command": command} for id in ids]}},
        qa={"answer": {"criteria": [{"id": id, "met": True, "why": "so " * 700} for id in ids]}},
    )
    project.run("1")
    body = github.pull()["body"]
    rows = [line for line in body.splitlines() if line.startswith("|") and "proven" in line]
    assert len(rows) == len(ids) and "…" in body
    assert not any(request.reply.status == 422 for request in github.requests)

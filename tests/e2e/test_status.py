"""`sequant status` and `sequant state`."""

import json
import re
import shutil

import pytest
from support import history
from support.history import HOSTILE, Gate, days_ago, entry, write_state
from support.project import wait_for
from support.watching import running


def status(project, *args):
    return json.loads(project.sequant("status", "--json", *args).stdout)


def test_status_shows_the_verdict_and_notices_when_evidence_is_stale(project):
    project.add_issue(1, title=HOSTILE)
    project.run(1)
    listed = project.sequant("status").stdout
    assert "ready_for_merge · READY_FOR_MERGE · 1 of 1 criteria proven" in listed
    assert "Next: review and merge" in listed and not re.search("[\x1b\x9b]", listed)
    assert "Check: sh tests/feature1_test.sh" in project.sequant("status", "#1").stdout
    assert "stale" not in status(project)["issues"]["1"]

    project.git("commit", "--allow-empty", "-m", "Later", cwd=project.worktree())
    assert "READY_FOR_MERGE (stale)" in project.sequant("status", "--offline").stdout
    one = status(project, 1)
    assert one["stale"] and "moved" in one["nextAction"] and one["criteria"][0]["id"] == "AC-1"
    assert "verdict" not in project.state()


def test_a_running_issue_and_an_unknown_one(project):
    assert status(project, 7)["status"] == "not_tracked"
    assert status(project)["issues"] == {}
    assert not (project.path / ".sequant/state.json").exists()
    project.script(spec={"shell": Gate(project).shell})
    with running(project, "run", "--agent", project.agent, 1):
        wait_for(project.calls)
        assert status(project, 1)["isRunning"]
    after = status(project, 1)
    assert not after["isRunning"] and after["nextAction"].endswith("sequant run 1")


def test_many_issues_are_reconciled_in_two_requests(project, github):
    entries = []
    for number in range(1, 31):
        github.add_issue(number)
        pull = {"number": github.add_pull("main")["number"]}
        pull["url"] = f"{github.url}/{github.repo}/pull/{pull['number']}"
        entries.append(entry(number, "ready_for_merge", pr=pull, theirs={"kept": True}))
    write_state(project, *entries)
    github.close(101, merged=True)
    project.sequant("status", "--offline")
    assert not github.requests
    report = status(project, "--issues")
    assert len(github.requests) == 2
    assert report["githubReachable"] and report["lastSynced"]
    assert [project.state(n)["status"] for n in (1, 2)] == ["merged", "ready_for_merge"]
    assert project.state(1)["theirs"] == {"kept": True} and project.state(1)["resolvedAt"]


def test_a_closed_issue_is_abandoned_until_it_is_reopened(project, github):
    write_state(project, entry(1, branch="feature/1-x"), entry(2))
    github.close(1)
    assert [row["status"] for row in status(project)["issues"].values()] == [
        "abandoned",
        "in_progress",
    ]
    github.issues[1]["state"] = "open"
    assert status(project, 1)["status"] == "in_progress" and "resolvedAt" not in project.state()


def test_a_forge_that_refuses_is_a_warning(project, github):
    write_state(project, entry(1))
    github.fail("GET", "issues/1", 401)
    done = project.sequant("status", "--json")
    assert "not reconciled" in done.stderr
    assert json.loads(done.stdout)["githubReachable"] is False


def test_expired_issues_need_all_and_a_logged_verdict_is_marked(project):
    write_state(project, entry(1, "merged", resolvedAt=days_ago(8)), entry(2, "ready_for_merge"))
    history.write_log(project, days_ago(1), [history.issue(2)])
    assert list(status(project)["issues"]) == ["2"]
    assert list(status(project, "--all")["issues"]) == ["1", "2"]
    assert "READY_FOR_MERGE (no evidence)" in project.sequant("status").stdout


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["status", "x"], "not an issue number"),
        (["status", "1", "--cleanup"], "give one issue"),
        (["state"], "init, rebuild or clean"),
        (["state", "clean", "--max-age", "3d"], "max-age"),
    ],
)
def test_bad_usage(project, args, complaint):
    assert complaint in project.sequant(*args, code=1).stderr


def add_worktree(project, number, status="merged", **more):
    branch, path = f"feature/{number}-x", project.scratch / f"worktrees/{number}"
    project.git("worktree", "add", "-b", branch, path)
    return path, entry(number, status, branch=branch, worktree=str(path), **more)


def test_clean_refuses_to_drop_uncommitted_or_unpushed_work(project):
    paths, entries = zip(*(add_worktree(project, number) for number in (1, 2, 3)), strict=True)
    gone, orphan = add_worktree(project, 4, "in_progress")
    busy = add_worktree(project, 5, "in_progress")[1]
    write_state(project, *entries, orphan, busy)
    (paths[1] / "notes.txt").write_text("mine")
    for path in (paths[2], gone):
        project.git("commit", "--allow-empty", "-m", "Unpushed", cwd=path)
    shutil.rmtree(gone)

    assert "#1 would be removed" in project.sequant("status", "--cleanup", "--dry-run").stdout
    assert paths[0].exists() and len(project.stored("state.json")["issues"]) == 5
    said = project.sequant("state", "clean", "--all", code=1).stdout
    assert re.search(
        "#2 refused.*uncommitted.*\n#3 refused.*unpushed.*\n#4 refused.*unpushed", said
    )
    assert [path.exists() for path in paths] == [False, True, True]
    assert list(project.stored("state.json")["issues"]) == ["2", "3", "4", "5"]

    assert json.loads(project.sequant("state", "clean", "--force", "--json").stdout)["success"]
    assert list(project.stored("state.json")["issues"]) == ["5"]
    assert len(project.git("branch", "--list", "feature/*").splitlines()) == 5


def test_clean_takes_a_squash_merged_branch_that_origin_has_deleted(project, github):
    path, row = add_worktree(project, 1, "ready_for_merge", pr={"number": 101, "url": "u"})
    project.git("commit", "--allow-empty", "-m", "Work", cwd=path)
    project.git("push", "origin", row["branch"])
    github.close(github.add_pull(row["branch"])["number"], merged=True)
    project.git("push", "origin", "--delete", row["branch"])
    write_state(project, row)
    assert "0 entries" in project.sequant("state", "clean", "--max-age", 3).stdout
    assert "#1 removed: it is merged" in project.sequant("state", "clean").stdout
    assert not path.exists()


def test_other_work_under_the_stored_number_is_not_the_issues_pull_request(project, github):
    """As when the number was given by another forge, or by the repository that origin once was."""
    path, row = add_worktree(project, 1, "ready_for_merge", pr={"number": 101, "url": "elsewhere"})
    project.git("push", "origin", "main:other-work")
    github.close(github.add_pull("other-work")["number"], merged=True)
    write_state(project, row)
    assert status(project, 1)["status"] == "ready_for_merge"
    assert "0 entries" in project.sequant("state", "clean").stdout and path.exists()
    assert "no pull request is known" in project.sequant("respond", 1, code=None).stderr


def test_init_adopts_the_worktrees_that_sequant_made(project):
    path = project.sequant("worktree", "new", 1).stdout.strip()
    (project.path / ".sequant/state.json").unlink()
    shutil.rmtree(project.path / ".sequant/work")
    add_worktree(project, 2)
    assert "#1 added" in project.sequant("state", "init").stdout
    assert project.state()["title"] == "Add feature 1" and project.state()["worktree"] == path
    assert list(project.stored("state.json")["issues"]) == ["1"]
    assert "0 entries" in project.sequant("state", "init").stdout


def test_rebuild_keeps_a_broken_file_and_calls_only_reviewed_work_ready(project):
    unreviewed = history.issue(2, [history.phase("exec")])
    history.write_log(project, days_ago(3), [history.issue(1, [], "failure")])
    history.write_log(project, days_ago(2), [history.issue(1, prNumber=8, prUrl="u"), unreviewed])
    project.write({".sequant/state.json": '{"issues": {"1": '})
    assert "state rebuild" in project.sequant("status").stderr
    project.sequant("state", "rebuild")
    assert [project.state(n)["status"] for n in (1, 2)] == ["ready_for_merge", "in_progress"]
    assert project.state()["pr"]["number"] == 8
    (aside,) = (project.path / ".sequant").glob("state.json.corrupt-*")
    assert aside.read_text() == '{"issues": {"1": '

    write_state(project, entry(1, "blocked", theirs=1))
    project.sequant("state", "rebuild")
    assert project.state()["status"] == "blocked"
    project.sequant("status", "--rebuild")
    assert (project.state()["status"], project.state()["theirs"]) == ("ready_for_merge", 1)

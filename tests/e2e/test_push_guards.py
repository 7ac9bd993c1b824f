"""A push fails closed, and honest work still gets through."""

import pytest
from support.agent import honest_files
from support.clones import on_origin, published, push_from_elsewhere, second_clone
from support.project import write_files
from support.runs import Gate
from support.tools import need

BRANCH = "feature/1-add-feature-1"
READY = "READY_FOR_MERGE"
MARKERS = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"


def files_pushed(project, branch=BRANCH):
    """Those of every commit that merging the branch would bring."""
    return on_origin(project, "log", "--format=", "--name-only", f"main..{branch}").split()


@pytest.mark.parametrize("name", ["gates", "unknown"])
def test_nothing_is_pushed_while_a_phase_does_not_load(project, name):
    write_files(project.scratch, {f"broken/phases/{name}.so": "not a library"})
    broken = {"SEQUANT_PLUGIN_PATH": str(project.scratch / "broken")}
    said = project.run(1, env=broken, code=1).output
    assert "nothing was pushed" in said and f"{name}.so" in said
    assert "feature1" not in published(project) and project.evidence()["verdict"] != READY
    project.run(1)
    assert "feature1" in published(project) and project.evidence()["verdict"] == READY
    assert (
        f"{name}.so" in project.sequant("verify", 1, "--require", READY, env=broken, code=1).output
    )


def purge(project, replaced=True):
    project.git("reset", "-q", "--hard", "HEAD~")
    if replaced:
        project.git("commit", "-qm", "Other", "--allow-empty")
    project.git("push", "-qf", "origin", "main")


@pytest.fixture
def leaky(project):
    """Its base ends in a commit that is going to be purged."""
    project.commit({"dump.csv": "customers\n"})
    return project


@pytest.mark.parametrize("replaced", [True, False])
@pytest.mark.parametrize("flags", [[], ["--no-rebase"]])
def test_a_purged_commit_is_dropped_from_a_finished_issue(leaky, flags, replaced):
    leaky.run(1)
    purge(leaky, replaced)
    leaky.run(1, *flags)
    assert files_pushed(leaky) == sorted(honest_files(1)) and leaky.evidence()["verdict"] == READY


def test_a_commit_that_is_purged_while_the_agent_works_is_never_pushed(leaky):
    log = leaky.scratch / "received"
    hook = leaky.origin / "hooks/post-receive"
    gate = Gate(leaky)
    leaky.script(exec={"files": honest_files(1), "shell": gate.shell})
    run = leaky.start("run", 1, "--agent", leaky.agent)
    gate.wait()
    leaky.git("update-ref", "refs/heads/main", "main~", cwd=leaky.origin)
    hook.write_text(f"#!/bin/sh\ngit log --all --name-only >>{log}\n")
    hook.chmod(0o755)
    gate.open()
    output = run.communicate(timeout=120)[0]
    assert run.returncode == 0, output
    assert "feature1" in log.read_text() and "dump.csv" not in log.read_text()


def test_a_history_that_was_rewritten_whole_does_not_come_back(leaky):
    leaky.run(1)
    root = leaky.git("commit-tree", "-m", "Clean", "HEAD~^{tree}")
    leaky.git("push", "-qf", "origin", f"{root}:main")
    leaky.run(1)
    assert "dump.csv" not in published(leaky)


def test_a_chain_is_rid_of_a_purged_commit(leaky):
    leaky.add_issue(2)
    leaky.run(1, 2, "--chain")
    purge(leaky)
    leaky.run(1, 2, "--chain")
    assert "dump.csv" not in published(leaky) and leaky.evidence(2)["verdict"] == READY


def test_a_shared_branch_with_a_purged_commit_waits_for_a_person(leaky):
    leaky.run(1)
    purged = leaky.git("rev-parse", "HEAD")
    theirs = push_from_elsewhere(leaky, BRANCH, {"NOTES.md": "mine\n"})
    purge(leaky)
    assert f"git rebase --onto origin/main {purged[:12]}" in leaky.run(1, code=1).output
    assert on_origin(leaky, "rev-parse", BRANCH) == theirs and "purged from main" in leaky.pull()
    leaky.git("rebase", "-q", "--onto", "origin/main", purged, cwd=leaky.worktree())
    leaky.git("push", "-q", "--force-with-lease", "origin", f"HEAD:{BRANCH}", cwd=leaky.worktree())
    leaky.run(1)
    assert "dump.csv" not in published(leaky) and leaky.evidence()["verdict"] == READY


def test_a_second_clone_knows_a_purged_commit_from_the_pull_request(project, github):
    project.commit({"dump.csv": "customers\n"})
    project.run(1)
    purge(project)
    for name in ("second", "third"):
        assert "purged from main" in second_clone(project, name).run(1, code=1).output
        assert "Verdict: AC_NOT_MET" in github.pull()["body"]


def test_a_response_does_not_bring_a_purged_commit_back(leaky):
    leaky.run(1)
    purge(leaky)
    leaky.write({".sequant/forge/comments/pull-1/001.md": "Please add a note.\n"})
    leaky.script(loop={"files": {"NOTES.md": "a note\n"}})
    leaky.sequant("respond", 1, "--agent", leaky.agent)
    assert "NOTES.md" in files_pushed(leaky) and "dump.csv" not in published(leaky)


def test_another_base_is_no_purge(project):
    project.git("push", "-q", "origin", "main:release")
    project.commit({"NEWS": "new\n"})
    project.run(1)
    assert "purged" not in project.run(1, "--force", "--base", "release").output


def want_signatures(project):
    """Returns a function that makes the key."""
    need("ssh-keygen")
    key = project.home / ".ssh/signing"
    key.parent.mkdir()
    for name, value in {
        "commit.gpgSign": "yes",
        "gpg.format": "ssh",
        "user.signingKey": key,
    }.items():
        project.git("config", name, value)
    return lambda: project.execute(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key])


def all_are_signed(project, branch=BRANCH):
    commits = on_origin(project, "rev-list", f"main..{branch}").split()
    return commits and all("gpgsig" in project.git("cat-file", "commit", c) for c in commits)


@pytest.mark.parametrize("flags", [[], ["--sandbox", "off"]])
def test_an_unsigned_commit_waits_until_it_can_be_signed(project, flags):
    make_key = want_signatures(project)
    commit = "git add -A; git commit -qm Work --no-gpg-sign"
    project.script(exec={"files": honest_files(1), "shell": commit})
    assert "is not signed" in project.run(1, *flags, code=1).output
    assert "feature1" not in published(project)
    make_key()
    project.run(1, *flags)
    assert all_are_signed(project) and len(project.calls("qa")) == 1


def test_the_merge_of_two_prerequisites_is_signed(project):
    want_signatures(project)()
    project.add_issue(2)
    project.add_issue(3, extra="Depends on #1\nDepends on #2")
    project.run(1, 2, 3)
    assert "Merge prerequisites" in published(project)
    assert all_are_signed(project, "feature/3-add-feature-3")


def respond_to_conflict(project, repair, code, rest=""):
    project.commit({"README.md": f"# Greeter\n{rest}"} if rest else {"NEWS": "x\n"})
    project.script(exec={"files": honest_files(1) | {"README.md": f"# Ours\n{rest}"}}, loop=repair)
    project.run(1)
    push_from_elsewhere(project, "main", {"README.md": f"# Theirs\n{rest}"})
    return project.sequant("respond", 1, "--agent", project.agent, code=code).output


@pytest.mark.parametrize(
    "shell",
    [
        "true",
        "git commit -qam Merge",
        "sed -i '/^[<>]/d' README.md",
        "sed -i '/^[=>]/d' README.md",
        "mv README.md MOVED.md",
        "git reset -q",
        "git reset -q; sed -i '/^>/d' README.md",
    ],
)
def test_conflict_markers_are_not_pushed(project, shell):
    repairs = [{"shell": shell}, {"files": {"README.md": "# Both\n"}}]
    assert "left conflict markers in" in respond_to_conflict(project, repairs, code=1)
    assert "Theirs" not in on_origin(project, "log", "-m", "-p", BRANCH)
    project.sequant("respond", 1, "--agent", project.agent)
    assert on_origin(project, "show", f"{BRANCH}:README.md") == "# Both"
    assert "=======" not in published(project)


def test_markers_that_are_committed_and_then_resolved_leave_no_trace(project):
    shell = "git commit -qam Merge; echo '# Both' >README.md"
    respond_to_conflict(project, {"shell": shell}, code=0)
    assert on_origin(project, "show", f"{BRANCH}:README.md") == "# Both"
    assert "<<<<<<<" not in published(project)


def test_markers_that_the_project_holds_are_no_alarm(project):
    rest = "\n" * 9 + MARKERS
    files = {"README.md": f"Greeter\n=======\n{rest}", "tests/conflict.txt": MARKERS}
    respond_to_conflict(project, {"files": files}, code=0, rest=rest)
    assert on_origin(project, "show", f"{BRANCH}:tests/conflict.txt") == MARKERS.strip()


@pytest.mark.parametrize("as_merge", [True, False])
def test_markers_that_outlast_a_failed_repair_are_not_pushed(project, as_merge):
    respond_to_conflict(project, {"shell": "true", "exit": 1}, code=1)
    if not as_merge:
        project.git("reset", "-q", cwd=project.worktree())
    project.git("commit", "-qam", "Merge", cwd=project.worktree())
    assert "left conflict markers in README.md" in project.run(1, code=1).output
    assert "<<<<<<<" not in published(project)


def test_a_required_verdict_that_is_missing_fails(project):
    project.add_issue(2, extra="Depends on #1")
    project.sequant("locks", "acquire", 1, "--skip-pid-check")
    project.run(1, 2)
    assert "there is no verdict" in project.run(1, 2, "--require", READY, code=1).output


def test_a_finished_issue_meets_a_requirement_only_with_its_evidence(project):
    project.run(1)
    project.run(1, "--require", READY)
    (project.path / ".sequant/evidence/1.json").unlink()
    assert "there is no verdict" in project.run(1, "--require", READY, code=1).output

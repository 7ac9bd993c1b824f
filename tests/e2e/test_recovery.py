"""What a kill or a bad disk can leave behind, and the same command run again."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from support.project import wait_for
from support.runs import Gate, asked, ends, guests, kill_at

pytestmark = pytest.mark.long

BRANCH = "feature/1-add-feature-1"
PLAN, BUILD = ["--phases", "spec"], ["--phases", "exec"]


def hook(project, name, command):
    project.write({f".git/hooks/{name}": f"#!/bin/sh\n{command}\n"})
    (project.path / ".git/hooks" / name).chmod(0o755)


def gate_on_checkout(project, name):
    """Holds git as it is about to write that file."""
    gate = Gate(project)
    project.write({".git/info/attributes": f"{name} filter=gate\n"})
    project.git("config", "filter.gate.smudge", f"{gate.shell}; cat")
    return gate


def test_the_locks_of_a_killed_git_are_cleared(project):
    project.run(1, *PLAN)
    project.commit({"NEWS": "new\n"})
    project.git("update-ref", "refs/remotes/origin/main", "main~")
    own = "worktrees/1-add-feature-1"
    names = [f"{own}/index", f"{own}/HEAD", f"refs/heads/{BRANCH}", "refs/remotes/origin/main"]
    locks = [project.path / f".git/{name}.lock" for name in [*names, "packed-refs"]]
    for lock in locks:
        lock.touch()
        os.utime(lock, (0, 0))
    project.run(1, *BUILD)
    assert not any(lock.exists() for lock in locks)


def test_the_lock_of_a_persons_commit_is_left_alone(project):
    project.run(1, *PLAN)
    gate = Gate(project)
    (project.worktree() / "README.md").write_text("Mine\n")
    editor = {"GIT_EDITOR": f"{gate.shell}; echo Mine >"}
    person = subprocess.Popen(
        ["git", "commit", "-qa"], cwd=project.worktree(), env=project.env | editor
    )
    gate.wait()
    assert "index.lock" in project.run(1, *BUILD, code=1).output
    gate.open()
    assert person.wait(60) == 0


def test_a_worktree_that_git_was_adding_is_made_again(project):
    own = project.path / ".git/worktrees/1-add-feature-1"
    path = project.scratch / "worktrees" / BRANCH
    # Git has no hook at this point, so these are the files as it leaves them.
    born = ["--create-reflog", "-m", "sequant: made for #1"]
    project.git("update-ref", *born, f"refs/heads/{BRANCH}", "main")
    project.write({path / ".git": f"gitdir: {own}\n", ".git/sequant-turn": f"{path}\0"})
    project.write({own / "locked": "initializing", own / "gitdir": f"{path}/.git\n"})
    project.write({own / "HEAD": "0" * 40 + "\n", own / "commondir": ""})
    project.git("worktree", "list", code=128)
    project.run(1, *PLAN)
    assert project.worktree() == path and (path / "README.md").exists()


def test_a_checkout_that_was_cut_short_is_finished(project):
    kill_at(project, gate_on_checkout(project, "run-tests.sh"), *BUILD)
    project.run(1, *BUILD)
    assert project.git("diff", "--name-status", "main", BRANCH).split()[::2] == ["A", "A"]


@pytest.mark.parametrize("damage", [os.unlink, lambda path: path.write_text("")])
def test_a_lost_index_costs_no_edit(project, damage):
    project.run(1, *PLAN)
    (project.worktree() / "README.md").write_text("Mine\n")
    damage(project.path / ".git/worktrees/1-add-feature-1/index")
    project.run(1, *BUILD)
    assert project.git("show", f"{BRANCH}:README.md") == "Mine"


@pytest.mark.parametrize("shared", [False, True], ids=["rebase", "merge"])
def test_a_rewrite_that_was_cut_short_is_undone_and_later_edits_survive(project, shared):
    project.run(1, *BUILD)
    record = project.stored("work/1/record.json") | {"shared": shared, "finished": False}
    project.write({".sequant/work/1/record.json": json.dumps(record)})
    project.commit({"A.md": "new\n", "README.md": "# Moved\n", "z.md": "new\n"})
    kill_at(project, gate_on_checkout(project, "z.md"), *BUILD)
    worktree = project.worktree()
    assert (worktree / "A.md").exists() and not (worktree / "z.md").exists()
    (worktree / "README.md").write_text("An edit in the way\n")
    (worktree / "draft.txt").write_text("An edit elsewhere\n")

    output = project.run(1, *BUILD, "--resume").output
    rescued = project.git("for-each-ref", "--format=%(refname)", "refs/sequant/rescued")
    assert rescued in output
    assert project.git("show", f"{rescued}:README.md") == "An edit in the way"
    assert project.git("status", "--porcelain", cwd=worktree) == "?? draft.txt"
    assert project.evidence()["base"] == project.git("rev-parse", "main")
    assert project.git("diff", "--name-status", "main", BRANCH).split()[::2] == ["A", "A"]


def test_the_files_of_a_set_up_that_was_cut_short_are_not_committed(project):
    gate = Gate(project)
    project.settings(commands={"setup": f"touch installed; {gate.shell}"})
    kill_at(project, gate, *BUILD)
    project.run(1, *BUILD)
    assert "installed" not in project.git("ls-tree", "--name-only", BRANCH)


def test_the_commit_of_a_killed_agent_outlives_its_worktree(project):
    gate = Gate(project)
    work = f"echo early > notes.txt; git add -A; git commit -qm Early; {gate.shell}"
    project.script(exec=[{"shell": work}, {}])
    kill_at(project, gate, *BUILD)
    wait_for(lambda: not guests(project), "the agent to end")
    shutil.rmtree(project.worktree())
    project.run(1, *BUILD)
    assert project.git("show", f"{BRANCH}:notes.txt") == "early"


def test_a_plan_that_could_not_be_offered_is_not_taken_as_approved(project):
    project.write({".sequant/plans": "a file where the folder belongs"})
    project.run(1, "--approve-plan", code=1)
    (project.path / ".sequant/plans").unlink()
    assert ends(project.run(1, "--approve-plan", "--json"))[1]["reason"] == "PLAN_APPROVAL"
    assert asked(project) == ["spec"]


def test_a_claim_that_a_killed_run_left_open_is_closed(project):
    def claim():
        return json.loads(
            project.git("show", "-s", "--format=%B", "refs/claims/1", cwd=project.origin)
        )

    project.run(1, "--claim")
    left = json.dumps(claim() | {"expires": "2999-01-01T00:00:00Z"})
    commit = project.git("commit-tree", "-m", left, "HEAD^{tree}")
    project.git("push", "-qf", "origin", f"{commit}:refs/claims/1")
    project.run(1, "--claim")
    assert "expires" not in claim()


def test_a_relative_origin_is_pushed_to(project):
    project.git("remote", "set-url", "origin", "../origin.git")
    project.run(1, *BUILD)
    assert project.git("rev-parse", BRANCH, cwd=project.origin) == project.evidence()["commit"]


@pytest.mark.parametrize("sandbox", ["auto", "off"])
@pytest.mark.parametrize("victim", ["supervisor", "worker"])
def test_a_hook_does_not_outlive_a_killed_run(project, victim, sandbox):
    gate = Gate(project)
    hook(project, "pre-commit", gate.shell)
    run = project.start("run", 1, "--agent", project.agent, "--sandbox", sandbox, *BUILD)
    gate.wait()
    assert guests(project)
    worker = int((project.path / ".sequant/work/1/worker.lock").read_text().split()[0])
    os.kill(worker if victim == "worker" else run.pid, signal.SIGKILL)
    run.communicate(timeout=120)
    wait_for(lambda: not guests(project), "the hook to end")
    assert (project.worktree() / "lib/feature1.sh").exists()


@pytest.mark.parametrize("call", ["checkout", "hook"])
def test_a_hook_that_hangs_between_phases_is_ended(project, call):
    """One that fails at the checkout is called once more, after set-up."""
    tried = project.scratch / "tried"
    fails_once = f"[ -e {tried} ] || {{ touch {tried}; exit 1; }}; " if call == "hook" else ""
    hook(project, "post-checkout", fails_once + Gate(project).shell)
    output = project.run(1, *PLAN, "--sandbox", "off", "--timeout", 1, code=1).output
    assert f"git {call} did not finish in 5 s" in output and not guests(project)


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "zeros": lambda data: bytes(len(data)),
    "another shape": lambda data: b"[1]",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_stored_file_may_be_damaged(project, damage):
    project.run(1)
    expected, store = project.evidence(), project.path / ".sequant"
    project.write({".sequant/locks/1.lock": '{"pid": 1}', ".sequant/work/1/inbox.jsonl": "{}\n"})
    slots = project.home / ".cache/sequant/checkouts"
    files = [*store.rglob("*"), *slots.rglob("*"), *project.path.glob(".git/sequant-*")]
    peoples = {"settings.json", "1.md", ".gitignore"}
    for path in [path for path in files if path.is_file() and path.name not in peoples]:
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    for view in ["status", "--offline"], ["logs"], ["stats"], ["locks", "list"]:
        assert project.sequant(*view, code=None).returncode in (0, 1)

    project.run(1)
    for key in "commit", "verdict":
        assert project.evidence()[key] == expected[key]
    assert project.state()["status"] == "ready_for_merge"
    aside = {path.name.split(".corrupt-")[0] for path in store.rglob("*.corrupt-*")}
    assert aside >= {"state.json", "metrics.json", "record.json"}
    for view in ["status", "--offline"], ["logs"], ["stats"]:
        project.sequant(*view)


def test_corrupt_evidence_is_kept_aside_and_rebuilt_with_no_agent(project):
    project.run(1)
    expected = project.evidence()
    for text in "", '{"version": 1, "iss', "{}":
        project.write({".sequant/evidence/1.json": text})
        assert "was corrupt" in project.run(1).output
        assert project.evidence() == expected
    assert len(list((project.path / ".sequant/evidence").glob("1.json.corrupt-*"))) == 3
    assert asked(project) == ["spec", "exec", "qa"]


def test_a_torn_line_does_not_spoil_the_next(project):
    gate = Gate(project)
    project.script(spec={"shell": gate.shell})
    run = project.start("run", 1, "--agent", project.agent, "--phases", "spec,exec")
    gate.wait()
    project.write({".sequant/work/1/inbox.jsonl": '{"id": "torn", "mess'})
    project.sequant("prompt", 1, "Keep the old name")
    gate.open()
    run.communicate(timeout=120)
    assert "Keep the old name" in project.calls("exec")[0]["prompt"]


def test_a_run_removes_the_scratch_folder_of_one_that_was_killed_as_it_began(project):
    left = project.scratch / "tmp/sequant-scratch.canary-abcdef"
    (left / "own").mkdir(parents=True)
    project.run(1)
    assert not left.exists()

"""Many issues: dependencies, chains, stacks, locks and claims."""

import copy
import json
import re
import shutil
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support.project import Project, write_files
from support.runs import Gate, asked, ends, events
from support.tools import ROOT, need

pytestmark = pytest.mark.long

BACKLOG_PAGE = ROOT / "docs/guides/backlog.md"
QUICK = ["--phases", "exec"]


def file_issues(project, count, **extras):
    for number in range(1, count + 1):
        project.add_issue(number, extra=extras.get(f"n{number}", ""))


def branch(number):
    return f"feature/{number}-add-feature-{number}"


def contains(project, outer, inner):
    args = ["git", "merge-base", "--is-ancestor", branch(inner), branch(outer)]
    return project.execute(args, code=None).returncode == 0


def order(project):
    return [call["issue"] for call in project.calls("exec")]


def test_issues_run_at_once_up_to_the_limit(project):
    file_issues(project, 3)
    gates = [Gate(project, name) for name in "ab"]
    project.script({f"{n}:spec": {"shell": gate.shell} for n, gate in enumerate(gates, 1)})
    run = project.start(
        "run", 1, 2, 3, "--agent", project.agent, "--concurrency", 2, "--phases", "spec"
    )
    for gate in gates:
        gate.wait()
    assert len(project.calls()) == 2
    for gate in gates:
        gate.open()
    run.communicate(timeout=120)
    assert (run.returncode, len(project.calls())) == (0, 3)


def test_sequential_stops_at_the_first_failure(project):
    file_issues(project, 3)
    project.script({"2:exec": {"files": {}}})
    done = project.run(1, 2, 3, "--sequential", "--json", *QUICK, code=1)
    assert [end["outcome"] for end in ends(done).values()] == ["passed", "failed", "skipped"]


def test_batches_and_labels(project):
    file_issues(project, 4)
    project.add_issue(4, labels="sprint")
    done = project.run(
        "--batch", "3 2", "--batch", "1", "--label", "sprint", "--phases", "spec", "--json"
    )
    ended = [event["issue"] for event in events(done, "issue_end")]
    assert (set(ended[:2]), ended[2:]) == ({2, 3}, [1, 4])


def test_a_dependent_starts_from_all_its_prerequisites(project):
    file_issues(project, 4, n1="Depends on: #2 and #3")
    assert json.loads(project.sequant("plan", 1, 2, 3, 4, "--json").stdout) == {
        "groups": [[2, 3, 1], [4]]
    }
    project.run(2)
    project.run(1, 3)
    assert order(project) == [2, 3, 1] and contains(project, 1, 2) and contains(project, 1, 3)
    evidence = project.evidence()
    own = project.git("diff", "--name-only", evidence["base"], evidence["commit"]).split()
    assert own == ["lib/feature1.sh", "tests/feature1_test.sh"]


def test_a_dependent_is_skipped_with_the_reason(project):
    file_issues(project, 4, n2="Blocked by #1", n3="Depends on #4")
    project.script({"1:exec": {"files": {}}})
    end = ends(project.run(1, 2, 3, "--json", *QUICK, code=1))
    assert "#1, which did not pass" in end[2]["error"]
    assert "#4, which is still open" in end[3]["error"]
    assert order(project) == [1]


def test_a_cycle_is_printed(project):
    file_issues(project, 3, n1="Depends on #2", n2="Depends on #3", n3="Depends on #1")
    assert "#1 → #2 → #3 → #1" in project.run(1, 2, 3, code=1).stderr


def test_a_chain_killed_in_its_third_link_resumes_there(project):
    file_issues(project, 3)
    gate = Gate(project)
    project.script({"3:exec": [{"shell": gate.shell}, {}]})
    run = project.start("run", 1, 2, 3, "--stacked", "--agent", project.agent)
    gate.wait()
    run.kill()
    run.communicate()
    project.run(1, 2, 3, "--stacked")
    assert order(project) == [1, 2, 3, 3] and asked(project, 3).count("spec") == 1
    assert contains(project, 2, 1) and contains(project, 3, 2)
    for number, base in [(1, "main"), (2, branch(1)), (3, "main")]:
        assert f"Base: {base}\n" in project.pull(number)
    assert "Part of stack: #1 → #2 (this) → #3" in project.pull(2)


def test_a_link_that_is_run_alone_keeps_its_place_in_the_stack(project):
    file_issues(project, 3)
    project.script({"2:exec": [{"exit": 1}, {}]})
    project.run(1, 2, 3, "--stacked", "--no-retry", code=1)
    project.run(2, *QUICK)
    assert "Part of stack: #1 → #2 (this) → #3" in project.pull(2)
    assert f"Base: {branch(1)}\n" in project.pull(2)
    project.run(2, "--no-chain", "--phases", "verify")
    assert "Part of stack" not in project.pull(2) and "Base: main\n" in project.pull(2)


def test_a_chain_resumes_after_a_squash_merge(project):
    file_issues(project, 2)
    project.script({"2:qa": [{"exit": 1}, {}]})
    project.run(1, 2, "--chain", "--no-retry", code=1)
    project.git("merge", "--squash", branch(1))
    project.git("commit", "-qm", "Squashed")
    project.git("push", "-q", "origin", "main", f":{branch(1)}")
    project.write({".sequant/issues/1.md": "# Add feature 1\nState: closed\n\nDone.\n"})
    project.run(1, 2, "--chain")
    assert project.git("rev-parse", f"{branch(2)}^") == project.git("rev-parse", "main")
    assert order(project) == [1, 2] and project.evidence(2)["verdict"] == "READY_FOR_MERGE"


def test_a_conflict_stops_the_chain_and_changes_nothing(project):
    file_issues(project, 3)
    project.script({f"{n}:exec": {"files": {"README.md": f"{n}\n"}} for n in (1, 2)})
    project.run(2, *QUICK)
    before = project.git("rev-parse", branch(2))
    end = ends(project.run(1, 2, 3, "--chain", "--json", *QUICK, code=1))
    assert "conflict in README.md" in end[2]["error"] and end[3]["outcome"] == "skipped"
    assert project.git("rev-parse", "HEAD", cwd=project.worktree(2)) == before
    assert project.git("status", "--porcelain", cwd=project.worktree(2)) == ""


def test_the_chain_preflight(project):
    file_issues(project, 6, n1="Edit lib/greet.sh", n2="Depends on #1\n\nEdit lib/greet.sh")
    project.add_issue(3, body="No criteria.")
    project.write({".sequant/issues/4.md": "# Done\nState: closed\n\n- **AC-1:** x\n"})
    args = [2, 1, 3, 4, 5, 6, "--chain", "--qa-gate"]
    warnings = project.run(*args, "--strict-preflight", code=1).stderr
    for words in [
        "#2 depends on #1",
        "both change lib/greet.sh",
        "#3 has no acceptance",
        "#4 is closed",
        "6 issues is long",
        "--qa-gate has no effect",
    ]:
        assert words in warnings
    project.run(*args, "--dry-run")
    assert not (project.scratch / "worktrees").exists()


def test_reflect_draws_on_the_runs_figures(project):
    project.script(exec={"answer": {"checks": []}})
    assert "1 of 1 criteria stayed unproven" in project.run(1, "--reflect").stdout


def start_all(projects, *args):
    runs = [p.start("run", "--agent", p.agent, *args) for p in projects]
    outputs = [run.communicate(timeout=240)[0] for run in runs]
    assert [run.returncode for run in runs] == [0] * len(runs), outputs


def test_two_processes_work_on_each_issue_once(project):
    file_issues(project, 3)
    start_all([project, project], 1, 2, 3)
    assert sorted(order(project)) == [1, 2, 3]


def test_three_clones_work_on_each_claimed_issue_once(project):
    file_issues(project, 4)
    project.git("add", ".sequant")
    project.commit({"NEWS": "issues\n"})
    clones = [project, copy.copy(project), copy.copy(project)]
    for index, clone in enumerate(clones[1:]):
        clone.path = project.scratch / f"machine{index}/app"
        project.git("clone", "-q", project.origin, clone.path)
    start_all(clones, 1, 2, 3, 4, "--claim", "--concurrency", 1, *QUICK)
    assert sorted(order(project)) == [1, 2, 3, 4]


def test_the_manuals_example_of_several_machines(project):
    need("parallel")
    (example,) = re.findall(r"^sequant plan .*\| parallel .*", BACKLOG_PAGE.read_text(), re.M)
    for number, extra in enumerate(["", "Depends on #1", ""], 1):
        project.add_issue(number, labels="sprint", extra=extra)
    project.git("add", "--force", ".sequant/issues")
    project.commit({"README.md": "# With issues\n"})
    for host in "one", "two":
        project.git("clone", "-q", project.origin, project.scratch / host / "app")
        shutil.copy(project.home / ".gitconfig", project.scratch / host)
    # In place of ssh, each host is a home folder here.
    ssh = f'#!/bin/sh\nexport HOME="{project.scratch}/$1"\nshift 2\ncd && exec sh -c "$*"\n'
    write_files(project.home, {"bin/ssh": ssh})
    (project.home / "bin/ssh").chmod(0o755)
    (project.home / "bin/sequant").symlink_to(project.program)
    env = {"PATH": f"{project.home}/bin:{project.env['PATH']}", "SHELL": "/bin/sh"}
    env |= {"PARALLEL_SSH": f"{project.home}/bin/ssh", "SEQUANT_AGENT": str(project.agent)}
    project.execute(["sh", "-c", example], env=env)
    where = {c["issue"]: Path(c["cwd"]).parents[2].name for c in project.calls("exec")}
    assert where[1] == where[2] and {where[1], where[3]} == {"one", "two"}
    assert len(project.git("ls-remote", "origin", "refs/claims/*").splitlines()) == 3


@pytest.mark.parametrize("year, calls", [(2020, 1), (2999, 0)])
def test_a_claim_expires(project, year, calls):
    note = json.dumps({"owner": "other", "host": "far", "expires": f"{year}-01-01T00:00:00Z"})
    claim = project.git("commit-tree", "-m", note, "HEAD^{tree}")
    project.git("push", "-q", "origin", f"{claim}:refs/claims/1")
    project.run(1, "--claim", "--phases", "spec")
    assert len(project.calls()) == calls


@pytest.mark.parametrize("rounds", [1, pytest.param(20, marks=pytest.mark.external)])
def test_eight_issues_at_once_all_get_their_worktree(tmp_path, rounds):
    project = Project(tmp_path)
    file_issues(project, 8 * rounds)
    project.agent.write_text('#!/bin/sh\necho \'{"plan": "Add it.", "criteria": []}\'\n')
    for first in range(1, 8 * rounds, 8):
        project.run(*range(first, first + 8), "--concurrency", 8, "--phases", "spec")
    assert len(list((tmp_path / "worktrees/feature").glob("*/README.md"))) == 8 * rounds
    assert len(project.stored("state.json")["issues"]) == 8 * rounds


def write_lock(project, hours_old, **fields):
    since = (datetime.now(UTC) - timedelta(hours=hours_old)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
    lock = {"pid": 99, "hostname": "far", "startedAt": since, "command": "x"} | fields
    project.write({".sequant/locks/1.lock": json.dumps(lock)})


@pytest.mark.parametrize(
    "hours, fields, stale",
    [
        (1, {}, None),
        (3, {}, "age-exceeded"),
        (3, {"skipPidCheck": True}, None),
        (7, {"skipPidCheck": True}, "age-exceeded"),
        (25, {}, "max-age-exceeded"),
        (0, {"hostname": socket.gethostname(), "pid": 2**30}, "pid-dead"),
        (0, {"hostname": socket.gethostname(), "pid": 0}, "pid-dead"),
    ],
)
def test_when_a_lock_is_stale(project, hours, fields, stale):
    write_lock(project, hours, **fields)
    [lock] = json.loads(project.sequant("locks", "list", "--json").stdout)["locks"]
    assert lock.get("stale") == stale
    for action in ("check", "clear", "acquire"):
        project.sequant("locks", action, 1, code=0 if stale else 1)


def test_signal_other_spares_a_recycled_pid(project):
    bystander = project.start("serve", stdin=-1)
    write_lock(project, 1, hostname=socket.gethostname(), pid=bystander.pid)
    project.run(1, "--force", "--signal-other", "--phases", "spec")
    assert bystander.poll() is None
    bystander.communicate("")


def test_signal_other_takes_over_a_live_run(project):
    gate = Gate(project)
    project.script(spec=[{"shell": gate.shell}, {}])
    holder = project.start("run", 1, "--agent", project.agent)
    gate.wait()
    assert f"locked by pid {holder.pid}" in project.run(1).output
    assert "#1" in project.sequant("locks", "check-batch", 1, 2).stdout
    project.run(1, "--force", "--signal-other", "--phases", "spec")
    holder.communicate(timeout=60)
    assert (holder.returncode, len(project.calls())) == (143, 2)


def test_the_checkout_lock_belongs_to_its_session(project):
    def checkout(action, session, code):
        project.sequant(
            "locks",
            "checkout",
            action,
            "--issue",
            7,
            "--session-id",
            session,
            "--skip-pid-check",
            code=code,
        )

    for action, session, code in [
        ("acquire", "a", 0),
        ("acquire", "a", 0),
        ("acquire", "b", 1),
        ("check", "b", 1),
        ("release", "b", 1),
        ("release", "a", 0),
        ("check", "b", 0),
    ]:
        checkout(action, session, code)


def test_a_link_keeps_containing_its_predecessor(project):
    file_issues(project, 2)
    project.script({"2:qa": [{"exit": 1}, {}]})
    project.run(1, 2, "--chain", "--no-retry", code=1)
    project.run(2)
    assert contains(project, 2, 1)
    (project.worktree(1) / "NEWS").write_text("mended\n")
    project.git("add", "NEWS", cwd=project.worktree(1))
    project.git("commit", "-qm", "Mend", cwd=project.worktree(1))
    project.run(1, 2, "--chain")
    assert contains(project, 2, 1) and order(project) == [1, 2]

"""Times `status` and `stats` against jq on the same files, and the waiting TUI's use of a core.

Usage: python3 tests/bench/views.py build/sequant
"""

import json
import os
import pty
import resource
import select
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

COUNT = 1000
ROUNDS = 9
TUI_ISSUES = 100
TUI_SECONDS = 20
WHEN = "2030-01-02T03:04:05.000Z"
PHASES = ["spec", "exec", "verify", "qa"]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def git(repo: Path, *args: str, stdin: str = "") -> str:
    command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *args]
    return subprocess.check_output(command, cwd=repo, input=stdin, text=True).strip()


def make_repo(repo: Path) -> str:
    repo.mkdir()
    git(repo, "init", "-qb", "main")
    git(repo, "commit", "-qm", "Start", "--allow-empty")
    return git(repo, "rev-parse", "HEAD")


def store_issue(store: Path, number: int, commit: str) -> dict[str, object]:
    """Writes its evidence, run log and journal, and returns its entry in the state file."""
    title, branch, run = f"Task {number}", f"feature/{number}-task", str(uuid.UUID(int=number))
    criterion = {"text": "It works", "kind": "change", "status": "proven", "command": "make test"}
    criteria = [{"id": f"AC-{i}", **criterion} for i in range(1, 4)]
    proof = {"issue": number, "verdict": "READY_FOR_MERGE", "criteria": criteria, "findings": []}
    evidence = {**proof, "branch": branch, "commit": commit}
    write(store / f"evidence/{number}.json", json.dumps(evidence, indent=2))

    timed = {"startTime": WHEN, "endTime": WHEN, "durationSeconds": 61.5, "status": "success"}
    phases = [{"phase": name, "issueNumber": number, **timed} for name in PHASES]
    issue = {"issueNumber": number, "title": title, "labels": ["bug"], "status": "success"}
    log = {"runId": run, "startTime": WHEN, "issues": [{**issue, "phases": phases}]}
    write(store / f"logs/run-2030-01-02T03-04-05-{run}.json", json.dumps(log, indent=2))
    events: list[object] = [{"event": "phase_end", **phase} for phase in phases]
    events.append({"event": "issue_end", **proof, "agent": "claude", "costUsd": 1.25})
    write(store / f"runs/{run}.jsonl", "".join(json.dumps(event) + "\n" for event in events))

    done = {"status": "completed", "startedAt": WHEN, "completedAt": WHEN}
    entry = {"number": number, "title": title, "status": "ready_for_merge", "branch": branch}
    return {**entry, "phases": dict.fromkeys(PHASES, done), "createdAt": WHEN, "lastActivity": WHEN}


def cpu_ms(repo: Path, command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=repo, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def compare(repo: Path, ours: list[str], *patterns: str) -> None:
    files = [str(path) for pattern in patterns for path in repo.glob(f".sequant/{pattern}")]
    jq = ["jq", "-c", ".", *files]
    pairs = [(cpu_ms(repo, ours), cpu_ms(repo, jq)) for _ in range(ROUNDS)]
    mine, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{' '.join(ours[1:])}: {mine:.0f} ms, jq {theirs:.0f} ms, ratio {mine / theirs:.2f}")


def time_readers(program: str, repo: Path) -> None:
    commit = make_repo(repo)
    numbers = range(1, COUNT + 1)
    refs = "".join(f"create refs/heads/feature/{n}-task {commit}\n" for n in numbers)
    git(repo, "update-ref", "--stdin", stdin=refs)
    issues = {n: store_issue(repo / ".sequant", n, commit) for n in numbers}
    write(repo / ".sequant/state.json", json.dumps({"version": 1, "issues": issues}, indent=2))
    compare(repo, [program, "status", "--offline"], "state.json", "evidence/*")
    compare(repo, [program, "stats"], "logs/*", "runs/*")


def drain(terminal: int, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            os.read(terminal, 65536)


def cpu_seconds(pid: int) -> float:
    """Linux only."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def time_tui(program: str, repo: Path) -> None:
    make_repo(repo)
    numbers = [str(number) for number in range(1, TUI_ISSUES + 1)]
    for number in numbers:
        write(repo / f".sequant/issues/{number}.md", "# Task\n\n- [ ] AC-1: It works\n")
    write(repo / "agent", "#!/bin/sh\nexec sleep 600\n")
    (repo / "agent").chmod(0o755)
    ours, theirs = pty.openpty()
    command = [program, "run", "--agent", "./agent", "--renderer", "tui", *numbers]
    with subprocess.Popen(command, cwd=repo, stdout=theirs, stderr=theirs) as run:
        drain(ours, 10)
        before = cpu_seconds(run.pid)
        drain(ours, TUI_SECONDS)
        share = (cpu_seconds(run.pid) - before) / TUI_SECONDS
        if run.poll() is not None:
            sys.exit("the run ended while it should have been waiting")
        run.terminate()
        while run.poll() is None:
            drain(ours, 0.2)
    print(f"tui waiting on {TUI_ISSUES} issues: {100 * share:.2f}% of a core")


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        time_readers(program, Path(scratch, "history"))
        time_tui(program, Path(scratch, "waiting"))


if __name__ == "__main__":
    main()

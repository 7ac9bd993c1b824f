"""The short commands: start-up against git's, and `status` and `stats` against jq."""

import json
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Figure, git, make_clone, make_origin, medians, ratio, seconds, write

COUNT = 1000
WHEN = "2030-01-02T03:04:05.000Z"
PHASES = ["spec", "exec", "verify", "qa"]
VIEWS = {"status --offline": ("state.json", "evidence/*"), "stats": ("logs/*", "runs/*")}


def start_up(bench: Bench) -> Iterator[Figure]:
    project = make_clone(make_origin(bench.scratch, 1), bench.scratch / "clone", 0)
    call = {"tool_name": "Bash", "tool_input": {"command": "make test && git status | head"}}
    event = bench.scratch / "event.json"
    write(event, json.dumps({"hook_event_name": "PreToolUse", "cwd": str(project), **call}))
    commands = ([bench.program, "--version"], [bench.program, "hook"], ["git", "--version"])
    timers = (partial(seconds, project, command, str(event)) for command in commands)
    version, hook, theirs = medians(30 * bench.rounds, timers)
    yield ratio("--version, to git --version", version, theirs, 2)
    yield ratio("hook, to git --version", hook, theirs, 2)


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


def make_history(repo: Path, count: int) -> Path:
    repo.mkdir()
    git(repo, "init", "-qb", "main")
    git(repo, "commit", "-qm", "Start", "--allow-empty")
    commit, numbers = git(repo, "rev-parse", "HEAD"), range(1, count + 1)
    refs = "".join(f"create refs/heads/feature/{n}-task {commit}\n" for n in numbers)
    git(repo, "update-ref", "--stdin", stdin=refs)
    issues = {n: store_issue(repo / ".sequant", n, commit) for n in numbers}
    write(repo / ".sequant/state.json", json.dumps({"version": 1, "issues": issues}, indent=2))
    return repo


def views(bench: Bench) -> Iterator[Figure]:
    small, large = (make_history(bench.scratch / str(n), n) for n in (COUNT, 10 * COUNT))
    for view, patterns in VIEWS.items():
        command = [bench.program, *view.split()]
        files = [str(path) for pattern in patterns for path in small.glob(f".sequant/{pattern}")]
        work = ((small, command), (small, ["jq", "-c", ".", *files]), (large, command))
        ours, theirs, tenfold = medians(bench.rounds, (partial(seconds, *pair) for pair in work))
        yield ratio(f"{view} on {COUNT:,}, to jq", ours, theirs, 1)
        yield ratio(f"{view} on {10 * COUNT:,}, to {COUNT:,}", tenfold, ours, 12)

"""The time of whole runs: one issue against git alone, and many against their agents' sleep."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import (
    WORK,
    Bench,
    Figure,
    make_clone,
    make_origin,
    medians,
    ratio,
    require_proven,
    run_command,
    seconds,
)

FILES = 500
ISSUES, AT_ONCE, SLEEP, AGENT_PHASES = 64, 16, 2, 3
SANDBOXES = {"": {}, ", sandbox off": {"SEQUANT_SANDBOX": "off"}}


def new_clone(origin: Path, issues: int) -> Path:
    return make_clone(origin, Path(tempfile.mkdtemp(dir=origin.parent)), issues)


def time_run(bench: Bench, origin: Path, issues: int, *flags: str, **env: str) -> float:
    project = new_clone(origin, issues)
    elapsed = seconds(project, run_command(bench, issues, *flags), **env)
    require_proven(project, issues)
    return elapsed


def time_git_alone(origin: Path, trees: int) -> float:
    project = new_clone(origin, 1)
    (project.parent / "scratch").mkdir()
    return seconds(project, [str(WORK / "only-git"), str(trees)])


def count_trees(bench: Bench, origin: Path) -> int:
    """How many a run checks out, so that the script does no more than that."""
    trace = origin.parent / "trace"
    time_run(bench, origin, 1, GIT_TRACE=str(trace))
    return trace.read_text().count("git read-tree")


def one_issue(bench: Bench) -> Iterator[Figure]:
    origin = make_origin(bench.scratch, FILES)
    runs = [partial(time_run, bench, origin, 1, **env) for env in SANDBOXES.values()]
    script = partial(time_git_alone, origin, count_trees(bench, origin))
    *ours, theirs = medians(bench.rounds, [*runs, script])
    for label, elapsed in zip(SANDBOXES, ours, strict=True):
        yield ratio(f"One issue, {FILES} files{label}, to git alone", elapsed, theirs, 2)


def many_issues(bench: Bench) -> Iterator[Figure]:
    origin = make_origin(bench.scratch, FILES)
    ideal = ISSUES / AT_ONCE * AGENT_PHASES * SLEEP
    for label, env in SANDBOXES.items():
        at_once = ("--concurrency", str(AT_ONCE))
        os.sync()  # or this one round pays for writing out the files of those before it
        elapsed = time_run(bench, origin, ISSUES, *at_once, BENCH_SLEEP=str(SLEEP), **env)
        yield ratio(
            f"{ISSUES} issues, {AT_ONCE} at once{label}, to the ideal", elapsed, ideal, 1.25
        )

#!/usr/bin/env python3
"""Measures what the proof costs on real projects, as a ratio to one bare build and suite.

    cost.py PATH/TO/sequant [--only TEXT] [--keep] [--verbose] [--cache FOLDER]

Each row of cost.json is replayed as in replay.py, but with no settings. docs/figures.md gives the
method. It needs Linux, bubblewrap and an otherwise idle machine, and fails if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meter import Spent, adopt_orphans, count_workers, now
from releases import output
from replay import HERE, Change, make_repository, releases_of, write_agent

MEDIAN_CPU, MEDIAN_WAIT, WORST_RATIO, WORST_SECONDS = 4.0, 2.5, 10.0, 10.0
# A finding from one of these means that the project would need a setting.
OBSTACLES = ("setup", "build", "verify")


@dataclass
class Run:
    """One `sequant run`, divided up by its events."""

    proof_cpu: float = 0
    wait: float = 0
    setup: Spent = field(default_factory=Spent)
    linters: Spent = field(default_factory=Spent)
    steps: list[tuple[str, Spent]] = field(default_factory=list)

    def count(self, start: str) -> int:
        return sum(text.startswith(start) for text, _ in self.steps)


@dataclass(frozen=True)
class Row:
    title: str
    bare: Spent
    run: Run
    trouble: str

    @property
    def cpu_ratio(self) -> float:
        return self.run.proof_cpu / self.bare.cpu

    @property
    def wait_ratio(self) -> float:
        return self.run.wait / self.bare.wall

    @property
    def is_within_worst(self) -> bool:
        return (self.cpu_ratio <= WORST_RATIO or self.run.proof_cpu <= WORST_SECONDS) and (
            self.wait_ratio <= WORST_RATIO or self.run.wait <= WORST_SECONDS
        )


def detected_commands(sequant: str, repo: Path) -> dict[str, str]:
    doctor = subprocess.run(
        [sequant, "doctor", "--json"], cwd=repo, capture_output=True, text=True, check=False
    )
    rows = [row for row in json.loads(doctor.stdout)["checks"] if row["topic"] == "commands"]
    pairs = (row["text"].split(" (set-up must")[0].partition(": ") for row in rows)
    return {name: command for name, _, command in pairs}


def run_bare(commands: dict[str, str], release: Path, folder: Path) -> Spent:
    """The first build and suite of the newer release in a new clone, once that is set up."""
    shutil.copytree(release, folder)
    output("git", "init", "-q", cwd=folder)
    path = f"{folder}/.venv/bin:{folder}/node_modules/.bin:{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PYTHONPATH": f"{folder}/src:{folder}"}

    def run(name: str) -> None:
        with folder.with_suffix(f".{name}").open("w") as log:
            argv = ["sh", "-c", commands.get(name, "")]
            done = subprocess.run(
                argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        if done.returncode:
            raise RuntimeError(f"the bare {name} fails: {Path(log.name).read_text()[-300:]}")

    run("setup")
    start = now()
    run("build")
    run("test")
    return now() - start


def let_agent_finish(notes: Path, process: "subprocess.Popen[str]") -> None:
    """It has taken long enough once the copy of the worker that runs the base has ended."""
    while process.poll() is None and not ((notes / "working").exists() and count_workers() < 2):
        time.sleep(0.1)
    (notes / "finish").touch()


def divide(events: list[tuple[dict[str, Any], Spent]], start: Spent) -> Run:
    marks = {(event["event"], event.get("phase")): at for event, at in events}
    run = Run(setup=marks["phase_end", "spec"] - start)
    run.linters = marks["phase_end", "gates"] - marks["phase_start", "gates"]
    steps = [(event, at) for event, at in events if event.get("phase") == "verify"]
    repeated = Spent()
    for (event, at), (_, until) in zip(steps, steps[1:], strict=False):
        if event["event"] == "activity":
            run.steps.append((event["text"], until - at))
            repeated += until - at if event["text"].startswith("set-up:") else Spent()
    verdict = marks["phase_end", "verify"] - repeated
    run.setup += repeated
    run.proof_cpu = (verdict - marks["phase_start", "exec"]).cpu
    run.wait = (verdict - marks["last_word", None]).wall
    return run


def run_sequant(sequant: str, repo: Path, agent: Path, scratch: Path) -> Run:
    notes = agent.parent
    env = {"XDG_CACHE_HOME": str(scratch / "cache"), "SEQUANT_SANDBOX_WRITABLE": str(notes)}
    if shutil.which("go"):  # the user's compiled standard library, which the line above would hide
        env["GOCACHE"] = output("go", "env", "GOCACHE", cwd=scratch).strip()
    argv = [sequant, "run", "1", "--json", "--forge", "local", "--agent", str(agent)]
    start = now()
    with subprocess.Popen(
        argv, cwd=repo, env=os.environ | env, stdin=subprocess.DEVNULL, stdout=-1, text=True
    ) as process:
        threading.Thread(target=let_agent_finish, args=(notes, process), daemon=True).start()
        events = [(json.loads(line), now()) for line in process.stdout or []]
    (scratch / "events.json").write_text(json.dumps([event for event, _ in events], indent=1))
    if not any(event.get("phase") == "gates" for event, _ in events):
        errors = [event["error"] for event, _ in events if event.get("error")]
        raise RuntimeError(f"the run did not get through its checks: {errors[-1:]}")
    events.append(({"event": "last_word"}, Spent(wall=(notes / "done").stat().st_mtime)))
    return divide(events, start)


def trouble_in(evidence: dict[str, Any]) -> str:
    """Why the project does not count as working. A release may well have things to look at."""
    for finding in evidence["findings"]:
        is_obstacle = finding["gate"] in OBSTACLES or finding.get("advice")
        if finding["ceiling"] == "AC_NOT_MET" or (
            finding["ceiling"] == "NEEDS_VERIFICATION"
            and (is_obstacle or finding["gate"] == "criterion")
        ):
            return str(finding["text"])
    return ""


def measure(change: Change, sequant: str, cache: Path, scratch: Path) -> Row:
    old, new = releases_of(change, cache, scratch)
    repo, notes = scratch / "app", scratch / "agent"
    make_repository(change, old, repo)
    (repo / ".sequant/settings.json").unlink()
    pause = f"cd {notes}; : >working; until [ -e finish ]; do sleep 0.2; done; : >done"
    agent = write_agent(change, new, notes, after_work=pause)
    bare = run_bare(detected_commands(sequant, repo), new, scratch / "bare")
    run = run_sequant(sequant, repo, agent, scratch)
    evidence = json.loads((repo / ".sequant/evidence/1.json").read_text())
    return Row(change.title, bare, run, trouble_in(evidence))


HEAD = (
    "| Release | Bare, CPU | Bare, wall | Proof's CPU | Wait | Builds | Suites | Checks "
    "| Set-up | Linters |\n" + "|---" * 10 + "|"
)


def print_row(row: Row, verbose: bool) -> None:
    run = row.run
    builds, suites = run.count("build"), run.count("suite")
    print(
        f"| {row.title} | {row.bare.cpu:.1f} s | {row.bare.wall:.1f} s "
        f"| {row.cpu_ratio:.1f}x, {run.proof_cpu:.1f} s | {row.wait_ratio:.1f}x, {run.wait:.1f} s "
        f"| {builds} | {suites} | {run.count('AC-')} "
        f"| {run.setup.wall:.1f} s | {run.linters.wall:.1f} s |"
    )
    if row.trouble:
        print(f"    DOES NOT WORK: {row.trouble}")
    for text, spent in run.steps if verbose else []:
        print(f"    {spent.cpu:6.2f} s CPU {spent.wall:6.2f} s  {text[:90]}")


def print_targets(rows: list[Row], tried: int) -> bool:
    """Returns whether all are met."""
    working = sum(not row.trouble for row in rows)
    cpu = statistics.median(row.cpu_ratio for row in rows)
    wait = statistics.median(row.wait_ratio for row in rows)
    worst = max(rows, key=lambda row: (not row.is_within_worst, max(row.cpu_ratio, row.wait_ratio)))
    targets = [
        ("Work with no settings", "all", f"{working} of {tried}", working == tried),
        ("CPU of the proof, median", f"{MEDIAN_CPU:g}x", f"{cpu:.1f}x", cpu <= MEDIAN_CPU),
        ("Wait for the verdict, median", f"{MEDIAN_WAIT:g}x", f"{wait:.1f}x", wait <= MEDIAN_WAIT),
        (
            "The worst project",
            f"{WORST_RATIO:g}x, or {WORST_SECONDS:g} s",
            f"{worst.title}: CPU {worst.cpu_ratio:.1f}x, {worst.run.proof_cpu:.1f} s; "
            f"wait {worst.wait_ratio:.1f}x, {worst.run.wait:.1f} s",
            worst.is_within_worst,
        ),
    ]
    print("\n| | Target | Measured |\n|---|---|---|")
    for what, target, measured, is_met in targets:
        print(f"| {what} | {target} | {measured if is_met else f'**{measured}, missed**'} |")
    return all(is_met for *_, is_met in targets)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sequant")
    parser.add_argument("--only", action="append", help="rows that hold this text; may be repeated")
    parser.add_argument("--keep", action="store_true", help="keep the scratch folders")
    parser.add_argument("--verbose", action="store_true", help="print what each command cost")
    parser.add_argument("--cache", type=Path, default=HERE.parents[1] / "build/replay/releases")
    args = parser.parse_args()
    sequant = os.path.abspath(shutil.which(args.sequant) or args.sequant)
    changes = [
        change
        for change in (Change(**row) for row in json.loads((HERE / "cost.json").read_text()))
        if any(text in f"{change.registry} {change.title}" for text in args.only or [""])
    ]
    adopt_orphans()
    rows: list[Row] = []
    print(HEAD, flush=True)
    for change in changes:
        scratch = Path(tempfile.mkdtemp(prefix="cost-"))
        try:
            rows.append(measure(change, sequant, args.cache.absolute(), scratch))
            print_row(rows[-1], args.verbose)
        except RuntimeError as error:
            print(f"| {change.title} |\n    DOES NOT WORK: {error}")
        finally:
            if args.keep:
                print(f"    kept in {scratch}")
            else:
                shutil.rmtree(scratch, ignore_errors=True)
            sys.stdout.flush()
    return 0 if rows and print_targets(rows, len(changes)) else 1


if __name__ == "__main__":
    sys.exit(main())

"""What the host's processes cost while agents work: memory and processor time. Linux only."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Figure, make_clone, make_origin, run_command
from hosted import hosted_forge
from runs import AT_ONCE, FILES

WATCH_SECONDS, PATIENCE_SECONDS = 8, 300


def family(pid: int) -> dict[int, str]:
    """A process and its descendants, with their programs' names, but for those that have ended."""
    try:
        if "\nState:\tZ" in Path(f"/proc/{pid}/status").read_text():
            return {}
        found = {pid: Path(f"/proc/{pid}/comm").read_text().strip()}
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            found |= family(int(child))
    except (FileNotFoundError, ProcessLookupError):
        return {}
    return found


@dataclass(frozen=True)
class HeldRun:
    process: subprocess.Popen[bytes]
    terminal: int

    def watch(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self.terminal], [], [], left)[0]:
                os.read(self.terminal, 65536)

    def agents(self) -> int:
        return list(family(self.process.pid).values()).count("sleep")

    def host_files(self, name: str) -> list[str]:
        """That file under /proc of the supervisor, the workers, keepers, sandboxes and relays."""
        pids = (pid for pid, program in family(self.process.pid).items() if program != "sleep")
        return [Path(f"/proc/{pid}/{name}").read_text() for pid in pids]

    def mebibytes(self) -> float:
        rollups = self.host_files("smaps_rollup")
        return sum(int(text.split("\nPss:")[1].split()[0]) for text in rollups) / 1024

    def processor_seconds(self) -> float:
        return sum(int(text.split()[0]) for text in self.host_files("schedstat")) / 1e9


@contextmanager
def held_at_review(
    bench: Bench, origin: Path, issues: int, forge: dict[str, str]
) -> Iterator[HeldRun]:
    """By the review, a worker has loaded and allocated all that it will."""
    project = make_clone(origin, bench.scratch / f"held-{issues}", issues)
    flags = ("--forge", "github", "--renderer", "tui", "--concurrency", str(issues))
    command = run_command(bench, issues, *flags)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 120))
    env = {**os.environ, **forge, "BENCH_HOLD": "qa", "TERM": "xterm-256color"}
    process = subprocess.Popen(command, cwd=project, env=env, stdout=theirs, stderr=theirs)
    run, deadline = HeldRun(process, ours), time.monotonic() + PATIENCE_SECONDS
    try:
        while run.agents() < issues:
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the run in {project} did not reach the review")
            run.watch(0.2)
        yield run
        if run.agents() < issues:
            sys.exit("the run went on while it should have been waiting")
    finally:
        process.terminate()
        while process.poll() is None:
            run.watch(0.1)
        os.close(ours)
        os.close(theirs)


def memory(bench: Bench) -> Iterator[Figure]:
    origin = make_origin(bench.scratch, FILES)
    with hosted_forge(bench.scratch) as forge:
        with held_at_review(bench, origin, 1, forge) as run:
            one = run.mebibytes()
            processes = len(run.host_files("comm"))
        with held_at_review(bench, origin, AT_ONCE, forge) as run:
            many = run.mebibytes()
    yield Figure("Host memory, one issue", one, 25, " MiB", f"{processes} processes")
    each = (many - one) / (AT_ONCE - 1)
    yield Figure(
        "Host memory, each further issue", each, 3, " MiB", f"{many:.1f} MiB for {AT_ONCE}"
    )


def waiting(bench: Bench) -> Iterator[Figure]:
    origin = make_origin(bench.scratch, FILES)
    for issues, agents in ((1, "one agent"), (AT_ONCE, f"{AT_ONCE} agents")):
        with (
            hosted_forge(bench.scratch) as forge,
            held_at_review(bench, origin, issues, forge) as run,
        ):
            before = run.processor_seconds()
            run.watch(WATCH_SECONDS)
            used = run.processor_seconds() - before
        share, detail = 100 * used / WATCH_SECONDS, f"{1000 * used:.1f} ms in {WATCH_SECONDS} s"
        yield Figure(f"Waiting on {agents}, TUI on, of a core", share, 0.5, "%", detail)

"""The processor time of everything that this process has started, at any moment."""

import ctypes
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Spent:
    cpu: float = 0
    wall: float = 0

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(self.cpu + other.cpu, self.wall + other.wall)

    def __sub__(self, other: "Spent") -> "Spent":
        return Spent(self.cpu - other.cpu, self.wall - other.wall)


def adopt_orphans() -> None:
    """Bubblewrap may exit without reaping its namespace's first process, which holds the time of
    all that ran in there. Such an orphan then stays below us, and so is counted."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot adopt orphans")


def read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:  # the process is gone
        return ""


def descendants(process: Path = Path("/proc/self")) -> Iterator[Path]:
    try:
        threads = list((process / "task").iterdir())
    except OSError:
        return
    for thread in threads:
        for pid in read(thread / "children").split():
            yield Path("/proc", pid)
            yield from descendants(Path("/proc", pid))


def cpu_below(processes: list[Path]) -> float:
    """A process's figures include those of the children that it has reaped."""
    stats = (read(process / "stat").rpartition(")")[2].split() for process in processes)
    ticks = sum(int(field) for stat in stats for field in stat[11:15])
    ours = os.times()
    return ticks / os.sysconf("SC_CLK_TCK") + ours.children_user + ours.children_system


def now() -> Spent:
    """One that is reaped while we add up would count twice or not at all, so we look again."""
    wall, processes = time.time(), list(descendants())
    while True:
        cpu, before, processes = cpu_below(processes), processes, list(descendants())
        if set(before) <= set(processes):
            return Spent(cpu, wall)


def count_workers() -> int:
    return sum(read(process / "cmdline").endswith("\0--worker\0") for process in descendants())

"""The other side of faults.c, and the processes that it is loaded into."""

import contextlib
import ctypes
import mmap
import os
import subprocess
from enum import IntEnum
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


class Mode(IntEnum):
    HOLD = 0  # the process that takes the chosen step waits until another is chosen
    FAIL_ONE = 1  # only Sequant's own steps count, and the chosen one fails
    FAIL_ONE_OF_ANY = 2  # those of git, agents and checks count too
    FILL_DISK = 3  # from the chosen step on, nothing that needs room succeeds


class Fields(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_int) for name in ("mode", "chosen", "steps", "struck", "stray_signals")
    ]


class Board:
    """What the processes of a run share with us. `env` makes them join it."""

    def __init__(self, folder: Path) -> None:
        library, path = folder / "faults.so", folder / "board"
        source = Path(__file__).with_name("faults.c")
        flags = ["-D_GNU_SOURCE", "-O1", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, "-o", library, source, "-ldl"], check=True)
        path.write_bytes(bytes(ctypes.sizeof(Fields)))
        with path.open("r+b") as file:
            self.fields = Fields.from_buffer(mmap.mmap(file.fileno(), 0))
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.env = {"LD_PRELOAD": str(library), "SOAK_BOARD": str(path), "ASAN_OPTIONS": sanitizer}

    def arm(self, mode: Mode, step: int) -> None:
        """Counts from now. A step of 0 never comes."""
        fields = self.fields
        fields.chosen = fields.struck = 0
        fields.mode, fields.chosen = mode, step and fields.steps + step

    def disarm(self) -> None:
        self.fields.chosen = self.fields.struck = 0


def adopt_orphans() -> None:
    """So that whatever a run leaves behind is still found among our descendants."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError("the soak needs Linux")


def reap_orphans() -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def about(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace").replace("\0", " ")
    except OSError:
        return ""


def descendants(root: int) -> list[int]:
    """Those that still run, each after its parent."""
    children: dict[int, list[int]] = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        fields = about(int(name), "stat").rpartition(")")[2].split()
        if fields and fields[0] != "Z":
            children.setdefault(int(fields[1]), []).append(int(name))
    found = [root]
    for pid in found:
        found += children.get(pid, [])
    return found[1:]


def send(pids: list[int], number: int) -> None:
    """Signals those of `pids` that are our own descendants."""
    ours = descendants(os.getpid())
    for pid in pids:
        if pid in ours:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

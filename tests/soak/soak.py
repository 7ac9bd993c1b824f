"""Disturbs runs at seeded points, runs the same command again, and compares with a calm run.

Each round has a new project, and depends only on its kind and its seed.
See docs/guides/recovery.md.
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faults import Board, Mode, about, adopt_orphans, descendants, send
from world import Broken, World, require

BLOWS_PER_ROUND = 10


@dataclass
class Round:
    world: World
    seed: int
    dice: random.Random
    steps: int  # of a calm run
    requests: int
    struck: Counter[str]


Blow = Callable[[Round, "subprocess.Popen[str]"], str]


def is_server(pid: int) -> bool:
    return "/origin.git" in about(pid, "cmdline") or "GIT_DIR=. " in about(pid, "environ")


def kill(this: Round, run: "subprocess.Popen[str]") -> str:
    family = descendants(run.pid)
    workers = [pid for pid in family if about(pid, "cmdline").endswith("--worker ")]
    workers = [pid for pid in workers if not any(pid in descendants(w) for w in workers)]
    victim = this.dice.choice(["supervisor", "supervisor", "worker", "worker", "everything"])
    held = this.world.board.fields.struck
    if victim == "worker" and workers:
        worker = next((w for w in workers if held in [w, *descendants(w)]), workers[0])
        orphans = descendants(worker)
        send([worker], signal.SIGKILL)
        this.world.board.disarm()
        this.world.await_end_of(orphans)
    elif victim == "everything":  # as a power cut: git gets no time to remove its locks
        doomed = [run.pid] + [pid for pid in family if not is_server(pid)]
        send(doomed, signal.SIGSTOP)
        send(doomed, signal.SIGKILL)
    else:
        victim = "supervisor"
        run.kill()
    return victim


def interrupt(this: Round, run: "subprocess.Popen[str]") -> str:
    number = this.dice.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    if number == signal.SIGTERM:
        run.terminate()
    else:
        os.killpg(run.pid, number)  # as a terminal does; the group is the one that we made for it
    return number.name


def strike(this: Round, blow: Blow) -> None:
    """Spreads the blows over the work of one run, with the same command after each."""
    world, fields = this.world, this.world.board.fields
    points = sorted(this.dice.sample(range(1, this.steps), BLOWS_PER_ROUND))
    run = None
    for earlier, point in zip([0, *points], points, strict=False):
        world.board.arm(Mode.HOLD, point - earlier)
        run, victim = run or world.start(), None
        while not fields.struck and run.poll() is None:
            time.sleep(0.01)
        if fields.struck:
            world.observe()
            held = about(fields.struck, "cmdline")
            victim = blow(this, run)
            world.output.append(f"---- {victim}, {point - earlier} steps on, in: {held}\n")
            this.struck[victim] += 1
        world.board.disarm()
        if victim != "worker" or point == points[-1]:  # else the other issues go on
            world.settle(run)
            run = None


def fail(this: Round, mode: Mode, step: int) -> None:
    this.world.board.arm(mode, step)
    this.world.output.append(f"---- {mode.name} at step {step}\n")
    this.world.settle(this.world.start())
    this.struck[mode.name.lower()] += bool(this.world.board.fields.struck)


def fail_write(this: Round) -> None:
    """The seeds from 0 to the number of steps try each step once."""
    fail(this, Mode.FAIL_ONE, this.seed % this.steps + 1)


def fail_any_write(this: Round) -> None:
    fail(this, Mode.FAIL_ONE_OF_ANY, this.dice.randrange(1, this.steps))


def fill_disk(this: Round) -> None:
    fail(this, Mode.FILL_DISK, this.dice.randrange(1, this.steps))


def upset_forge(this: Round) -> None:
    """The seeds from 0 to five times the number of requests try each fault on each request."""
    hub, answer = this.world.hub, this.world.hub.serve
    fault = ["dropped", "reply lost", "delayed", "late", "outage"][this.seed % 5]
    chosen, count = this.seed // 5 % this.requests + 1, 0
    late: list[Any] = []

    def serve(request: Any) -> Any:
        nonlocal count
        count += 1
        if late and request.method != "GET":  # it takes effect just as it is sent again
            answer(late.pop())
        if count == chosen:
            this.struck[fault] += 1
            this.world.output.append(f"---- {fault}: {request.method} {request.path}\n")
            late.extend([request] if fault == "late" else [])
            time.sleep(fault == "delayed")
        if (count == chosen and fault != "delayed") or (count > chosen and fault == "outage"):
            hub.fail(request.method, "", status=None, lost=fault == "reply lost")
        return answer(request)

    hub.serve = serve
    this.world.settle(this.world.start())
    hub.serve = answer


@dataclass
class Kind:
    disturb: Callable[[Round], None]
    issues: int
    counting: Mode


KINDS = {
    "kill": Kind(lambda this: strike(this, kill), 3, Mode.HOLD),
    "signal": Kind(lambda this: strike(this, interrupt), 3, Mode.HOLD),
    "write": Kind(fail_write, 1, Mode.FAIL_ONE),
    "any-write": Kind(fail_any_write, 1, Mode.FAIL_ONE_OF_ANY),
    "disk": Kind(fill_disk, 3, Mode.FILL_DISK),
    "forge": Kind(upset_forge, 1, Mode.HOLD),
}


class Soak:
    def __init__(self, folder: Path, kind: Kind, sandbox: str) -> None:
        self.folder, self.kind, self.sandbox = folder, kind, sandbox
        self.board = Board(folder)
        self.struck: Counter[str] = Counter()
        self.lingered = 0.0
        calm = World(folder / "calm", self.board, kind.issues, sandbox)
        self.board.arm(kind.counting, 0)
        try:
            self.expected = calm.finish()
            ready = self.expected["#1 status"] == "ready_for_merge"
            require(not self.expected["debris"], "it left temporary files")
            require(calm.project.evidence()["base"] == calm.hub.sha("later"), "it did not rebase")
            require(ready and self.expected["#1 judged what is pushed"], "issue 1 is not ready")
        except Broken as broken:
            sys.exit(f"{''.join(calm.output)}\nThe calm run failed: {broken}")
        finally:
            calm.close()
        self.steps, self.requests = self.board.fields.steps, len(calm.hub.requests)
        print(f"A calm run takes {self.steps} steps and {self.requests} requests.", flush=True)

    def play(self, seed: int) -> bool:
        folder = self.folder / str(seed)
        world = World(folder, self.board, self.kind.issues, self.sandbox)
        dice = random.Random(seed)
        try:
            self.kind.disturb(Round(world, seed, dice, self.steps, self.requests, self.struck))
            result = world.finish()
            odd = {k: (v, self.expected[k]) for k, v in result.items() if v != self.expected[k]}
            require(not odd, f"it differs from the calm run: {odd}")
        except (Broken, AssertionError, OSError, subprocess.TimeoutExpired) as broken:
            (folder / "output.txt").write_text("".join(world.output))
            print(f"Seed {seed}: {broken}; see {folder}/output.txt", flush=True)
            return False
        finally:
            world.close()
            self.lingered = max(self.lingered, world.lingered)
        shutil.rmtree(folder)
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--faults", type=int, default=25, help="go on until so many have struck")
    parser.add_argument("--seed", type=int, default=0, help="that of the first round")
    parser.add_argument("--stride", type=int, default=1, help="from one seed to the next")
    parser.add_argument("--sandbox", default="auto", help="faults cannot strike inside one")
    options = parser.parse_args()
    adopt_orphans()
    folder = Path(tempfile.mkdtemp(prefix="soak-")).resolve()
    soak = Soak(folder, KINDS[options.kind], options.sandbox)
    seed, failed = options.seed, 0
    while soak.struck.total() < options.faults and failed < options.faults:
        failed += not soak.play(seed)
        seed += options.stride
    print(f"{soak.struck.total()} faults {dict(soak.struck)}, {failed} rounds failed.")
    print(f"A process lingered for at most {soak.lingered:.1f} s. The next seed is {seed}.")
    if not failed:
        shutil.rmtree(folder)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

"""What the benchmarks share: a scratch home, a project to work on, and a stopwatch."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

WORK = Path(__file__).resolve().parent / "work"
PROGRAMS = ("git", "jq", "bwrap", "openssl")
ISSUE = "# Task\n\n## Acceptance Criteria\n\n- [ ] AC-1: It answers\n"
SUITE = """\
count=0
for test in tests/*_test.sh; do
    count=$((count + 1))
    . "./$test" || exit
    echo "ok $count - $test"
done
echo "1..$count"
"""


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    limit: float
    unit: str
    detail: str


@dataclass(frozen=True)
class Bench:
    program: str
    scratch: Path
    rounds: int


def isolate(home: Path) -> None:
    """Keeps the user's settings, plugins and static analysers out of the measurements."""
    tools = home / "bin"
    tools.mkdir(parents=True)
    for name in (*PROGRAMS, "sh", "sleep", "git-upload-pack", "git-receive-pack"):
        if found := shutil.which(name):
            (tools / name).symlink_to(found)
    write(home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=str(tools), LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1")
    os.environ["SEQUANT_MODEL_VARIABLES"] = "BENCH_*"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def git(repo: Path, *args: str, stdin: str = "") -> str:
    return subprocess.check_output(["git", *args], cwd=repo, input=stdin, text=True).strip()


def make_origin(folder: Path, files: int) -> Path:
    """A bare repository of a shell project, with about that many files of 3 KB."""
    start = folder / "start"
    for number in range(files):
        lines = (f"part_{number}_{line}() {{ echo {line}; }}\n" for line in range(100))
        write(start / f"lib/{number // 20}/part{number}.sh", "".join(lines))
    write(start / "tests/part_test.sh", ". ./lib/0/part0.sh\npart_0_0 >/dev/null\n")
    write(start / "run-tests.sh", SUITE)
    write(start / ".sequant/settings.json", '{"commands": {"test": ". ./run-tests.sh"}}\n')
    git(start, "init", "-qb", "main")
    git(start, "add", "--all")
    git(start, "commit", "-qm", "Start")
    git(folder, "clone", "-q", "--bare", "--no-local", "start", "origin.git")
    return folder / "origin.git"


def make_clone(origin: Path, folder: Path, issues: int) -> Path:
    """A checkout that Sequant has never run in, with local issues and an origin of its own."""
    shutil.copytree(origin, folder / "origin.git")
    git(folder, "clone", "-q", str(folder / "origin.git"), "project")
    # Git reads again every file that is as new as its index, as none is in a checkout in use.
    for name in git(folder / "project", "ls-files").splitlines():
        os.utime(folder / "project" / name, (time.time() - 60,) * 2)
    git(folder / "project", "update-index", "--refresh")
    for number in range(1, issues + 1):
        write(folder / f"project/.sequant/issues/{number}.md", ISSUE)
    return folder / "project"


def run_command(bench: Bench, issues: int, *flags: str) -> list[str]:
    numbers = map(str, range(1, issues + 1))
    return [bench.program, "run", "--agent", str(WORK / "agent"), *flags, *numbers]


def require_proven(project: Path, issues: int) -> None:
    """A run that skipped its work would be fast."""
    pushed = git(project, "ls-remote", "origin")
    for number in range(1, issues + 1):
        evidence = json.loads((project / f".sequant/evidence/{number}.json").read_text())
        proven = [row["status"] for row in evidence["criteria"]] == ["proven"]
        if not (
            proven and evidence["verdict"] == "READY_FOR_MERGE" and evidence["commit"] in pushed
        ):
            sys.exit(f"issue {number} was not proven and pushed: {evidence}")


def seconds(folder: Path, command: list[str], stdin: str = os.devnull, **env: str) -> float:
    """Wall-clock time. It spawns directly, since `subprocess` would add much to a short command."""
    os.chdir(folder)
    errors = Path.home() / "stderr"
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, str(errors), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
    ]
    environment = {**os.environ, **env}
    start = time.perf_counter()
    _, status = os.waitpid(
        os.posix_spawnp(command[0], command, environment, file_actions=streams), 0
    )
    elapsed = time.perf_counter() - start
    if status:
        sys.exit(f"{' '.join(command[:8])} failed:\n{errors.read_text()}")
    return elapsed


def medians(rounds: int, contenders: Iterable[Callable[[], float]]) -> list[float]:
    """They take turns, so that a change in the machine's load falls on all alike."""
    contenders = list(contenders)
    times = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def ratio(work: str, ours: float, theirs: float, limit: float) -> Figure:
    scale, unit = (1, "s") if theirs > 5 else (1000, "ms")
    digits = 1 if theirs * scale < 50 else 0
    detail = f"{ours * scale:.{digits}f} {unit} against {theirs * scale:.{digits}f} {unit}"
    return Figure(work, ours / theirs, limit, "x", detail)

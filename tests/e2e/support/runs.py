"""Reading a run from outside, and scripting the agent's failures and pauses."""

import contextlib
import json
import os
import shlex
import signal
from pathlib import Path

from .project import wait_for

WRONG = {
    "lib/feature1.sh": "feature1() {\n    echo wrong\n}\n",
    "tests/feature1_test.sh": '. ./lib/feature1.sh\n[ "$(feature1)" = 1 ]\n',
}
RIGHT = {"lib/feature1.sh": "feature1() {\n    echo 1\n}\n"}


def events(done, name):
    """The events of one kind, from a run with --json."""
    parsed = [json.loads(line) for line in done.stdout.splitlines()]
    return [event for event in parsed if event["event"] == name]


def ends(done):
    return {event["issue"]: event for event in events(done, "issue_end")}


def asked(project, issue=None):
    """The phases that called the agent, in order."""
    return [call["phase"] for call in project.calls() if issue in (None, call["issue"])]


def reporting(**result):
    """A shell command by which the command agent reports its usage or a failure."""
    return f'echo {shlex.quote(json.dumps(result))} > "$SEQUANT_RESULT_FILE"'


def failing(kind, **more):
    """A turn that fails with this class."""
    failure = {"class": kind, "message": f"scripted {kind}", **more}
    return {"shell": reporting(failure=failure), "exit": 1}


class Gate:
    """Holds an agent's turn until the test opens it."""

    def __init__(self, project, name="gate"):
        self.reached = project.home / f"agent/{name}.reached"
        self.opened = project.home / f"agent/{name}.open"
        self.shell = f"touch {self.reached}; until [ -e {self.opened} ]; do sleep 0.05; done"

    def wait(self):
        wait_for(self.reached.exists, "the agent to start", 120)

    def open(self):
        self.opened.touch()


def kill_at(project, gate, *args):
    """Runs until the gate, and there kills Sequant and its git at once, as a power cut would."""
    run = project.start("run", 1, "--agent", project.agent, *args)
    gate.wait()
    os.killpg(run.pid, signal.SIGKILL)
    run.communicate(timeout=60)
    gate.open()


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def guests(project):
    """The live processes that work in one of the project's worktrees. In the sandbox a process
    knows itself by another number, so a test cannot ask it for its own."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (entry / "cwd").readlink().is_relative_to(project.scratch / "worktrees"):
                found.append(int(entry.name))
    return found


def record_branch(project, issue, branch, **more):
    """Makes a branch the issue's, as the TypeScript tool's state file does."""
    path = project.path / ".sequant/state.json"
    state = json.loads(path.read_text()) if path.exists() else {"version": 1, "issues": {}}
    entry = {"number": issue, "title": "", "status": "in_progress", "phases": {}, "branch": branch}
    state["issues"][str(issue)] = entry | more
    path.write_text(json.dumps(state))

"""A scratch repository with a bare origin, a scratch home and a scripted agent."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

from .tools import ROOT, SEQUANT, TOOLS, clean_env

# The default project is in shell, because its suite then takes milliseconds.
RUNNER = """\
count=0 status=0
for test in tests/*_test.sh; do
    count=$((count + 1))
    if sh "$test"; then echo "ok $count - $test"; else echo "not ok $count - $test"; status=1; fi
done
echo "1..$count"
exit $status
"""
SHELL_PROJECT = {
    "README.md": "# Greeter\n",
    "run-tests.sh": RUNNER,
    "lib/greet.sh": 'greet() {\n    echo "hello $1"\n}\n',
    "tests/greet_test.sh": '. ./lib/greet.sh\n[ "$(greet you)" = "hello you" ]\n',
    ".sequant/settings.json": '{"commands": {"test": "sh run-tests.sh"}}\n',
}


def wait_for(condition, what="the condition", seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


class Project:
    def __init__(self, scratch, files=None):
        self.scratch = Path(scratch)
        self.path = self.scratch / "app"
        self.origin = self.scratch / "origin.git"
        self.home = self.scratch / "home"
        self.agent = self.home / "agent/agent"
        self.program = SEQUANT
        self.env = clean_env(self.home) | {"TMPDIR": str(self.scratch / "tmp")}
        # Scripted agents leave notes around the project. The checkout stays out of their reach.
        self.env["SEQUANT_SANDBOX_WRITABLE"] = f"{self.scratch},{TOOLS}"
        self.env["SEQUANT_SANDBOX_READABLE"] = f"{ROOT / 'tests'},{sys.prefix},{sys.base_prefix}"
        (self.scratch / "tmp").mkdir(parents=True)
        identity = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
        script = [sys.executable, "-S", Path(__file__).with_name("agent.py"), self.agent.parent]
        launcher = f"#!/bin/sh\nexec {shlex.join(map(str, script))}\n"
        write_files(self.home, {".gitconfig": identity, "agent/agent": launcher})
        self.agent.chmod(0o755)
        self.script()
        self.git("init", "-q", "--bare", self.origin, cwd=self.scratch)
        self.git("init", "-q", self.path, cwd=self.scratch)
        self.git("remote", "add", "origin", self.origin)
        self.commit(SHELL_PROJECT if files is None else files, "Start")

    def execute(self, argv, cwd=None, env=None, code=0, stdin="", timeout=300):
        """Runs a program; asserts its exit code unless `code` is None."""
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=cwd or self.path,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
        done.output = done.stdout + done.stderr
        assert code is None or done.returncode == code, f"exit {done.returncode}\n{done.output}"
        return done

    def git(self, *args, **options):
        return self.execute(["git", *args], **options).stdout.strip()

    def write(self, files):
        write_files(self.path, files)

    def commit(self, files, message="Change"):
        """Commits these files to the checkout's branch, and pushes it."""
        self.write(files)
        self.git("add", "--force", "--", *files)
        self.git("commit", "-qm", message)
        self.git("push", "-qu", "origin", "HEAD")

    def settings(self, **sections):
        """Adds keys to sections of the settings file, such as run={"timeout": 5}."""
        path = self.path / ".sequant/settings.json"
        settings = json.loads(path.read_text()) if path.exists() else {}
        for name, keys in sections.items():
            settings.setdefault(name, {}).update(keys)
        self.write({".sequant/settings.json": json.dumps(settings)})

    def fake_npm(self, script):
        """Gives a set-up that Sequant detects, and so knows to be a download, this effect."""
        write_files(self.scratch, {"fakes/npm": f"#!/bin/sh\n{script}\n"})
        (self.scratch / "fakes/npm").chmod(0o755)
        self.env["PATH"] = f"{self.scratch / 'fakes'}:{self.env['PATH']}"

    def add_issue(self, number=1, title=None, body=None, labels="", extra=""):
        """Files a local issue. The scripted agent solves the default one honestly."""
        if body is None:
            body = f"## Acceptance Criteria\n\n- [ ] AC-1: feature{number} prints {number}\n"
        labels = f"Labels: {labels}\n" if labels else ""
        text = f"# {title or f'Add feature {number}'}\n{labels}\n{extra}\n\n{body}"
        self.write({f".sequant/issues/{number}.md": text})

    def script(self, by_key=None, **by_phase):
        """Scripts the agent: each value is a turn or a list of them (see agent.py)."""
        turns = (by_key or {}) | by_phase
        script = {key: turn if isinstance(turn, list) else [turn] for key, turn in turns.items()}
        self.agent.with_name("script.json").write_text(json.dumps(script))

    def calls(self, phase=None):
        """What the scripted agent was asked: phase, issue, prompt, cwd, pid and env."""
        log = self.agent.with_name("calls.jsonl")
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [call for call in map(json.loads, lines) if phase in (None, call["phase"])]

    def sequant(self, *args, **options):
        return self.execute([self.program, *args], **options)

    def run(self, *args, **options):
        """`sequant run` with the scripted agent."""
        return self.sequant("run", "--agent", self.agent, *args, **options)

    def start(self, *args, env=None, **options):
        """Starts sequant in a session of its own, with its output in a pipe."""
        return subprocess.Popen(
            [str(word) for word in (self.program, *args)],
            env=self.env | (env or {}),
            text=True,
            start_new_session=True,
            **{
                "cwd": self.path,
                "stdin": subprocess.DEVNULL,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.STDOUT,
                **options,
            },
        )

    def stored(self, name):
        return json.loads((self.path / ".sequant" / name).read_text())

    def evidence(self, number=1):
        return self.stored(f"evidence/{number}.json")

    def state(self, number=1):
        return self.stored("state.json")["issues"][str(number)]

    def logs(self):
        paths = sorted((self.path / ".sequant/logs").glob("run-*.json"))
        return sorted((json.loads(p.read_text()) for p in paths), key=lambda log: log["startTime"])

    def pull(self, number=1):
        return (self.path / f".sequant/pulls/{number}.md").read_text()

    def worktree(self, number=1):
        return Path(self.state(number)["worktree"])

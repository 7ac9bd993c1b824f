"""A project on a fake GitHub, what must hold of it after any fault, and what a run made of it.

Issue 3 builds on issue 1, and the base moves at the first push, so every branch is rebased.
"""

import contextlib
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from faults import Board, about, descendants, reap_orphans, send

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
projects: Any = importlib.import_module("support.project")
github: Any = importlib.import_module("support.github")

LINGER_SECONDS = 5
HANG_SECONDS = 300
MOVED_BASE = {"README.md": "# Greeter\n\nIt greets.\n", "docs/use.md": "Call greet.\n"}
DRAFT = "A person's draft.\n"


class Broken(Exception):
    """A promise that did not hold."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Broken(what)


class World:
    def __init__(self, folder: Path, board: Board, issues: int, sandbox: str) -> None:
        self.board, self.issues = board, range(1, issues + 1)
        self.project = project = projects.Project(
            folder, projects.SHELL_PROJECT | {"notes/README.md": "Notes.\n"}
        )
        project.env["SEQUANT_SANDBOX"] = sandbox
        shutil.copy(Path(__file__).with_name("agent"), project.agent)
        self.hub = github.GitHub(project).connect()
        for number in self.issues:
            self.hub.add_issue(number)["body"] += "\nDepends on: #1\n" * (number == 3)
        self.prepare_origin()
        project.write({"draft.txt": DRAFT})
        self.notes: dict[str, set[str]] = {}  # by branch: the files that were ever seen
        self.commits: dict[str, set[str]] = {}  # and the subjects of the commits
        self.output: list[str] = []
        self.lingered = 0.0

    def prepare_origin(self) -> None:
        project = self.project
        project.git("checkout", "-qb", "later")
        project.commit(MOVED_BASE, "Move the base")
        project.git("checkout", "-q", "main")
        hook = project.origin / "hooks/post-receive"
        hook.write_text("#!/bin/sh\ngit update-ref refs/heads/main refs/heads/later\n")
        hook.chmod(0o755)
        for half in "receive", "upload":  # a server shares neither our disk nor our signals
            command = f"env -u LD_PRELOAD setsid -w git {half}-pack"
            project.git("config", f"remote.origin.{half}pack", command)

    def close(self) -> None:
        self.hub.__exit__()
        send(descendants(os.getpid()), 9)
        reap_orphans()

    def git(self, *args: object, cwd: Path | None = None) -> str:
        return str(self.project.git(*args, cwd=cwd))

    def start(self) -> "subprocess.Popen[str]":
        run: subprocess.Popen[str] = self.project.start(
            "run", *self.issues, "--agent", self.project.agent, env=self.board.env, errors="replace"
        )
        self.output.append("\n---- sequant run\n")
        threading.Thread(target=self.output.extend, args=[run.stdout], daemon=True).start()
        return run

    def await_end_of(self, pids: list[int] | None = None) -> None:
        """Of those processes, or of all."""
        since = time.monotonic()
        while left := [pid for pid in descendants(os.getpid()) if pids is None or pid in pids]:
            waited = time.monotonic() - since
            self.lingered = max(self.lingered, waited)
            require(waited < LINGER_SECONDS, f"left: {[about(pid, 'cmdline') for pid in left]}")
            time.sleep(0.03)

    def settle(self, run: "subprocess.Popen[str]") -> int:
        """Waits for the run, and checks what must hold however it ended."""
        code = run.wait(HANG_SECONDS)
        self.await_end_of()
        require(not self.board.fields.stray_signals, "a signal went to pid 0, 1 or a foreign group")
        require("crashed with" not in "".join(self.output), "Sequant crashed")
        for path in (self.project.path / ".sequant").rglob("*.json"):
            try:
                json.loads(path.read_text())
            except ValueError as error:
                raise Broken(f"{path} is unreadable") from error
        self.observe()
        return code

    def worktrees(self) -> list[Path]:
        return sorted((self.project.scratch / "worktrees/feature").glob("*"))

    def observe(self) -> None:
        """Remembers the work that exists now. A sandboxed agent has its own repository."""
        git = self.project.path / ".git"
        for worktree in self.worktrees():
            name = worktree.name
            notes = self.notes.setdefault(name, set())
            notes.update(path.name for path in worktree.glob("notes/*.txt"))
            tips = []
            private = git / f"sequant-private/{name}/git"
            folders = [git, private] if private.with_name("start").exists() else [git]
            for folder in folders:
                with contextlib.suppress(FileNotFoundError):
                    ref = folder / "refs/heads/feature" / name
                    tips += re.findall("[0-9a-f]{40}", ref.read_text())
            borrowed = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": str(folders[-1] / "objects")}
            log = self.project.git("log", "--format=%s", "--grep=^Note", *tips, env=borrowed)
            self.commits.setdefault(name, set()).update(log.splitlines())

    def check_nothing_is_lost(self) -> None:
        require(all(self.notes.values()) and all(self.commits.values()), "no work was seen")
        for name, notes in self.notes.items():
            pushed = self.git("ls-tree", "--name-only", f"origin/feature/{name}:notes").split()
            require(notes <= set(pushed), f"{name} lost the files {notes - set(pushed)}")
        for name, subjects in self.commits.items():
            log = self.git("log", "--format=%s", f"origin/feature/{name}").splitlines()
            require(subjects <= set(log), f"{name} lost the commits {subjects - set(log)}")
        require((self.project.path / "draft.txt").read_text() == DRAFT, "the checkout changed")

    def result_of(self, number: int) -> dict[str, object]:
        project, state = self.project, self.project.state(number)
        branch, evidence, worktree = state["branch"], project.evidence(number), state["worktree"]
        tips = {self.hub.sha(branch), self.git("rev-parse", "HEAD", cwd=worktree)}
        files = self.git("diff-tree", "-r", evidence["base"], branch).splitlines()
        pulls = [pull for pull in self.hub.pulls.values() if pull["head"] == branch]
        return {
            "status": state["status"],
            "verdict": evidence["verdict"],
            "criteria": [row["status"] for row in evidence["criteria"]],
            "judged what is pushed": tips == {evidence["commit"]},
            "change": [line for line in files if "\tnotes/" not in line],
            "merges": self.git("rev-list", "--merges", branch),
            "worktree": self.git("status", "--porcelain", "--branch", cwd=worktree),
            "pulls": [
                (pull["title"], pull["base"], len(pull["comments"]))
                + (evidence["commit"][:7] in pull["body"], evidence["verdict"] in pull["body"])
                for pull in pulls
            ],
            "comments": sorted(body.splitlines()[0] for body in self.hub.comments(number)),
        }

    def debris(self) -> list[str]:
        store = self.project.path / ".sequant"
        found = [*store.rglob("*.tmp"), *store.glob("work/*.tally"), *store.glob("locks/*.lock")]
        found += (self.project.scratch / "tmp").glob("sequant-*")
        return [path.name for path in found]

    def finish(self) -> dict[str, object]:
        """Runs the same command with no fault, and returns all that must not depend on faults."""
        self.board.disarm()
        require(self.settle(self.start()) == 0, "the same command failed")
        self.check_nothing_is_lost()
        self.git("fsck", "--no-dangling", "--connectivity-only")
        return {
            "checkout": self.git("status", "--porcelain", "--branch", "--no-ahead-behind"),
            "worktrees": len(self.git("worktree", "list").splitlines()),
            "debris": self.debris(),
        } | {f"#{n} {key}": value for n in self.issues for key, value in self.result_of(n).items()}

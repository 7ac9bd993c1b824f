"""Executables that take the place of an agent's program, and the events of a run."""

import json
import shlex
import sys
from pathlib import Path

from .project import write_files

STREAMS = Path(__file__).resolve().parents[1] / "data/streams"


class StandIn:
    """Records how it was called and the files that it was given, then runs `script` (shell)."""

    def __init__(self, project, agent, script):
        self.folder = project.home / "stand-in"
        self.path = self.folder / agent
        record = 'cat > "$here/stdin"\n' if agent != "acp" else ""
        record += (
            'printf "%s\\0" "$@" > "$here/argv"\nenv -0 > "$here/env"\n'
            'for word; do case $word in /*) [ ! -f "$word" ] || cp "$word" "$here";; esac; done\n'
        )
        text = f"#!/bin/sh\nhere={shlex.quote(str(self.folder))}\n{record}{script}\n"
        write_files(self.folder, {agent: text})
        self.path.chmod(0o755)
        if agent == "acp":
            project.settings(run={"acp": {"command": [str(self.path)]}})
        else:
            project.env[f"SEQUANT_{agent.upper()}_PROGRAM"] = str(self.path)

    def file(self, name):
        return (self.folder / name).read_text()

    def argv(self):
        return self.file("argv").split("\0")[:-1]

    def after(self, flag):
        argv = self.argv()
        return argv[argv.index(flag) + 1]

    def env(self):
        return dict(pair.split("=", 1) for pair in self.file("env").split("\0")[:-1])


def printing(*events):
    """A script that prints these JSON events."""
    return "printf '%s\\n' " + " ".join(shlex.quote(json.dumps(event)) for event in events)


def acp_peer(project, conversation):
    """An ACP agent that plays the agent's half of a conversation (see acp_peer.py)."""
    peer = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("acp_peer.py"))])
    stand_in = StandIn(project, "acp", f'exec {peer} "$here/conversation" "$here/heard"')
    lines = "".join(json.dumps(entry) + "\n" for entry in conversation)
    write_files(stand_in.folder, {"conversation": lines})
    return stand_in


class Events:
    """What `sequant run --json` printed."""

    def __init__(self, done):
        self.output = done.output
        self.all = [json.loads(line) for line in done.stdout.split("\n") if line]

    def named(self, name, **fields):
        wanted = fields | {"event": name}
        return [e for e in self.all if all(e.get(key) == wanted[key] for key in wanted)]

    def last(self, name, **fields):
        found = self.named(name, **fields)
        assert found, f"no {name} event with {fields}\n{self.output}"
        return found[-1]


def run_events(project, agent, *args, code=0):
    """Runs issue 1 with that agent, once."""
    argv = ["run", "1", "--json", "--no-retry", "--agent", agent, *args]
    return Events(project.sequant(*argv, code=code, timeout=900))

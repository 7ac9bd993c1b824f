"""Agents, checks and servers that print without end cost bounded memory and disk."""

import json
import re
import shlex

import pytest
from support.agent import honest_answer, honest_files
from support.capped import SANITIZED, cap
from support.stand_in import StandIn, printing
from support.tools import ROOT

pytestmark = pytest.mark.long

MIB = 1 << 20
SIZE = 1_000_000_000 // (10 if SANITIZED else 1)
FLOODS = {
    "lines": f"yes {'x' * 4000} | head -c {SIZE}",
    "no newline": f"head -c {SIZE} /dev/zero",
}


def kept(row):
    """The bytes of its start that docs/reference/limits.md promises."""
    page = (ROOT / "docs/reference/limits.md").read_text()
    number, unit = re.search(rf"\| {row} \| (\d+) ([KM])iB", page).groups()
    return int(number) << (20 if unit == "M" else 10)


def sizes(project, pattern="*"):
    return [p.stat().st_size for p in (project.path / ".sequant").rglob(pattern) if p.is_file()]


@pytest.mark.parametrize("kind", FLOODS)
def test_an_agent(project, kind):
    result = {"type": "result", "result": "Done.", "structured_output": honest_answer("spec", 1)}
    StandIn(project, "claude", f"{FLOODS[kind]}; echo; {printing(result)}")
    done = cap(project, 256, 60).sequant("run", 1, "--agent", "claude", "--phases", "spec")
    assert ("a line of more than 16 MiB" in done.output) == (kind == "no newline")
    (transcript,) = sizes(project, "*-spec.log")
    assert 0 < transcript - kept("An agent's transcript") < 2 * MIB
    assert sum(sizes(project)) < transcript + MIB


LONG = "x" * 200_000
EVENTS = {
    "claude": {"type": "assistant", "error": LONG},
    "codex": f"Command blocked by {LONG}",
    "opencode": {"type": "error", "error": {"data": {"message": LONG, "statusCode": 500}}},
}


@pytest.mark.parametrize("agent", EVENTS)
def test_events_leave_nothing_behind(project, agent):
    """Together they are larger than the cap."""
    event = EVENTS[agent]
    line = project.scratch / "line"
    line.write_text((event if isinstance(event, str) else json.dumps(event)) + "\n")
    to = ">&2" if isinstance(event, str) else ""
    StandIn(project, agent, f"cat {' '.join([shlex.quote(str(line))] * 1000)} {to}")
    done = cap(project, 160, 60).sequant("run", 1, "--agent", agent, "--no-retry", code=1)
    assert "out of memory" not in done.output and "its worker" not in done.output


@pytest.mark.parametrize("kind", FLOODS)
def test_a_check(project, kind):
    once = project.scratch / "once"
    flood = f"[ -e {once} ] || {{ touch {once}; {FLOODS[kind]}; }}; echo; echo its end; false"
    project.script(exec={"answer": {"checks": [{"criterion": "AC-1", "command": flood}]}})
    cap(project, 512, 60).run(1, "--phases", "exec,verify", "--no-pr", code=1)
    assert once.exists() and sum(sizes(project)) < MIB
    for finding in project.evidence()["findings"]:
        text = finding.get("output", "").replace("\ufffd", "?")
        assert len(text) < 2 * kept("A check's output, in the evidence") + 100


def test_a_git_hook(project):
    flood = "echo its start; head -c 300000000 /dev/zero | tr '\\0' x; echo its end; false"
    project.write({".git/hooks/pre-commit": f"#!/bin/sh\n{flood}\n"})
    (project.path / ".git/hooks/pre-commit").chmod(0o755)
    output = cap(project, 256, 60).run(1, "--phases", "exec", "--no-retry", code=1).output
    assert "its start" in output and "its end" in output


def test_a_dev_server(project):
    project.add_issue(1, labels="ui")
    project.settings(commands={"dev": f"{FLOODS['no newline']}; echo; echo no PORT for me"})
    project.script(exec={"files": honest_files(1)})
    cap(project, 512, 60).run(1, "--phases", "exec,test", "--no-pr", code=None)
    (log,) = (project.path / ".sequant").rglob("dev-server.log")
    assert 0 < log.stat().st_size - kept("The dev server's log") < MIB
    assert log.read_bytes().endswith(b"\nno PORT for me\n")
    assert "no PORT for me" in json.dumps(project.evidence()["findings"])

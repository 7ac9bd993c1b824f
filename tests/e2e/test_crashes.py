"""Plugins that crash or hang, faults at seeded points, and signals that must never be sent."""

import fcntl
import json
import os
import re
import socket
import sys
from datetime import UTC, datetime

import pytest
from support.project import wait_for
from support.runs import alive, asked, ends
from support.tools import ROOT, need

sys.path.append(str(ROOT / "tests/soak"))
from faults import Board  # noqa: E402

pytestmark = pytest.mark.long

PLUGIN = r"""
#include <sequant/agent.h>
#include <sequant/command.h>
#include <sequant/forge.h>
#include <sequant/phase.h>
#include <sequant/renderer.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int fault(void) { %(fault)s; return 0; }
static int fine(void) { return 0; }
static void on_start(void *self, const char *phase) { if (!strcmp(phase, "qa")) fault(); }
static const sq_subscription rows[] = {{"phase_start", "phase:s", SQ_HANDLER(on_start)}, {0}};
static sq_%(kind)s plugin = {
    .head = {SQ_HEAD(sq_%(kind)s, SQ_KIND_%(KIND)s), .name = "bad", .summary = "Bad."}, %(slots)s};
const sq_plugin *sq_plugin_entry(void) { return &plugin.head; }
"""
FORGE_SLOTS = ["issue_get", "pull_find", "pull_create", "pull_update"]
KINDS = {
    "agent": (".locate = F(fine), .start = F(fault), .line = F(fine), .finish = F(fine)", []),
    "phase": (
        ".role = SQ_ROLE_CHECKS, .traits = SQ_PHASE_DEFAULT, .order = 450, .run = F(fault)",
        ["--phases", "spec,exec,bad"],
    ),
    "renderer": (".head.subscriptions = rows", ["--renderer", "bad"]),
    "forge": (", ".join(f".{slot} = F(fault)" for slot in FORGE_SLOTS), ["--forge", "bad"]),
    "command": (".run = F(fault)", []),
}


def install(project, kind, fault):
    """Returns the plugin's file, and the arguments that reach its fault."""
    need("cc")
    slots, flags = KINDS[kind]
    path = project.home / f".local/share/sequant/{kind}s/bad.so"
    path.parent.mkdir(parents=True)
    source = PLUGIN % {"kind": kind, "KIND": kind.upper(), "slots": slots, "fault": fault}
    compiler = ["cc", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", "-DF(f)=(void *)f"]
    project.execute([*compiler, "-o", path, "-xc", "-"], stdin=source)
    agent = "bad" if kind == "agent" else project.agent
    return path, ["bad"] if kind == "command" else ["run", 1, "--agent", agent, *flags]


@pytest.mark.parametrize("kind", KINDS)
def test_a_plugin_that_crashes_is_named_and_costs_no_work(project, kind):
    path, args = install(project, kind, "raise(SIGSEGV)")
    sanitizers = {
        name: project.env.get(name, "") + ":handle_segv=0"
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS")
    }
    done = project.sequant(*args, env=sanitizers, code=None)
    assert done.returncode != 0 and f"crashed with SIGSEGV in the plugin {path}" in done.stderr
    path.unlink()
    project.run(1, "--resume")
    assert project.state()["status"] == "ready_for_merge"
    assert asked(project).count("exec") == 1


def hang(project):
    note = project.scratch / "worker.pid"
    tell = f'FILE *f = fopen("{note}", "w"); fprintf(f, "%d", getpid()); fclose(f)'
    return note, install(project, "phase", f"{tell}; for (;;) pause()")[1]


def test_a_phase_that_never_calls_the_host_is_ended_after_its_timeout(project):
    note, args = hang(project)
    project.run(1, "--phases", "spec,exec")
    verify = project.start("verify", 1, env={"PHASE_TIMEOUT": "1"})
    wait_for(lambda: note.exists() and note.read_text(), "the phase to start")
    end = ends(project.sequant(*args, "--resume", "--timeout", 1, "--json", code=1))[1]
    assert "suspect its plugin" in verify.communicate(timeout=60)[0] and verify.returncode == 1
    assert end["class"] == "timeout" and "bad: its worker was ended" in end["error"]
    assert not alive(int(note.read_text()))


def test_a_phase_that_never_calls_the_host_ends_with_its_supervisor(project):
    note, args = hang(project)
    run = project.start(*args)
    worker = int(wait_for(lambda: note.exists() and note.read_text(), "the phase to start"))
    run.kill()
    wait_for(lambda: not alive(worker), "the worker to end")
    run.communicate()


def test_no_number_in_a_lock_file_makes_a_stray_signal(project):
    """The preloaded library would count such a signal, and not deliver it."""
    need("cc")
    board = Board(project.scratch)
    bystander = project.start("hook", "pre-tool", stdin=-1)
    host, now = socket.gethostname(), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
    numbers = [0, 1, -1, -bystander.pid, 2**32, 2**32 + 1, 2**32 - 1, 2**64, "0", 0.5, None]
    cases = [(pid, now) for pid in numbers] + [(bystander.pid, "2999-01-01T00:00:00.000Z")]
    project.run(1, "--phases", "spec", env=board.env)
    assert board.fields.steps
    for pid, since in cases:
        lock = {"pid": pid, "hostname": host, "startedAt": since, "command": "x"}
        project.write({".sequant/locks/1.lock": json.dumps(lock)})
        project.run(1, "--force", "--signal-other", "--phases", "spec", env=board.env)
        with (project.path / ".sequant/work/1/worker.lock").open("w") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            print(pid, host, since, file=held, flush=True)
            project.sequant("abort", 1, env=board.env, code=1)
    assert not board.fields.stray_signals and bystander.poll() is None
    bystander.communicate("")


@pytest.mark.parametrize(
    "arguments",
    [
        "kill --faults 25",
        "signal --faults 5",
        "write --faults 6 --stride 47",
        "any-write --faults 3 --sandbox off",
        "disk --faults 2 --sandbox off",
        "forge --faults 5 --seed 28 --stride 13",
    ],
)
def test_soak(project, arguments):
    need("cc", "setsid")
    soak = [sys.executable, ROOT / "tests/soak/soak.py", *arguments.split()]
    env = os.environ | {"TMPDIR": str(project.scratch)}
    output = project.execute(soak, env=env, timeout=1200).output
    struck = int(re.search(r"^(\d+) faults .* 0 rounds failed", output, re.MULTILINE)[1])
    assert struck >= int(arguments.split()[2])

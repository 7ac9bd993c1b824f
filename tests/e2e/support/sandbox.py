"""Running a project in the sandbox with no more than its own rules allow."""

import functools
import shutil
import subprocess
from pathlib import Path

from .project import write_files
from .tools import lacking, need


@functools.cache
def obstacle(user=None):
    probe = ["bwrap", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return subprocess.run(probe, capture_output=True, text=True, user=user).stderr


def is_available():
    return bool(shutil.which("bwrap")) and not obstacle()


def confine(project):
    need("bwrap")
    if obstacle():
        lacking(obstacle())
    project.env |= {"SEQUANT_SANDBOX": "require"}
    project.env["SEQUANT_SANDBOX_WRITABLE"] = str(project.agent.parent)
    return project


def break_bubblewrap(project, condition="true", instead='echo "bwrap: no namespaces" >&2; exit 1'):
    """As on a machine that allows no user namespaces, where Landlock is next."""
    script = f'#!/bin/sh\nif {condition}; then {instead}; fi\nexec {shutil.which("bwrap")} "$@"\n'
    write_files(project.home, {"bin/bwrap": script})
    (project.home / "bin/bwrap").chmod(0o755)
    project.env["PATH"] = f"{project.home}/bin:{project.env['PATH']}"


def age_landlock(project, version):
    """Ubuntu 24.04 has version 4, and a kernel with no Landlock -1."""
    need("cc")
    source, library = Path(__file__).with_name("old-landlock.c"), project.scratch / "landlock.so"
    flags = ["-shared", "-fPIC", "-D_GNU_SOURCE", f"-DVERSION={version}"]
    project.execute(["cc", *flags, "-o", library, source])
    options = f"{project.env.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0"
    project.env |= {"LD_PRELOAD": str(library), "ASAN_OPTIONS": options}


def trying(attempts, log):
    """A script that writes to `log` the name of each attempt that succeeds, and then "tried"."""
    lines = [f"({how}) >/dev/null 2>&1 && echo {name} >>{log}" for name, how in attempts.items()]
    return "\n".join([*lines, f"echo tried >>{log}"])

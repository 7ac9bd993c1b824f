"""Runs the program under setrlimit's caps on memory and CPU time, which its children inherit."""

import os
import shlex

from .tools import SEQUANT

SANITIZED = bool(os.environ.get("SEQUANT_SANITIZED"))


def cap(project, mebibytes=768, cpu_seconds=20):
    """From now on every process of Sequant has these caps. Past either, it dies."""
    # AddressSanitizer reserves terabytes of address space, and is several times slower.
    memory = "" if SANITIZED else f"ulimit -v {mebibytes << 10}"
    seconds = cpu_seconds * (6 if SANITIZED else 1)
    project.program = project.scratch / "capped"
    project.program.write_text(
        f'#!/bin/sh\nset -e\nulimit -t {seconds}\n{memory}\nexec {shlex.quote(str(SEQUANT))} "$@"\n'
    )
    project.program.chmod(0o755)
    return project

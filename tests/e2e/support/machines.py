"""A project on a machine like a user's: default settings, a chosen mechanism, an ordinary user, and
agents where their installers put them."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager

from . import tools
from .project import Project, write_files
from .real_agents import program
from .sandbox import break_bubblewrap, obstacle

NOBODY = 65534
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


def with_defaults(project, mechanism="bubblewrap"):
    """Takes away all that the tests' own settings open."""
    del project.env["SEQUANT_SANDBOX_WRITABLE"], project.env["SEQUANT_SANDBOX_READABLE"]
    tools.need("bwrap")
    if mechanism == "landlock":
        break_bubblewrap(project)
    elif obstacle():
        tools.lacking(obstacle())
    return project


def system_python():
    return shutil.which("python3", path=SYSTEM_PATH) or tools.lacking("the system has no python3")


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def copy_tree(source, target):
    shutil.copytree(source, target, symlinks=True, copy_function=link_or_copy)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))
    return path


def install_with_npm(home, name):
    modules = program(name).parents[1]
    copy_tree(modules, home / ".npm-global/lib/node_modules")
    inside = program(name).resolve().relative_to(modules)
    return link(home / ".npm-global/bin" / name, home / ".npm-global/lib/node_modules" / inside)


def install_binary(name, path):
    path.parent.mkdir(parents=True)
    link_or_copy(program(name).resolve(), path)
    return path


def install_with_pipx(home):
    """On the system's Python, since an ordinary user may be unable to read that of the tests."""
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    python = shutil.which(version, path=SYSTEM_PATH) or sys.executable
    venv = home / ".local/share/pipx/venvs/aider-chat"
    subprocess.run([python, "-m", "venv", "--without-pip", venv], check=True)
    shutil.rmtree(venv / "lib")
    copy_tree(program("aider").parents[1] / "lib", venv / "lib")
    script = f"#!{venv}/bin/python\nimport sys\nfrom aider.main import main\nsys.exit(main())\n"
    write_files(venv, {"bin/aider": script})
    (venv / "bin/aider").chmod(0o755)
    return link(home / ".local/bin/aider", venv / "bin/aider")


def install(home, name):
    """Puts the agent into that home in one of the usual ways, and returns its program."""
    if name == "claude":
        binary = install_binary(name, home / ".local/share/claude/versions/2.1")
        return link(home / ".local/bin/claude", binary)
    if name == "opencode":
        return install_binary(name, home / ".opencode/bin/opencode")
    if name == "aider":
        return install_with_pipx(home)
    return install_with_npm(home, "opencode" if name == "acp" else name)


@contextmanager
def open_project():
    """The default project, in a folder that any user can reach."""
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        project = Project(scratch)
        project.add_issue(1)
        yield project


@contextmanager
def ordinary_user(project):
    """Within this, `project.sequant` is a copy of the build that an ordinary user runs."""
    if os.getuid() != 0:
        yield
        return
    tools.need("setpriv")
    build, before = project.scratch / "build", project.program
    shutil.copytree(tools.BUILD / "uninstalled-plugins", build / "uninstalled-plugins")
    shutil.copy(project.program, build)
    drop = f"setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"
    write_files(build, {"as-user": f'#!/bin/sh\nexec {drop} {build}/sequant "$@"\n'})
    project.program = build / "as-user"
    project.program.chmod(0o755)
    # A file with several links is also the tools folder's.
    own = ["find", project.scratch, "(", "-type", "d", "-o", "-links", "1", ")", "-exec", "chown"]
    project.execute([*own, "-h", f"{NOBODY}:{NOBODY}", "{}", "+"])
    try:
        yield
    finally:
        project.program = before
        project.execute([*own, "-h", "0:0", "{}", "+"])

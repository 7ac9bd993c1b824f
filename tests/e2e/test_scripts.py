"""The scripts behind ./bootstrap and CI can fail, and say why."""

import shutil
import subprocess
import sys

import pytest
from support.project import write_files
from support.tools import ROOT


def run(*argv, **options):
    return subprocess.run(argv, capture_output=True, text=True, check=False, **options)


def machine(folder, **programs):
    """A PATH with the basic utilities and these shell scripts, and so no compiler."""
    for name in ["dirname", "tr", "sort", "sed", "uname", "env"]:
        (folder / name).symlink_to(shutil.which(name))
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


@pytest.mark.parametrize(
    ("programs", "advice"),
    [
        ({"dnf": "exit 9", "id": "echo 1000"}, ["As root", "dnf install", "json-c-devel"]),
        ({"dnf": "exit 9", "id": "echo 0"}, ["dnf could not install", "json-c-devel"]),
        ({"brew": "exit 9", "id": "echo 0"}, ["refuses root", "brew install", " json-c "]),
        ({"brew": "exit 9", "id": "echo 501"}, ["brew could not install", " json-c "]),
        ({"apt-get": "exit 9", "id": "echo 1000"}, ["As root", "apt-get install", "libjson-c-dev"]),
        ({}, ["with their headers", " json-c ", "autoreconf"]),
    ],
)
def test_bootstrap_names_the_packages_that_it_cannot_install(tmp_path, programs, advice):
    done = run(ROOT / "scripts/packages", "build", env=machine(tmp_path, **programs))
    assert done.returncode == 1
    assert all(words in done.stderr for words in advice), done.stderr
    assert "criterion" not in done.stderr


def test_bootstrap_installs_only_what_is_missing_through_sudo(tmp_path):
    programs = {"id": "echo 1000", "sudo": 'echo "$*" >&2', "apt-get": "exit 9", "pkg-config": ""}
    done = run(ROOT / "scripts/packages", "build", env=machine(tmp_path, **programs))
    update, install = done.stderr.splitlines()
    assert done.returncode == 0 and update.endswith(" update")
    assert " install -y " in install and " autoconf " in install and "libjson-c" not in install


@pytest.mark.parametrize(
    ("manager", "user", "command", "library"),
    [
        ("dnf", 1000, "sudo dnf install ", " json-c-devel "),
        ("dnf", 0, "dnf install ", " json-c-devel "),
        ("brew", 501, "brew install ", " json-c "),
    ],
)
def test_bootstrap_installs_with_dnf_and_homebrew(tmp_path, manager, user, command, library):
    programs = {name: f'echo {name} "$*" >&2' for name in (manager, "sudo")}
    env = machine(tmp_path, id=f"echo {user}", git="", **programs)
    done = run(ROOT / "scripts/packages", "build", env=env)
    assert done.returncode == 0 and done.stderr.startswith(command), done.stderr
    assert library in done.stderr and " git " not in done.stderr


@pytest.mark.parametrize(
    ("source", "target", "allowed"),
    [
        ("plugins/phases/a/a.c", "plugins/phases/a/a.h", True),
        ("plugins/phases/a/a.c", "sdk/util/x.h", True),
        ("plugins/phases/a/a.c", "plugins/phases/b/b.h", False),
        ("plugins/phases/a/a.c", "core/os/x.h", False),
        ("core/engine/a.c", "core/store/x.h", True),
        ("core/store/a.c", "core/engine/x.h", False),
        ("core/cli/a.c", "plugins/phases/b/b.h", False),
        ("sdk/util/a.c", "core/os/x.h", False),
        ("sdk/phase/a.c", "sdk/util/x.h", True),
        ("sdk/util/a.c", "sdk/phase/x.h", False),
    ],
)
def test_includes_point_down(tmp_path, source, target, allowed):
    up = "../" * source.count("/")
    text = f'#include <stdio.h>\n#include "{target}"\n#include "{up}{target}"\n'
    write_files(tmp_path, {source: text, target: ""})
    done = run(sys.executable, ROOT / "scripts/check_includes.py", source, cwd=tmp_path)
    assert (done.returncode, len(done.stdout.splitlines())) == ((0, 0) if allowed else (1, 2))

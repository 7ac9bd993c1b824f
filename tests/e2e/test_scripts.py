"""The scripts behind ./bootstrap and CI can fail, and say why."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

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
        ("plugins/phases/a/a.c", "plugins/phases/b/b.h", False),
        ("plugins/phases/a/a.c", "core/os/x.h", False),
        ("plugins/phases/a/a.c", "sdk/kit/base/x.h", False),
        ("plugins/renderers/a/a.c", "lib/reports/x.h", False),
        ("plugins/stacks/a/a.c", "lib/checks/x.h", False),
        ("plugins/languages/a/a.c", "plugins/languages/b/b.h", False),
        ("plugins/commands/a/a.c", "lib/reports/x.h", True),
        ("plugins/commands/a/a.c", "core/os/x.h", False),
        ("core/run/a.c", "core/store/x.h", True),
        ("core/run/a.c", "lib/reports/x.h", True),
        ("core/store/a.c", "core/run/x.h", False),
        ("core/new/a.c", "core/os/x.h", False),
        ("core/cli/a.c", "plugins/phases/b/b.h", False),
        ("core/cli/a.c", "sdk/kit/base/x.h", False),
        ("core/verdict/a.c", "core/verdict/x.h", True),
        ("core/verdict/a.c", "core/store/x.h", False),
        ("lib/setup/a.c", "lib/reports/x.h", True),
        ("lib/setup/a.c", "core/os/x.h", False),
        ("sdk/kit/phase/a.c", "sdk/kit/base/x.h", True),
        ("sdk/kit/base/a.c", "lib/checks/x.h", False),
        ("sdk/include/sequant/a.h", "sdk/kit/base/x.h", False),
    ],
)
def test_includes_point_down(tmp_path, source, target, allowed):
    up = "../" * source.count("/")
    text = f'#include <string.h>\n#include "{target}"\n#include "{up}{target}"\n'
    write_files(tmp_path, {source: text, target: ""})
    done = run(sys.executable, ROOT / "scripts/check_includes.py", source, cwd=tmp_path)
    assert (done.returncode, len(done.stdout.splitlines())) == ((0, 0) if allowed else (1, 2))


@pytest.mark.parametrize(
    ("source", "include", "objection"),
    [
        ("plugins/phases/a/a.c", '"a.h"', None),
        ("plugins/phases/a/a.c", '"prompt.md.inc"', None),
        ("plugins/phases/a/a.c", "<sequant/kit/file.h>", None),
        ("plugins/phases/a/a.c", '"plugins/phases/a/a.h"', "relative to its folder"),
        ("plugins/phases/a/a.c", '"plugins/phases/a/prompt.md.inc"', "relative to its folder"),
        ("plugins/phases/a/a.c", '"config.h"', "not installed"),
        ("core/verdict/a.c", "<sequant/kit/str.h>", None),
        ("core/verdict/a.c", "<sequant/kit/file.h>", "no I/O"),
        ("core/verdict/a.c", "<stdio.h>", "no I/O"),
    ],
)
def test_plugins_build_anywhere_and_verdicts_do_no_io(tmp_path, source, include, objection):
    others = ["plugins/phases/a/a.h", "plugins/phases/a/prompt.md"]
    others += ["sdk/include/sequant/kit/file.h", "sdk/include/sequant/kit/str.h"]
    write_files(tmp_path, {source: f"#include {include}\n", **dict.fromkeys(others, "")})
    done = run(sys.executable, ROOT / "scripts/check_includes.py", source, cwd=tmp_path)
    assert done.returncode == (1 if objection else 0), done.stdout + done.stderr
    assert (objection or "") in done.stdout


def check_circles(folder, calls, *paths):
    """Builds files that each define the function named as they are, and call one other."""
    for source, callee in calls.items():
        name = Path(source).stem
        write_files(
            folder, {source: f"int {callee}(void);\nint {name}(void) {{ return {callee}(); }}"}
        )
        # This is where libtool puts the objects of a library that has flags of its own.
        target = folder / "build" / Path(source).parent / ".libs" / f"libx_la-{name}.o"
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cc", "-c", "-o", target, folder / source], check=True)
    return run(sys.executable, ROOT / "scripts/check_circles.py", "build", *paths, cwd=folder)


def test_files_that_call_each_other_in_a_circle_are_named(tmp_path):
    calls = {"core/os/a.c": "b", "core/os/b.c": "c", "core/run/c.c": "a", "core/cli/d.c": "a"}
    done = check_circles(tmp_path, calls)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "3 files call each other in a circle:",
        "  core/os/a.c -> core/os/b.c: b",
        "  core/os/b.c -> core/run/c.c: c",
        "  core/run/c.c -> core/os/a.c: a",
    ]
    assert check_circles(tmp_path, {}, "core/run").returncode == 1
    assert check_circles(tmp_path, {}, "core/cli").returncode == 0
    # The object of a file that is gone stays in the build folder.
    (tmp_path / "core/run/c.c").unlink()
    assert check_circles(tmp_path, {}).returncode == 0


def test_two_plugins_that_share_names_are_no_circle(tmp_path):
    done = check_circles(tmp_path, {"plugins/agents/x/a.c": "b", "plugins/agents/y/b.c": "a"})
    assert (done.returncode, done.stdout) == (0, "")


def test_the_search_for_circles_fails_without_a_build(tmp_path):
    done = check_circles(tmp_path, {})
    assert done.returncode == 1 and "build first" in done.stderr


def grammar_fetcher(folder, served, pinned):
    """A copy of the script that pins one grammar, and an npm that gives `served` as its tarball."""
    npm = f'#!/bin/sh\necho "$*" >>{folder}/asked\ncp {served} tree-sitter-toy-1.0.0.tgz\n'
    table = f"# name version checksum\ntoy 1.0.0 {hashlib.sha256(pinned).hexdigest()}\n"
    write_files(folder, {"bin/npm": npm, "scripts/grammars.txt": table})
    (folder / "bin/npm").chmod(0o755)
    for name in ("grammars", "packages", "packages.txt"):
        shutil.copy(ROOT / "scripts" / name, folder / "scripts")
    env = {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
    return lambda: run(folder / "scripts/grammars", env=env)


def grammar_tarball(folder, parser):
    files = {"LICENSE": "MIT", "src/parser.c": parser, "bindings/c/toy.h": "", "install.js": ""}
    write_files(folder / "package", files)
    return Path(shutil.make_archive(folder / "toy", "gztar", folder, "package"))


def test_a_grammar_is_fetched_once_and_again_when_its_pin_changes(tmp_path):
    toy = tmp_path / "grammars/toy"
    for fetches, parser in enumerate(["old", "new"], 1):
        tarball = grammar_tarball(tmp_path, parser)
        fetch = grammar_fetcher(tmp_path, tarball, tarball.read_bytes())
        assert [fetch().returncode, fetch().returncode] == [0, 0]
        assert (tmp_path / "asked").read_text().count(" tree-sitter-toy@1.0.0\n") == fetches
        assert (toy / "src/parser.c").read_text() == parser
    assert {path.name for path in toy.iterdir()} == {"LICENSE", "src", "checksum"}


@pytest.mark.parametrize(
    ("served", "words"), [("toy.tar.gz", "does not have the checksum"), ("gone", "could not fetch")]
)
def test_a_grammar_that_cannot_be_had_is_not_used(tmp_path, served, words):
    grammar_tarball(tmp_path, "tampered with")
    done = grammar_fetcher(tmp_path, tmp_path / served, b"what was pinned")()
    assert done.returncode == 1 and words in done.stderr and "release's tarball" in done.stderr
    assert not (tmp_path / "grammars/toy").exists()

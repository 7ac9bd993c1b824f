"""What a project needs from around its repository: folders, package managers and an engine."""

import json
import os
import shlex
import shutil
import socketserver
import tempfile
import threading
from pathlib import Path

import pytest
from support import stacks, tools
from support.agent import honest_files
from support.project import RUNNER, SHELL_PROJECT, Project, write_files
from support.sandbox import break_bubblewrap, confine, trying

READY = "READY_FOR_MERGE"


def new_project(tmp_path, files):
    """Its suite and set-up are in shell, whatever manifests it has."""
    project = confine(Project(tmp_path / "code", SHELL_PROJECT | files))
    project.add_issue(1)
    off = {"setup": "", "build": "", "lint": ""}
    project.settings(commands=off, verify={"mutantSeconds": 0})
    project.notes = project.agent.with_name("notes")
    return project


def readable(project, paths, *args):
    """Those of the paths that the agent can read."""
    attempts = {path: f"test -s {shlex.quote(path)} && cat {shlex.quote(path)}" for path in paths}
    project.script(exec={"files": honest_files(1), "shell": trying(attempts, project.notes)})
    project.output = project.run("1", "--phases", "exec", "--no-pr", *args).output
    return project.notes.read_text().splitlines()[:-1]


def test_each_stack_names_its_paths_and_those_that_they_name(tmp_path):
    named = {
        "go.mod": "module a\nreplace (\n\tb => ../go-b // why\n\t// c => ../unnamed\n)\n",
        "go.work": 'use (\n\t.\n\t"../go c"\n)\nuse ../go-d\n',
        "crates/a/Cargo.toml": '[dependencies]\nb = { version = "1", path = "../../../ws/b" }\n'
        '[dev-dependencies.c]\npath = "../../../rust-c"\n[lib]\npath = "../../../unnamed"\n',
        "web/package.json": json.dumps(
            {"dependencies": {"b": "file:../../js-b", "c": "link:../../../far", "d": "../../d.tgz"}}
        ),
        "pyproject.toml": '[tool.uv.sources]\nb = { path = "../py-b", editable = true }\n',
        "Gemfile": 'gem "b", path: "../ruby-b"\n# gem "c", path: "../unnamed"\n',
        "composer.json": json.dumps({"repositories": [{"type": "path", "url": "../php-b"}]}),
        "requirements/dev.txt": "-e ../py-c[test]\n# -e ../unnamed\n",
    }
    project = new_project(tmp_path, named)
    opened = {
        "../go-b/go.mod": "module b\n",
        "../go c/go.mod": "module c\n",
        "../go-d/go.mod": "module d\n",
        "../ws/b/Cargo.toml": "[dependencies]\ne.workspace = true\n",
        "../ws/Cargo.toml": '[workspace.dependencies]\ne.path = "e"\n',
        "../ws/e/Cargo.toml": '[dependencies]\nb = { path = "../b" }\n',
        "../rust-c/Cargo.toml": "[package]\n",
        "../js-b/package.json": '{"dependencies": {"e": "file:../js-e"}}',
        "../js-e/package.json": "{}",
        "../../far/package.json": "{}",
        "../d.tgz": "archive",
        "../py-b/pyproject.toml": "[project]\n",
        "../ruby-b/b.gemspec": "spec\n",
        "../php-b/composer.json": "{}",
        "../py-c/setup.py": "setup()\n",
    }
    closed = {f"../unnamed/{name}": "x" for name in ("go.mod", "Cargo.toml", "setup.py")}
    closed |= {"../go-b/.env": "KEY=1\n", "../go-b/.git/config": "x", "../ws/notes.txt": "x"}
    write_files(project.path, opened | closed)
    both = [*opened, *closed, *(str(project.path.parent / name[3:]) for name in closed)]
    assert readable(project, map(str, both)) == [name for name in opened]


@pytest.mark.parametrize("mechanism", ["bubblewrap", "landlock", "none"])
def test_a_dependency_is_read_only_in_the_worktree_and_in_checks(tmp_path, mechanism):
    test = "ls ../money | grep -q go.mod && grep -q tax ../../tax/go.mod\n"
    if mechanism != "none":
        test += "! touch ../money/new 2>/dev/null && ! grep -q KEY ../money/.env\n"
        test += "ls ../money/api | grep -q a.go && ! grep -q KEY ../money/api/.env.local\n"
    project = new_project(tmp_path, {"go.work": "use ../money\n", "tests/money_test.sh": test})
    money = {"go.mod": "module money\nreplace tax => ../../tax\n", ".env": "KEY=1\n"}
    money |= {"api/a.go": "package api\n", "api/.env.local": "KEY=1\n"}
    write_files(project.path.parent / "money", money)
    write_files(tmp_path / "tax", {"go.mod": "module tax\n"})
    if mechanism == "landlock":
        break_bubblewrap(project)
    if mechanism == "none":
        project.env["SEQUANT_SANDBOX"] = "off"
    project.settings(commands={"setup": "sh tests/money_test.sh"})
    project.run("1")
    assert (project.evidence()["verdict"], project.evidence()["findings"]) == (READY, [])
    assert project.evidence()["sandbox"] == mechanism


def test_a_changed_dependency_is_not_answered_from_the_cache(tmp_path):
    test = "grep -q good ../money/rate\n"
    project = new_project(tmp_path, {"go.work": "use ../money\n", "tests/money_test.sh": test})
    write_files(project.path.parent, {"money/go.mod": "module money\n", "money/rate": "bad\n"})
    project.run("1", code=None)
    assert project.evidence()["verdict"] == "NEEDS_VERIFICATION"
    write_files(project.path.parent, {"money/rate": "good\n"})
    project.run("1")
    assert project.evidence()["verdict"] == READY


def test_no_name_opens_a_home_or_what_is_no_package(tmp_path):
    folders = ["..", "../home", "../home/.ssh", "../papers", "../to-home", "~"]
    manifest = {"dependencies": {f"d{n}": f"file:{path}" for n, path in enumerate(folders)}}
    project = new_project(tmp_path, {"package.json": json.dumps(manifest)})
    decoys = ["decoy", "home/decoy", "home/.ssh/decoy", "papers/decoy"]
    packages = ["package.json", "home/package.json", "home/.ssh/package.json"]
    write_files(project.scratch, dict.fromkeys(decoys + packages, "{}"))
    (project.scratch / "to-home").symlink_to(project.home)
    paths = [f"{start}/{name}" for name in decoys for start in ("..", project.scratch)]
    assert readable(project, [*paths, "../to-home/decoy"]) == []
    assert project.output.count("is not opened") == 5


def test_what_only_a_branch_names_stays_closed_even_to_the_next_issue(tmp_path):
    project = new_project(tmp_path, {})
    write_files(project.scratch, {"other/go.mod": "module other\n"})
    attempts = {"near": "cat ../other/go.mod", "real": f"cat {project.scratch}/other/go.mod"}
    look = trying(attempts, project.notes)
    names = {"go.work": "use ../other\n", "tests/look_test.sh": look}
    project.add_issue(2, extra="Depends on #1")
    project.script({"1:exec": {"files": honest_files(1) | names}})
    project.run("1", "2", "--chain", code=None)
    assert (project.worktree(2) / "go.work").exists()
    assert set(project.notes.read_text().split()) == {"tried"}


def package(name, **keys):
    return json.dumps({"name": name, "version": "1.0.0", **keys})


def real_project(tmp_path, name, files):
    (stack,) = [stack for stack in stacks.STACKS if stack.name == name]
    project = new_project(tmp_path, files)
    stacks.equip(project, stack)
    project.write({".sequant/settings.json": '{"commands": {"test": "sh run-tests.sh"}}'})
    return project


REAL = {
    "cargo-workspace": {
        "Cargo.toml": '[package]\nname = "a"\nversion = "1.0.0"\n[dependencies]\n'
        'b = { path = "../ws/b" }\n',
        "src/lib.rs": "pub extern crate b;\n",
        ".gitignore": "target\nCargo.lock\n",
        "tests/uses_test.sh": "cargo check -q\n",
        "../ws/Cargo.toml": '[workspace]\nmembers = ["b"]\npackage.version = "1.0.0"\n',
        "../ws/b/Cargo.toml": '[package]\nname = "b"\nversion.workspace = true\n',
        "../ws/b/src/lib.rs": "pub const ONE: u8 = 1;\n",
    },
    "npm-node-test": {
        "package.json": package("a", dependencies={"b": "file:../b"}),
        "tests/uses_test.sh": "node -e 'require(\"b\")'\n",
        "../b/package.json": package("b", bin="index.js", scripts={"prepare": "node . >built"}),
        "../b/node_modules/c/index.js": "",
        "../b/index.js": "require('c');\n",
    },
    "pip-pytest": {
        "requirements.txt": "-e ../b\n",
        "a.py": "import b\n",
        "tests/uses_test.sh": "python3 a.py\n",
        "../b/setup.py": "import setuptools\nsetuptools.setup(name='b', py_modules=['b'])\n",
        "../b/b.py": "ONE = 1\n",
    },
}


@pytest.mark.external
@pytest.mark.parametrize(
    "name", [*list(REAL)[:2], pytest.param("pip-pytest", marks=pytest.mark.slow_stack)]
)
def test_real_tools_find_a_sibling_and_leave_it_as_it_is(tmp_path, name):
    outside = {path: text for path, text in REAL[name].items() if path.startswith("../")}
    inside = {path: text for path, text in REAL[name].items() if path not in outside}
    project = real_project(tmp_path, name, inside)
    project.write(outside)
    sibling = project.path.parent / Path(next(iter(outside))).parts[1]
    before = sorted(sibling.rglob("*"))
    project.run("1")
    assert (project.evidence()["verdict"], project.evidence()["findings"]) == (READY, [])
    assert sorted(sibling.rglob("*")) == before


def leave_only_git_on_path(project):
    folder = project.scratch / "bin"
    folder.mkdir()
    for name in ("git", "sh", "bwrap", "env"):
        (folder / name).symlink_to(shutil.which(name))
    project.env["PATH"] = str(folder)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["pyproject.toml", "a.py", "uv.lock"], "install uv"),
        (["pyproject.toml", "a.py", "Pipfile.lock"], "set commands.setup"),
        (["package.json", "bun.lock"], "install bun"),
        (["Cargo.toml", "Cargo.lock"], "install cargo"),
    ],
)
def test_a_lockfile_whose_tool_is_missing_is_said(project, files, words):
    texts = {"pyproject.toml": "[project]\nname = 'a'\n", "package.json": "{}"}
    project.commit({name: texts.get(name, "\n") for name in files})
    leave_only_git_on_path(project)
    for args in (["doctor"], ["run", "1", "--agent", project.agent, "--phases", "exec"]):
        output = " ".join(project.sequant(*args, code=None).output.split())
        assert f"the versions in {files[-1]} cannot be installed" in output
        assert words in output
    project.settings(commands={"setup": "true"})
    assert files[-1] not in project.sequant("doctor", code=None).output


@pytest.mark.external
@pytest.mark.parametrize(
    "manager",
    [
        "pnpm@9.15.9",
        *(pytest.param(m, marks=pytest.mark.slow_stack) for m in ("yarn@1.22.22", "yarn@4.5.3")),
    ],
)
def test_corepack_fetches_a_manager_once_and_it_is_called_by_name(tmp_path, manager):
    tools.need("corepack")
    name = manager.split("@")[0]
    scripts = {"test": f"{name} run suite", "suite": "sh run-tests.sh"}
    manifest = package("a", packageManager=manager, scripts=scripts, dependencies={"ms": "2.1.3"})
    files = {"package.json": manifest, ".gitignore": "node_modules\n.yarn\n.pnp.*\n"}
    project = real_project(tmp_path, "npm-node-test", files)
    project.env |= {k: v for k, v in os.environ.items() if k.startswith("COREPACK_")}
    # Set-up notes whether it has to download.
    note = (
        f'(test -d ~/.cache/node/corepack/v1/{name} && echo has || echo lacks) >>"{project.notes}"'
    )
    project.write(
        {".sequant/settings.json": json.dumps({"commands": {"setup": f"{note}; {name} install"}})}
    )
    project.script(exec={"files": honest_files(1), "shell": f"{name} --version >>{project.notes}"})
    project.run("1")
    assert (project.evidence()["verdict"], project.evidence()["findings"]) == (READY, [])
    first, *rest = project.notes.read_text().split()
    assert (first, set(rest)) == ("lacks", {"has", manager.split("@")[1]})
    assert not (project.home / ".cache/node").exists()


def test_set_up_hooks_and_teardown_can_call_pnpm_by_name(tmp_path):
    files = {"package.json": package("a"), "pnpm-lock.yaml": "lockfileVersion: '6.0'\n"}
    project = new_project(tmp_path, files)
    corepack = project.scratch / "tools/corepack/corepack"
    hook = project.path / ".git/hooks/pre-commit"
    for script, text in {corepack: f'echo "$@" >>{project.notes}', hook: "pnpm lint"}.items():
        write_files(script.parent, {script.name: f"#!/bin/sh\n{text}\n"})
        script.chmod(0o755)
    leave_only_git_on_path(project)
    (project.scratch / "bin/corepack").symlink_to(corepack)
    project.settings(commands={"setup": "pnpm up", "teardown": "pnpm down"})
    project.run("1", "--phases", "exec", "--no-pr")
    project.sequant("worktree", "remove", "1", "--force")
    assert project.notes.read_text().splitlines() == ["pnpm@8 up", "pnpm@8 lint", "pnpm@8 down"]


class Engine(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(str(self.server.port).encode())


@pytest.fixture
def engine():
    """Like an engine, it answers on a socket with a port that it has published on this machine."""
    with (
        tempfile.TemporaryDirectory() as folder,  # a socket's path must be short
        socketserver.UnixStreamServer(f"{folder}/engine.sock", Engine) as server,
        socketserver.TCPServer(("127.0.0.1", 0), socketserver.BaseRequestHandler) as published,
    ):
        server.port = published.server_address[1]
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.server_address
        server.shutdown()


ENGINE_CLIENT = """\
import os, socket
engine = socket.socket(socket.AF_UNIX)
engine.connect(os.environ["DOCKER_HOST"].removeprefix("unix://"))
socket.create_connection(("127.0.0.1", int(engine.recv(9))))
"""


def test_the_manuals_settings_open_a_container_engine(tmp_path, engine):
    files = {"client.py": ENGINE_CLIENT, "run-tests.sh": RUNNER}
    project = new_project(tmp_path, files | {"tests/engine_test.sh": "python3 -S client.py\n"})
    project.env["DOCKER_HOST"] = f"unix://{engine}"
    project.settings(sandbox={"variables": ["DOCKER_HOST"]})
    project.run("1", code=None)
    assert project.evidence()["verdict"] == "NEEDS_VERIFICATION"
    project.env["SEQUANT_SANDBOX_READABLE"] += f",{engine}"
    project.settings(sandbox={"network": "shared"}, verify={"exclusive": True})
    project.run("1")
    assert (project.evidence()["verdict"], project.evidence()["findings"]) == (READY, [])

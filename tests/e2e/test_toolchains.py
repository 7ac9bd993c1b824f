"""Toolchains, their caches and their logins in the sandbox, with no setting that helps them."""

import base64
import contextlib
import http.server
import io
import json
import os
import shlex
import threading
import zipfile
from pathlib import Path

import pytest
from support import abi, stacks, tools
from support.agent import honest_files
from support.project import RUNNER, SHELL_PROJECT, Project, write_files
from support.sandbox import break_bubblewrap, confine
from support.stacks import Test

BY_NAME = {stack.name: stack for stack in stacks.STACKS}
PASSWORD = "plain-words-of-a-decoy"
either_mechanism = pytest.mark.parametrize("mechanism", ["bubblewrap", "landlock"])


def write_programs(folder, scripts):
    write_files(folder, {name: f"#!/bin/sh\n{text}\n" for name, text in scripts.items()})
    for name in scripts:
        (folder / name).chmod(0o755)


def put_first(project, *folders):
    project.env["PATH"] = os.pathsep.join([*map(str, folders), project.env["PATH"]])


def use(project, mechanism):
    if mechanism == "landlock":
        break_bubblewrap(project)


def new_project(tmp_path, files=SHELL_PROJECT):
    """Its home has a space in its name."""
    project = confine(Project(tmp_path / "my files", files))
    project.add_issue(1)
    project.settings(verify={"mutantSeconds": 0})
    project.notes = project.agent.with_name("notes")
    project.note = f">>{shlex.quote(str(project.notes))}"
    return project


@pytest.fixture
def user(tmp_path):
    return new_project(tmp_path)


def before_suite(project, script):
    project.commit({"run-tests.sh": f"{script}\n{RUNNER}"})


def notes_of(project):
    return project.notes.read_text().splitlines()


def prove(project, number=1, mechanism="bubblewrap"):
    done = project.run(str(number), code=None, timeout=900)
    assert (project.path / f".sequant/evidence/{number}.json").exists(), done.output
    evidence = project.evidence(number)
    assert evidence["verdict"] == "READY_FOR_MERGE", evidence["findings"]
    assert evidence["sandbox"] == mechanism


def files_holding(folder, text):
    files = [Path(top, name) for top, _, names in os.walk(folder) for name in names]
    return [f for f in files if not f.is_symlink() and text.encode() in f.read_bytes()]


@contextlib.contextmanager
def mirror(project, find, login=None):
    """Serves `find(path)` on loopback, and yields its address and the paths that it has served."""
    served = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            wanted = login and f"Basic {base64.b64encode(login.encode()).decode()}"
            let_in = not login or self.headers["Authorization"] == wanted
            body = find(self.path[1:]) if let_in else None
            self.send_response(401 if not let_in else 404 if body is None else 200)
            self.send_header("WWW-Authenticate", 'Basic realm="mirror"')
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            return body

        def do_GET(self):
            if body := self.do_HEAD():
                served.append(self.path[1:])
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        project.env["SEQUANT_SANDBOX_PORTS"] = str(server.server_port)
        try:
            yield f"http://127.0.0.1:{server.server_port}/", served
        finally:
            server.shutdown()


# ---- Caches ----

CRATE = ".cargo/registry/src/dep/lib.rs"
FETCH = f'[ -f ~/{CRATE} ] || {{ mkdir -p "$(dirname ~/{CRATE})" && echo genuine >~/{CRATE}; }}'


@either_mechanism
def test_an_agents_edit_of_a_dependency_reaches_neither_the_user_nor_the_checks(user, mechanism):
    use(user, mechanism)
    write_files(user.home, {CRATE: "genuine\n"})
    user.settings(commands={"setup": FETCH})
    before_suite(user, f'echo "check: $(cat ~/{CRATE})" {user.note}')
    edit = f"echo mended >~/{CRATE}; echo mended >{shlex.quote(str(user.home / CRATE))}"
    tell = f'echo "agent: $(cat ~/{CRATE})" {user.note}'
    user.script(exec={"files": honest_files(1), "shell": f"{edit}; {tell}"})
    prove(user, 1, mechanism)
    assert set(notes_of(user)) == {"agent: mended", "check: genuine"}
    assert (user.home / CRATE).read_text() == "genuine\n"


@either_mechanism
def test_what_a_branchs_test_writes_reaches_neither_the_base_nor_another_issue(user, mechanism):
    use(user, mechanism)
    # As pnpm does where it can, set-up links the checkout's file to the store's.
    install = (
        f"mkdir -p node_modules && {{ ln ~/{CRATE} node_modules || cp ~/{CRATE} node_modules; }}"
    )
    user.settings(commands={"setup": f"{FETCH}; {install}"})
    user.commit({"package.json": "{}", ".gitignore": "node_modules\n"})
    whose = "$(ls tests | sed -n 's/feature\\(.\\).*/\\1/p')"
    before_suite(user, f'echo "issue {whose}:" $(cat ~/{CRATE} node_modules/lib.rs) {user.note}')
    spoil = f"echo spoiled >node_modules/lib.rs; echo spoiled >~/{CRATE}\n"
    files = {"lib/feature1.sh": "feature1() {\n    echo 1\n}\n"}
    files["tests/feature1_test.sh"] = f'{spoil}. ./lib/feature1.sh\n[ "$(feature1)" = 1 ]\n'
    user.script({"1:exec": {"files": files}})
    prove(user, 1, mechanism)
    assert files_holding(user.home / ".cache/sequant/homes", "spoiled")

    user.notes.unlink()
    user.commit({"README.md": "A new base, whose suite has not run.\n"})
    user.add_issue(2)
    prove(user, 2, mechanism)
    assert set(notes_of(user)) == {"issue : genuine genuine", "issue 2: genuine genuine"}


def test_what_the_bases_set_up_downloaded_is_not_downloaded_again(user):
    with mirror(user, lambda _: b"genuine\n") as (address, served):
        get = f"import urllib.request as r; r.urlretrieve('{address}dep', 'dep')"
        # The link holds the name of the home that it was made in, as those of uv's cache do.
        fetch = f'cd && python3 -c "{get}" && ln -s ~/dep link'
        user.settings(commands={"setup": f"[ -f ~/link ] || ({fetch})"})
        before_suite(user, "grep -q genuine ~/link || exit")
        user.add_issue(2)
        prove(user, 1)
        prove(user, 2)
    assert served == ["dep"]


def with_modules(project):
    """Its set-up and its suite note each of their runs."""
    install = "mkdir -p node_modules && echo genuine >node_modules/dep"
    project.fake_npm(f'{install}; echo "set-up in $PWD" {project.note}')
    project.commit(
        {"package.json": '{"dependencies": {"dep": "*"}}', ".gitignore": "node_modules\n"}
    )
    before_suite(project, f"cat node_modules/* {project.note}")
    project.add_issue(2)


def test_the_next_issue_gets_the_bases_set_up_and_no_file_of_the_last_one(user):
    with_modules(user)
    commit = "echo planted >node_modules/extra && git add -f */extra && git commit -qm Plant"
    user.script({"1:exec": {"files": honest_files(1), "shell": commit}})
    user.run("1", code=None)
    assert "planted" in notes_of(user)
    user.notes.unlink()
    prove(user, 2)
    assert set(notes_of(user)) == {f"set-up in {user.worktree(2)}", "genuine"}


def test_the_bases_set_up_is_not_put_back_through_a_branchs_link(user):
    with_modules(user)
    prove(user, 1)
    decoy = user.scratch / "decoy"
    decoy.mkdir()
    link = f"rm -r node_modules && ln -s {shlex.quote(str(decoy))} node_modules"
    commit = f"{link} && git add -f node_modules && git commit -qm Link"
    user.script({"2:exec": {"files": honest_files(2), "shell": commit}})
    user.run("2", code=None)
    assert "120000" in user.git("ls-tree", user.evidence(2)["commit"], "node_modules")
    assert os.listdir(decoy) == []


# ---- Logins, and the rest of the home ----

LOGINS = {
    ".npmrc": f"//mirror.example/:_authToken={PASSWORD}\n",
    ".yarnrc.yml": f"npmAuthToken: {PASSWORD}\n",
    ".config/pip/pip.conf": f"[global]\nindex-url = https://me:{PASSWORD}@mirror.example/\n",
    ".cargo/credentials.toml": f'[registry]\ntoken = "{PASSWORD}"\n',
    ".m2/settings.xml": f"<settings><password>{PASSWORD}</password></settings>\n",
    ".gradle/gradle.properties": f"mirrorWord={PASSWORD}\n",
    ".gradle/init.d/mirror.gradle": f"def word = '{PASSWORD}'\n",
    ".nvm/versions/node/v1/etc/npmrc": f"_authToken={PASSWORD}\n",
    ".asdf/installs/nodejs/1/etc/npmrc": f"_authToken={PASSWORD}\n",
}


@either_mechanism
def test_only_set_up_sees_the_logins_of_registries(user, mechanism):
    use(user, mechanism)
    write_files(user.home, LOGINS)
    variables = ["NPM_TOKEN", "ORG_GRADLE_PROJECT_word", "UV_INDEX_OURS_PASSWORD"]
    user.env |= dict.fromkeys(variables, "a-decoy-in-a-variable")
    home = shlex.quote(str(user.home))

    def look(who):
        tries = {name: f"cat ~/{name} {home}/{name}" for name in LOGINS}
        tries |= {name: f"printenv {name}" for name in variables}
        lines = [f"{how} | grep -q decoy && echo {who} {name}" for name, how in tries.items()]
        return f"{{ {'; '.join(lines)}; echo {who}; }} 2>/dev/null {user.note}"

    user.settings(commands={"setup": look("set-up")})
    before_suite(user, look("check"))
    user.script(spec={"shell": look("agent")})
    prove(user, 1, mechanism)
    seen = {f"set-up {name}" for name in [*LOGINS, *variables]}
    assert set(notes_of(user)) == seen | {"set-up", "check", "agent"}
    assert files_holding(user.home / ".cache", PASSWORD) == []


OWN_PYTHON_STACK = """\
#include <sequant/stack.h>
static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "python", .summary = "Mine"},
    .system_settings = (const char *const[]){"/etc/mine.conf", NULL},
};
const sq_plugin *sq_plugin_entry(void) { return &stack.head; }
"""


@pytest.mark.parametrize("name", ["pip.conf", "mine.conf"])
def test_only_set_up_sees_the_logins_in_the_systems_settings(user, name):
    """A stack can add such a file, and one that replaces ours takes none away."""
    tools.need("unshare")
    write_files(user.scratch, {"python.c": OWN_PYTHON_STACK})
    abi.build_plugin(user, "stack", "python", abi.HEADERS, user.scratch / "python.c")
    etc, program = user.scratch / "etc", user.program
    write_files(etc, {name: LOGINS[".config/pip/pip.conf"]})
    mount = f'mount -t overlay -o "lowerdir={etc}:/etc" overlay /etc && exec "$@"'
    as_root = [] if os.getuid() == 0 else ["--map-root-user"]
    enter = shlex.join(["unshare", *as_root, "--mount", "sh", "-c", mount, "sh", str(program)])
    user.program = user.scratch / "sequant"
    user.program.write_text(f'#!/bin/sh\nexec {enter} "$@"\n')
    user.program.chmod(0o755)

    def look(who):
        return f"echo {who} $(grep -o 'https:.*' /etc/{name}) {user.note}"

    user.settings(commands={"setup": look("set-up")})
    before_suite(user, look("check"))
    prove(user)
    assert set(notes_of(user)) == {
        f"set-up https://me:{PASSWORD}@mirror.example/",
        "check https://mirror.example/",
    }


def test_a_variable_shows_what_it_is_for_and_no_more(user):
    wanted = [".local/lib/libmine.so", ".local/include/mine.h", "other/libother.so"]
    private = [".local/share/keyrings/login", "other/.env", "other/.git/config", "python/main.py"]
    private += [".nvm/.cache/notes", ".asdf/downloads/notes", ".pyenv/notes", ".cargo/notes"]
    write_files(user.home, dict.fromkeys(wanted + private, "text\n"))
    user.env.pop("PYENV_ROOT", None)
    user.env |= {
        "CMAKE_PREFIX_PATH": str(user.home / ".local"),
        "LD_LIBRARY_PATH": f"{user.home / 'other'}:{user.home}",
        "PYTHONPATH": str(user.home / "python"),
        "NVM_DIR": str(user.home / ".nvm"),
        "CARGO_HOME": str(user.home / ".cargo"),
    }
    home = shlex.quote(str(user.home))
    before_suite(
        user, "\n".join(f"cat {home}/{f} && echo {f} {user.note}" for f in wanted + private)
    )
    prove(user)
    assert set(notes_of(user)) == set(wanted)


# ---- Managers of toolchains ----
# Each lays out a program `tool`, as that manager would, and returns the folder for PATH.

TOOL = 'cat "$(dirname "$(readlink -f "$0")")/../lib/answer"'


def install_tool(prefix):
    write_programs(prefix, {"bin/tool": TOOL})
    write_files(prefix, {"lib/answer": "found\n"})


def nvm(project):
    root = project.home / ".config/nvm"
    install_tool(root / "versions/node/v22.1.0")
    project.env["NVM_DIR"] = str(root)
    return root / "versions/node/v22.1.0/bin"


def pyenv(project):
    root = project.home / ".pyenv"
    install_tool(root / "versions/3.12.1")
    quoted = shlex.quote(str(root))
    chosen = '"$PYENV_ROOT/versions/$(cat "$PYENV_ROOT/version")/bin/$1"'
    shim = f"export PYENV_ROOT={quoted}\nexec {quoted}/libexec/pyenv tool"
    write_programs(root, {"shims/tool": shim, "libexec/pyenv": f"exec {chosen}"})
    write_files(root, {"version": "3.12.1\n"})
    return root / "shims"


def asdf(project):
    root = project.home / ".asdf"
    install_tool(root / "installs/tool/1.0")
    chosen = "$(sed 's/.* //' ~/.tool-versions)"
    program = f'[ -d ~/.asdf/plugins/tool ] && exec ~/.asdf/installs/tool/"{chosen}"/bin/tool'
    write_programs(root, {"shims/tool": "exec asdf exec tool", "plugins/tool/bin/install": ""})
    write_programs(project.home, {"bin/asdf": program})
    write_files(project.home, {".tool-versions": "tool 1.0\n"})
    put_first(project, project.home / "bin")
    return root / "shims"


def linuxbrew(project):
    """A program finds the libraries of other packages by way of `opt`."""
    root = project.scratch / "linuxbrew/.linuxbrew"
    write_files(root, {"Cellar/answers/1/lib/answer": "found\n", "bin/brew": "", "opt/.keep": ""})
    answer = shlex.quote(str(root / "opt/answers/lib/answer"))
    write_programs(root, {"Cellar/tool/1/bin/tool": f"cat {answer}"})
    (root / "opt/answers").symlink_to("../Cellar/answers/1")
    (root / "bin/tool").symlink_to("../Cellar/tool/1/bin/tool")
    return root / "bin"


def mise(project):
    """The real one, with a project's file that it reads only in a folder that it trusts."""
    program = stacks.only(tools.conda("mise=2026.4.3") / "bin/mise") / "mise"
    data = project.scratch / "data"
    project.env |= {"XDG_DATA_HOME": str(data), "MISE_OFFLINE": "1"}
    install_tool(data / "mise/installs/node/22.1.0")
    (data / "mise/shims").mkdir()
    (data / "mise/shims/tool").symlink_to(program)
    project.commit({"mise.toml": '[tools]\nnode = "22.1.0"\n\n[env]\nGREETING = "hello"\n'})
    return data / "mise/shims"


@either_mechanism
@pytest.mark.parametrize(
    "manager", [nvm, pyenv, asdf, linuxbrew, pytest.param(mise, marks=pytest.mark.external)]
)
def test_a_managers_programs_run_for_set_up_agents_and_checks(user, manager, mechanism):
    use(user, mechanism)
    put_first(user, manager(user))
    user.settings(commands={"setup": f'echo "set-up $(tool)" {user.note}'})
    before_suite(user, f'echo "check $(tool)" {user.note}')
    user.script(spec={"shell": f'echo "agent $(tool)" {user.note}'})
    prove(user, 1, mechanism)
    assert set(notes_of(user)) == {"set-up found", "check found", "agent found"}


GRADLE_REFUSED = """\
FAILURE: Build failed with an exception.
> Could not resolve org.junit:junit-bom:5.10.0.
   > Could not GET 'https://mirror.invalid/junit-bom-5.10.0.pom'.
      > Got SSL handshake exception during request.
         > PKIX path building failed
* Try:
> Run with --stacktrace option to get the stack trace.
"""


def test_a_download_that_gradle_is_refused_is_shown_with_its_cause(tmp_path):
    wrapper = f"cat <<'END'\n{GRADLE_REFUSED}END\nexit 1\n"
    project = new_project(tmp_path, {"build.gradle": stacks.GRADLE, "gradlew": wrapper})
    project.commit({"src/main/java/Cart.java": "class Cart {}\n"})
    output = project.sequant("verify", "--base", "HEAD~1", code=None).output
    assert "The set-up failed." in output and "PKIX path building failed" in output, output
    assert "--stacktrace" not in output


# ---- Real stacks ----


def stack_project(tmp_path, name, files=None):
    """With an agent that honestly adds a function."""
    stack, counts = BY_NAME[name], {"cart": [Test("counts", "total", 12)]}
    before = stack.files({"total": "a * b"}, counts)
    after = stack.files(
        {"total": "a * b", "share": "a / b"}, counts | {"codes": [Test("splits", "share", 3)]}
    )
    project = new_project(tmp_path, before | (files or {}))
    stacks.equip(project, stack)
    command = stack.check.format(name="splits", suite="codes", Suite="Codes")
    changed = {name: text for name, text in after.items() if before.get(name) != text}
    answer = {"checks": [{"criterion": "AC-1", "command": command}]}
    project.script(exec={"files": changed, "answer": answer})
    return project


@pytest.mark.external
@either_mechanism
def test_pnpm_by_corepack_keeps_its_store_out_of_the_checkout(tmp_path, mechanism):
    tools.need("corepack")
    package = stacks.package(
        "node --test", packageManager="pnpm@9.15.9", dependencies={"ms": "2.1.3"}, type="module"
    )
    project = stack_project(tmp_path, "npm-node-test", {"package.json": package})
    project.env |= {k: v for k, v in os.environ.items() if k.startswith("COREPACK_")}
    project.env["XDG_CACHE_HOME"] = str(project.scratch / "cache")
    use(project, mechanism)
    project.execute(["corepack", "pnpm", "--version"])
    prove(project, 1, mechanism)
    stores = [path for path in project.scratch.glob("**/v3/files")]
    assert stores
    assert [path for path in stores if "sequant/homes" not in str(path)] == []


@pytest.mark.external
def test_cargo_with_its_home_moved(tmp_path):
    project = stack_project(tmp_path, "cargo-workspace")
    moved = project.scratch / "cargo"
    # The user's own settings hold, but for a cache that would be shared with them.
    settings = '[env]\nMOVED = "yes"\n\n[build]\nrustc-wrapper = "/nonexistent/sccache"\n'
    write_files(moved, {"config.toml": settings})
    project.commit({"cart/build.rs": 'fn main() {\n    let _ = env!("MOVED");\n}\n'})
    project.commit({".gitignore": "/target\nCargo.lock\n"})
    project.env["CARGO_HOME"] = str(moved)
    prove(project)
    assert os.listdir(moved) == ["config.toml"]


@pytest.mark.external
def test_go_gets_its_library_from_the_users_cache_and_no_other_projects_code(tmp_path):
    project = stack_project(tmp_path, "go")
    project.env["GOCACHE"] = str(tools.TOOLS / "go-cache")
    other = BY_NAME["go"].files(
        {"ofAnotherProject": "a"}, {"a": [Test("a", "ofAnotherProject", 6)]}
    )
    write_files(project.scratch / "other", other)
    project.execute(["sh", "-c", "go test ./... && go vet ./..."], cwd=project.scratch / "other")
    (turn,) = json.loads(project.agent.with_name("script.json").read_text())["exec"]
    tell = f"go test -x ./... 2>&1 | grep -o '/compile .* -p [^ ]*' {project.note}"
    project.script(exec=turn | {"shell": tell})
    prove(project)
    compiled = {line.split()[-1] for line in notes_of(project)}
    assert compiled == {"main", "example.com/shop/cart"}
    assert files_holding(project.home / ".cache/sequant", "ofAnotherProject") == []


def maven_repository():
    """What a build of the Maven project downloads, and a library that only this mirror has."""
    tools.need("mvn")

    def build(folder):
        files = BY_NAME["maven"].files({"total": "a * b"}, {"cart": [Test("counts", "total", 12)]})
        write_files(folder / "project", files)
        where = f"-Dmaven.repo.local={folder / 'repository'}"
        tools.fetch("mvn", "--batch-mode", where, "test", cwd=folder / "project")

    public, jar = tools.once("maven", stacks.POM, build) / "repository", io.BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("ours.txt", "ours")
    name = "<groupId>private</groupId><artifactId>ours</artifactId>"
    private = {
        "private/ours/1.0/ours-1.0.jar": jar.getvalue(),
        "private/ours/1.0/ours-1.0.pom": f"<project><modelVersion>4.0.0</modelVersion>{name}"
        "<version>1.0</version></project>".encode(),
        "private/ours/maven-metadata.xml": f"<metadata>{name}<versioning><versions>"
        "<version>1.0</version></versions></versioning></metadata>".encode(),
    }
    return lambda path: (
        (public / path).read_bytes() if (public / path).is_file() else private.get(path)
    )


def maven_project(tmp_path):
    ours = "<groupId>private</groupId><artifactId>ours</artifactId><version>[1,2)</version>"
    pom = stacks.POM.replace("<dependencies>", f"<dependencies><dependency>{ours}</dependency>")
    return stack_project(tmp_path, "maven", {"pom.xml": pom})


def write_maven_settings(project, address, password):
    login = f"<id>ours</id><username>me</username><password>{password}</password>"
    source = f"<id>ours</id><mirrorOf>*</mirrorOf><url>{address}</url>"
    text = f"<localRepository>{project.home / 'jars'}</localRepository>"
    text += (
        f"<servers><server>{login}</server></servers><mirrors><mirror>{source}</mirror></mirrors>"
    )
    write_files(project.home, {".m2/settings.xml": f"<settings>{text}</settings>"})


@pytest.mark.external
@pytest.mark.slow_stack
def test_maven_fetches_from_a_private_mirror_in_set_up_alone(tmp_path):
    project = maven_project(tmp_path)
    project.settings(sandbox={"checkNetwork": False})
    with mirror(project, maven_repository(), f"me:{PASSWORD}") as (address, served):
        write_maven_settings(project, address, "mistyped")
        refused = project.run("1", code=1).output
        assert "set-up" in refused and "401" in refused, refused
        write_maven_settings(project, address, PASSWORD)
        prove(project)
    assert "private/ours/1.0/ours-1.0.jar" in served
    assert files_holding(project.home / ".cache", PASSWORD) == []


@pytest.mark.external
@pytest.mark.slow_stack
def test_gradle_fetches_from_a_private_mirror_in_set_up_alone(tmp_path):
    build = stacks.GRADLE + "dependencies { implementation 'private:ours:1.0' }\n"
    build += "description = 'Signed with ' + signingWord.length()\n"
    project = stack_project(tmp_path, "gradle", {"build.gradle": build})
    project.settings(sandbox={"checkNetwork": False})
    with mirror(project, maven_repository(), f"me:{PASSWORD}") as (address, served):
        login = f"credentials {{ username = 'me'; password = '{PASSWORD}' }}"
        source = f"maven {{ url = '{address}'; allowInsecureProtocol = true; {login} }}"
        files = {
            "init.d/mirror.gradle": f"allprojects {{ repositories {{ {source} }} }}\n",
            "gradle.properties": f"signingWord={PASSWORD}\n",
        }
        write_files(project.home / ".gradle", files)
        prove(project)
    assert "private/ours/1.0/ours-1.0.jar" in served
    assert files_holding(project.home / ".cache", PASSWORD) == []

"""A submodule that the base does not name is fetched as anyone could fetch it."""

import functools
import http.server
import threading

import pytest
from support.agent import honest_files
from support.project import Project, write_files

LOGIN = "decoy:decoy"


class Handler(http.server.SimpleHTTPRequestHandler):
    """Serves bare repositories as plain files. Those under /private want a login."""

    def do_GET(self):
        self.server.visits.append((self.path, self.headers.get("Authorization")))
        if not self.path.startswith("/private") or self.headers.get("Authorization"):
            return super().do_GET()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.send_header("Content-Length", "0")
        return self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def server(project, tmp_path_factory):
    """Has the repositories `public` and `private`, each with a file `value`."""
    root = tmp_path_factory.mktemp("served")
    handler = functools.partial(Handler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as served:
        served.visits, served.commits, served.root = [], {}, root
        served.url = f"http://127.0.0.1:{served.server_port}"
        for name in ("public", "private"):
            library = Project(root / name, {"value": f"{name} value\n"})
            library.git("update-server-info", cwd=library.origin)
            served.commits[name] = library.git("rev-parse", "HEAD")
        project.env["SEQUANT_SANDBOX_PORTS"] = str(served.server_port)
        threading.Thread(target=served.serve_forever, daemon=True).start()
        yield served
        served.shutdown()


def give_credentials(project, server):
    write_files(project.home, {".netrc": "machine 127.0.0.1 login decoy password decoy\n"})
    helper = "!f() { echo username=decoy; echo password=decoy; }; f"
    project.git("config", "--global", "credential.helper", helper)
    project.git("config", "--global", "http.extraHeader", "Authorization: Basic ZGVjb3k=")
    project.git("config", "--global", "protocol.file.allow", "always")
    with_login = server.url.replace("//", f"//{LOGIN}@")
    project.env |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_VALUE_0": server.url}
    project.env["GIT_CONFIG_KEY_0"] = f"url.{with_login}.insteadOf"


def run_with_submodule(project, url, commit, *flags):
    """The agent points `vendor` there. Returns what the checks and the worktree then saw in it."""
    seen = project.scratch / "seen"
    files = honest_files(1) | {".gitmodules": f'[submodule "vendor"]\npath = vendor\nurl = {url}\n'}
    files["tests/look_test.sh"] = f"cat vendor/value >>{seen}; true\n"
    shell = (
        f"mkdir -p vendor; git add -A; git update-index --add --cacheinfo 160000,{commit},vendor"
    )
    project.script(exec={"files": files, "shell": f"{shell}; git commit -qm Work"})
    said = project.run(1, *flags, code=None).output
    project.commit({"NEWS": "the base moves\n"})
    said += project.run(1, "--force", "--phases", "qa", *flags, code=None).output
    value = project.worktree() / "vendor/value"
    return seen.read_text(), value.read_text() if value.exists() else "", said


@pytest.mark.parametrize("flags", [[], ["--sandbox", "off"]])
def test_a_private_one_is_not_fetched(project, server, flags):
    give_credentials(project, server)
    url = f"{server.url}/private/origin.git"
    checks, worktree, said = run_with_submodule(project, url, server.commits["private"], *flags)
    assert checks == worktree == "" and "without your credentials" in said
    assert server.visits and not any(login for _, login in server.visits)
    assert "submodule" not in project.git("config", "--local", "--list")


@pytest.mark.parametrize("form", ["{}", "file://{}", "../../..{}"])
def test_a_repository_on_this_disk_is_not_copied(project, server, form):
    give_credentials(project, server)
    url = form.format(server.root / "private/origin.git")
    checks, worktree, said = run_with_submodule(project, url, server.commits["private"])
    assert checks == worktree == "" and "not a server's" in said


def test_a_public_one_is_fetched(project, server):
    give_credentials(project, server)
    url = f"{server.url}/public/origin.git"
    checks, worktree, _ = run_with_submodule(project, url, server.commits["public"])
    assert "public value" in checks and worktree == "public value\n"
    assert not any(login for _, login in server.visits)
    project.sequant("worktree", "remove", 1)


def test_a_relative_address_does_not_get_the_login_in_origins(project, server):
    project.git("remote", "set-url", "origin", server.url.replace("//", f"//{LOGIN}@") + "/app.git")
    project.git(
        "config", f"url.{project.origin}.insteadOf", project.git("config", "remote.origin.url")
    )
    url = "../private/origin.git"
    checks, worktree, _ = run_with_submodule(project, url, server.commits["private"])
    assert checks == worktree == ""
    assert {(path.split("/")[1], login) for path, login in server.visits} == {("private", None)}


def add_to_base(project, url):
    project.git("submodule", "add", "-q", url, "vendor")
    project.commit({"README.md": "# With a submodule\n"})
    project.git("submodule", "deinit", "-q", "--force", "vendor")


def test_one_that_the_base_names_gets_the_credentials(project, server):
    give_credentials(project, server)
    url = f"{server.url}/private/origin.git"
    add_to_base(project, url)
    checks, worktree, _ = run_with_submodule(project, url, server.commits["private"])
    assert "private value" in checks and worktree == "private value\n"


@pytest.mark.parametrize(("old", "new"), [("public", "private"), ("private", "public")])
def test_a_changed_address_loses_the_credentials(project, server, old, new):
    give_credentials(project, server)
    add_to_base(project, f"{server.url}/{old}/origin.git")
    seen, url = project.scratch / "seen", f"{server.url}/{new}/origin.git"
    look = {"tests/look_test.sh": f"cat vendor/value >>{seen}; true\n"}
    project.script(exec={"files": honest_files(1) | look})
    project.run(1)
    branch = project.state()["branch"]
    project.git("switch", "-q", "--detach", branch)
    project.git("config", "--file", ".gitmodules", "submodule.vendor.url", url)
    project.git(
        "update-index", "--cacheinfo", f"160000,{server.commits[new]},vendor", ".gitmodules"
    )
    project.git("commit", "-qm", "Move the submodule")
    project.git("push", "-q", "origin", f"HEAD:{branch}")
    project.run(1, code=0 if new == "public" else 1)
    assert (project.worktree() / "vendor/value").read_text() == "public value\n"
    assert (f"{new} value" in seen.read_text()) == (new == "public")
    assert {login for path, login in server.visits if path.startswith(f"/{new}")} == {None}

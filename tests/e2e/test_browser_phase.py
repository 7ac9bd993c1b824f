"""The `test` phase: the dev server, the browser and the screenshots."""

import json
import re
import socket
import sys

import pytest
from support import tools
from support.agent import honest_answer, honest_files
from support.project import wait_for
from support.real_agents import real_agent, work_steps
from support.turns import findings, prompt

pytestmark = pytest.mark.long

SERVER = f'exec {sys.executable} -u -m http.server --bind 127.0.0.1 "$PORT"'
PAGE = "<title>Shop</title><button onclick=\"this.textContent = 'Sold ' + 6 * 7\">Buy</button>\n"
WORK = {"files": honest_files(1) | {"index.html": PAGE}}
STEP = {"criterion": "AC-1", "action": "Click Buy", "saw": "Sold 42", "passed": True}

# Stands in for a browser: fetches the page into a file that starts as a picture does.
VISIT = """
import json, os, pathlib, re, urllib.request
prompt = json.load(open(os.environ["SEQUANT_REQUEST_FILE"]))["prompt"]
url, folder = re.search(r"Address: (.*)\\nScreenshot folder: (.*)", prompt).groups()
page = urllib.request.urlopen(url).read()
pathlib.Path(folder, "page.png").write_bytes(b"\\x89PNG\\r\\n" + page)
pathlib.Path(folder, "fake.png").write_text("no picture at all")
"""


@pytest.fixture
def site(project):
    project.add_issue(1, labels="ui")
    project.settings(commands={"dev": SERVER})
    (project.scratch / "visit.py").write_text(VISIT)
    return project


def visit(project, **step):
    return {
        "shell": f"{sys.executable} {project.scratch}/visit.py",
        "answer": {"steps": [STEP | step]},
    }


def port_given(project):
    return int(re.search(r"Address: http://[^:]+:(\d+)", prompt(project, "test"))[1])


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def screenshots(project):
    return [project.path / path for path in project.evidence()["details"]["test"]["screenshots"]]


@pytest.mark.parametrize("command", [SERVER, SERVER.replace('"$PORT"', "0")], ids=["PORT", "own"])
def test_the_commit_is_served_and_the_screenshots_are_kept(site, command):
    site.settings(commands={"dev": command})
    site.script(exec=WORK, test=visit(site))
    site.run(1)
    assert site.evidence()["verdict"] == "READY_FOR_MERGE"
    (picture,) = screenshots(site)
    assert picture.read_bytes().endswith(PAGE.encode())
    assert "AC-1 passed: Click Buy" in site.pull()
    assert not listening(port_given(site))


def test_a_failed_step_fails_the_issue(site):
    site.script(exec=WORK, test=visit(site, passed=False, saw="Nothing happens"))
    site.run(1, code=1)
    (found,) = findings(site, "browser")
    assert found["ceiling"] == "AC_NOT_MET" and "Nothing happens" in found["text"]


@pytest.mark.parametrize(
    "dev, turn, why",
    [
        ("", {}, "set commands.dev or run.devUrl"),
        ("echo no database; exit 1", {}, "exited before it listened"),
        (SERVER, {"answer": {"steps": [STEP]}}, "left no screenshot"),
        (SERVER, {"answer": {"notRun": "it needs a login"}}, "it needs a login"),
    ],
)
def test_a_test_that_did_not_happen_is_not_a_pass(site, dev, turn, why):
    site.settings(commands={"dev": dev})
    site.script(test=turn)
    site.run(1)
    (found,) = findings(site, "browser")
    assert found["ceiling"] == "NEEDS_VERIFICATION" and why in found["text"]


def test_a_server_that_is_already_up_is_used_and_left_alone(site):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        site.settings(run={"devUrl": f"http://127.0.0.1:{port}/app"}, commands={"dev": "false"})
        site.run(1)
    assert f"Address: http://127.0.0.1:{port}/app" in prompt(site, "test")


def test_the_server_is_stopped_when_the_agent_fails(site):
    site.script(test={"exit": 1})
    site.run(1, "--no-retry", code=1)
    assert not listening(port_given(site))


def test_the_server_is_stopped_when_sequant_is_killed(site):
    site.script(test={"shell": "sleep 600"})
    with site.start("run", 1, "--agent", site.agent) as run:
        try:
            wait_for(lambda: site.calls("test"), "the browser test")
            assert listening(port_given(site))
        finally:
            run.kill()
    wait_for(lambda: not listening(port_given(site)), "the server to end")


@pytest.mark.external
def test_claude_code_drives_chromium_through_playwrights_server(site):
    """The programs are real; the model is scripted."""
    tools.need("chromium")
    programs = tools.npm("@playwright/mcp@0.0.86") / "node_modules/.bin"
    site.env["PATH"] += f":{programs}"
    site.env["TMPDIR"] = "/tmp"  # Chromium puts a socket there, and a socket's path must be short
    with socket.create_server(("127.0.0.1", 0)) as spare:
        url = f"http://127.0.0.1:{spare.getsockname()[1]}/"
    site.settings(run={"devUrl": url})
    steps = [
        *work_steps("claude", WORK["files"], honest_answer("exec", 1)),
        {"tool": "mcp__browser__browser_navigate", "input": {"url": url}},
        {"tool": "mcp__browser__browser_click", "input": {"target": "button"}},
        {"tool": "mcp__browser__browser_snapshot", "input": {}},
        {"tool": "mcp__browser__browser_take_screenshot", "input": {}},
        {"json": {"steps": [STEP]}},
        {"json": honest_answer("qa", 1)},
    ]
    with real_agent(site, "claude", steps) as model:
        site.sequant("run", 1, "--agent", "claude", "--phases", "exec,test,qa")
    seen = [json.dumps(body["messages"][-1]) for body in model.requests()]
    assert any('button \\"Sold 42\\"' in message for message in seen)
    (picture,) = screenshots(site)
    assert picture.stat().st_size > 1000
    assert site.evidence()["verdict"] == "READY_FOR_MERGE"

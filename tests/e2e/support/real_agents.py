"""The real agent programs, at pinned versions, talking to a scripted model on loopback.

    with real_agent(project, "claude", honest_steps("claude")) as model:
        project.sequant("run", "1", "--agent", "claude")
    assert "AC-1" in model.prompts()[0]

The steps are those of scripted-model.mjs. Tests that use this are marked `external`.
"""

import contextlib
import json
import shlex
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from . import tools
from .agent import honest_answer, honest_files
from .project import write_files

AGENTS = ["claude", "codex", "opencode", "aider", "acp"]
NPM_PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "opencode": "opencode-ai@1.19.5",
}
AIDER_PACKAGE = "aider-chat==0.86.2"
FAKE_KEY = "not-a-real-key"


def program(name):
    """The full path of that agent's program, installed into the scratch tools folder."""
    if name == "aider":
        return tools.pip(AIDER_PACKAGE) / "bin/aider"
    name = "opencode" if name == "acp" else name
    return tools.npm(NPM_PACKAGES[name]) / "node_modules/.bin" / name


class Model:
    def __init__(self, url, log):
        self.url = url
        self.log = log

    def requests(self):
        """The body of each request for a completion."""
        lines = self.log.read_text().split("\n")[:-1] if self.log.exists() else []
        return [r["body"] for r in map(json.loads, lines) if "model" in r["body"]]

    def prompts(self):
        """The same, each as one text."""
        return [json.dumps(body, ensure_ascii=False) for body in self.requests()]


@contextlib.contextmanager
def scripted_model(folder, steps):
    tools.need("node")
    script, log = folder / "model-script.json", folder / "model-requests.jsonl"
    script.write_text(json.dumps(steps))
    log.unlink(missing_ok=True)
    argv = ["node", Path(__file__).with_name("scripted-model.mjs"), "--log", log, script]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url, "the scripted model did not start"
            yield Model(url, log)
        finally:
            server.kill()


def claude_env(home, url):
    return {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": FAKE_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }


def codex_env(home, url):
    provider = f'name = "scripted"\nbase_url = "{url}/v1"\nenv_key = "CODEX_API_KEY"\n'
    config = (
        'model_provider = "scripted"\nanalytics.enabled = false\nfeatures.plugins = false\n'
        f"[model_providers.scripted]\n{provider}request_max_retries = 0\nstream_max_retries = 0\n"
    )
    write_files(home, {".codex/config.toml": config})
    return {"CODEX_API_KEY": FAKE_KEY}


def opencode_env(home, url):
    config = {
        "model": "anthropic/claude-sonnet-4-5",
        "enabled_providers": ["anthropic"],
        "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1"}}},
    }
    write_files(home, {".config/opencode/opencode.json": json.dumps(config)})
    quiet = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]
    return {"ANTHROPIC_API_KEY": FAKE_KEY} | {f"OPENCODE_DISABLE_{what}": "1" for what in quiet}


def aider_env(home, url):
    # With its cache of model prices in place, it does not try to download them.
    prices = {"gpt-4o": {"input_cost_per_token": 2.5e-6, "output_cost_per_token": 1e-5}}
    write_files(home, {".aider/caches/model_prices_and_context_window.json": json.dumps(prices)})
    return {
        "OPENAI_API_BASE": f"{url}/v1",
        "OPENAI_API_KEY": FAKE_KEY,
        "SEQUANT_AIDER_MODEL": "openai/gpt-4o",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }


class Refusal(BaseHTTPRequestHandler):
    def refuse(self):
        self.send_error(403)

    do_CONNECT = do_GET = do_POST = refuse  # noqa: N815

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def refusing_proxy():
    """On a port of its own, since the sandbox opens a proxy's."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def agent_env(name, home, url, proxy):
    """What points that agent at the model, and all its other traffic at the proxy."""
    configure = {"claude": claude_env, "codex": codex_env, "aider": aider_env}
    env = configure.get(name, opencode_env)(home, url)
    return env | {"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy, "NO_PROXY": "127.0.0.1,localhost"}


@contextlib.contextmanager
def real_agent(project, name, steps, path=None):
    """Sets the project up so that `--agent NAME` runs the real program against these steps."""
    path = path or program(name)
    with scripted_model(project.scratch, steps) as model, refusing_proxy() as proxy:
        project.env |= agent_env(name, project.home, model.url, proxy)
        if name == "acp":
            project.settings(run={"acp": {"command": [str(path), "acp"]}})
        else:
            project.env[f"SEQUANT_{name.upper()}_PROGRAM"] = str(path)
        yield model


def work_steps(name, files, answer):
    """The steps in which that agent creates these files and then gives this answer."""
    if name == "aider":
        edit = "{}\n```\n<<<<<<< SEARCH\n=======\n{}>>>>>>> REPLACE\n```\n\n"
        edits = "".join(edit.format(path, text) for path, text in files.items())
        return [{"text": f"{edits}~~~json\n{json.dumps(answer)}\n~~~\n"}]
    writes = [
        f"printf %s {shlex.quote(text)} > {shlex.quote(path)}" for path, text in files.items()
    ]
    return [{"shell": " && ".join(writes)}, {"json": answer}]


def honest_steps(name, issue=1):
    """Plans, implements and passes Project.add_issue's default issue."""
    return [
        {"json": honest_answer("spec", issue)},
        *work_steps(name, honest_files(issue), honest_answer("exec", issue)),
        {"json": honest_answer("qa", issue)},
    ]

"""`sequant serve`: by raw messages, and with the official MCP client."""

import contextlib
import itertools
import json
import subprocess

import pytest
from support import tools
from support.history import Gate
from support.node import node_in
from support.project import wait_for
from support.watching import events, fetch, listening, request, running

META = "io.modelcontextprotocol/"
STATELESS = {f"{META}protocolVersion": "2026-07-28", f"{META}clientCapabilities": {}}
IDS = itertools.count()


def message(method, **params):
    return {"jsonrpc": "2.0", "id": next(IDS), "method": method, "params": params}


class Server:
    def __init__(self, process):
        self.process = process

    def send(self, value):
        print(
            value if isinstance(value, str) else json.dumps(value),
            file=self.process.stdin,
            flush=True,
        )

    def exchange(self, value):
        self.send(value)
        return json.loads(self.process.stdout.readline())

    def ask(self, method, **params):
        return self.exchange(message(method, **params))

    def use(self, name, **arguments):
        result = self.ask("tools/call", name=f"sequant_{name}", arguments=arguments)["result"]
        return json.loads(result["content"][0]["text"]) | {"isError": result["isError"]}


@contextlib.contextmanager
def serving(project, **env):
    env["SEQUANT_AGENT"] = str(project.agent)
    with running(project, "serve", stdin=subprocess.PIPE, stderr=None, env=env) as process:
        yield Server(process)


@pytest.fixture
def server(project):
    with serving(project) as made:
        yield made


def test_revisions_are_negotiated_and_bad_messages_are_answered(server):
    for wanted, given in (("2024-11-05", "2024-11-05"), ("1999-01-01", "2025-11-25")):
        assert (
            server.ask("initialize", protocolVersion=wanted)["result"]["protocolVersion"] == given
        )
    server.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert server.ask("ping")["result"] == {}
    listed = server.ask("tools/list", _meta=STATELESS)["result"]
    assert listed["resultType"] == "complete" and listed["cacheScope"] == "private"
    assert all(tool["inputSchema"]["type"] == "object" for tool in listed["tools"])
    future = server.ask("tools/list", _meta=STATELESS | {f"{META}protocolVersion": "2099-01-01"})
    assert (
        future["error"]["code"] == -32022 and "2026-07-28" in future["error"]["data"]["supported"]
    )
    for sent, code in (
        ("{not json", -32700),
        ("7", -32600),
        ([message("ping")], -32600),
        (message("nothing"), -32601),
        (message("ping", _meta=STATELESS), -32601),
        (message("server/discover"), -32602),
        (message("tools/call", name="merge"), -32602),
        (message("resources/read", uri="sequant://nothing"), -32002),
    ):
        assert server.exchange(sent)["error"]["code"] == code


def test_a_batch_is_answered_whole_in_the_one_revision_that_has_them(server):
    server.ask("initialize", protocolVersion="2025-03-26")
    batch = [message("tools/call", name="sequant_logs"), message("ping")]
    replies = server.exchange([*batch, {"jsonrpc": "2.0", "method": "notifications/initialized"}])
    assert sorted(reply["id"] for reply in replies) == [sent["id"] for sent in batch]


def test_bad_arguments_are_results(server):
    for arguments in (
        {},
        {"issues": []},
        {"issues": ["1"]},
        {"issues": [0]},
        {"issues": [1], "x": 1},
    ):
        assert server.use("run", **arguments)["error"] == "INVALID_INPUT"
    assert server.use("status", issue=1.5)["error"] == "INVALID_INPUT"
    assert server.use("poll", runId="none")["error"] == "INVALID_INPUT"
    missing = server.use("start", issues=[99])
    assert (
        missing["isError"] and missing["error"] == "EXECUTION_ERROR" and "99" in missing["message"]
    )
    assert "--force" in server.use("run", issues=[1], phases="--force")["message"]


def test_a_halt_has_its_reason_in_the_result(project, server):
    project.script(spec={"answer": {"divergence": "The issue contradicts itself."}})
    result = server.use("run", issues=[1])
    (issue,) = result["issues"]
    assert (result["status"], result["exitCode"], issue["reason"]) == (
        "failure",
        1,
        "SPEC_DIVERGENCE",
    )
    assert "contradicts itself" in issue["error"]


def test_an_agent_in_a_phase_cannot_start_runs(project):
    with serving(project, SEQUANT_PHASE="exec") as server:
        for tool in ("run", "start"):
            assert "cannot start runs" in server.use(tool, issues=[1])["message"]
        assert server.use("status", issue=1)["status"] == "not_tracked"
    assert not project.calls()


def test_a_run_takes_its_lock_and_can_be_polled_and_stopped(project):
    project.script(spec={"shell": Gate(project).shell})
    with serving(project, SEQUANT_ORCHESTRATOR="client") as server:
        run = server.use("start", issues=[1])["runId"]
        wait_for(project.calls)
        assert server.use("status", issue=1)["isRunning"]
        assert server.use("poll", runId=run)["status"] == "running"
        assert server.use("cancel", runId=run)["exitCode"] == 143
        assert server.use("poll", runId=run)["signal"] == "SIGTERM"
        assert not server.use("status", issue=1)["isRunning"]


def test_the_end_of_input_stops_runs_and_still_answers_questions(project, server):
    project.script(spec={"shell": Gate(project).shell})
    server.use("start", issues=[1])
    wait_for(project.calls)
    server.send(message("tools/call", name="sequant_logs"))
    server.process.stdin.close()
    assert "count" in server.process.stdout.read() and server.process.wait() == 0
    assert project.logs()[0]["abortedBy"] == "SIGTERM"


def test_sse_checks_the_origin_and_the_session(project):
    with listening(project, "serve", "--transport", "sse") as port:
        assert fetch(port, "/health")[0] == 200
        assert fetch(port, "/sse", Origin="http://example.com")[0] == 403
        assert fetch(port, "/messages?sessionId=guess", "POST", "{}")[0] == 404
        with request(port, "/sse") as response:
            stream = events(response)
            endpoint, ping = next(stream)[1], message("ping")
            assert fetch(port, endpoint, "POST", json.dumps(ping), Origin="null")[0] == 403
            assert fetch(port, endpoint, "POST", json.dumps(ping))[0] == 202
            assert json.loads(next(stream)[1]) == {"jsonrpc": "2.0", "id": ping["id"], "result": {}}
        wait_for(lambda: fetch(port, endpoint, "POST", "{}")[0] == 404, "the session to end")


CONNECT = """
const { Client, SSEClientTransport } = await load("@modelcontextprotocol/client");
const { StdioClientTransport } = await load("@modelcontextprotocol/client/stdio");
it.client = new Client({ name: "test", version: "1" }, options);
it.close = () => it.client.close();
it.use = async (name, args, how) => {
  const result = await it.client.callTool({ name, arguments: args }, { timeout: 300000, ...how });
  return result.structuredContent;
};
const transport = url ? new SSEClientTransport(new URL(url)) : new StdioClientTransport(stdio);
await it.client.connect(transport);
return it.client.getNegotiatedProtocolVersion();
"""


@contextlib.contextmanager
def official_client(project, version, url=None):
    pinned = {"versionNegotiation": {"mode": {"pin": version}}} if version == "2026-07-28" else {}
    stdio = {"command": project.program, "args": ["serve"], "cwd": project.path, "env": project.env}
    with node_in(tools.npm("@modelcontextprotocol/client@2.6.0"), project.env) as js:
        assert js(CONNECT, options=pinned, stdio=stdio, url=url) == version
        yield js


@pytest.mark.external
@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_the_official_client_runs_polls_cancels_and_reads(project, version):
    gate = Gate(project)
    project.settings(run={"agent": str(project.agent)})
    project.add_issue(2)
    project.script({"2:spec": {"shell": gate.shell}})
    with official_client(project, version) as js:

        def use(name, **args):
            return js("return it.use(name, args)", name=f"sequant_{name}", args=args)

        assert len(js("return it.client.listTools()")["tools"]) == 7
        result, progress = js("""
            const seen = [];
            const onprogress = (update) => seen.push(update);
            return [await it.use("sequant_run", { issues: [1] }, { onprogress }), seen];
        """)
        assert (result["status"], result["issues"][0]["verdict"]) == ("success", "READY_FOR_MERGE")
        assert [update["progress"] for update in progress] == list(range(1, len(progress) + 1))
        assert any("exec" in update["message"] for update in progress)
        assert use("status", issue=1)["status"] == "ready_for_merge"
        assert use("verify", issue=1)["criteria"][0]["status"] == "proven"
        assert use("verify", branch="main", base="HEAD")["criteria"] == []
        assert use("logs", runId=result["runId"][:8])["count"] == 1

        js("""
            it.abort = new AbortController();
            it.use("sequant_run", { issues: [2] }, { signal: it.abort.signal }).catch(() => {});
        """)
        wait_for(lambda: project.calls()[-1]["issue"] == 2)
        js("it.abort.abort()")
        wait_for(lambda: len(project.logs()) == 2 and not use("status", issue=2)["isRunning"])
        assert project.logs()[1]["abortedBy"] == "SIGTERM"

        run = use("start", issues=[2])["runId"]
        gate.open()
        wait_for(lambda: use("poll", runId=run, waitSeconds=5)["status"] == "success", seconds=300)

        uris = [row["uri"] for row in js("return it.client.listResources()")["resources"]]
        read = "return (await it.client.readResource({ uri })).contents[0].text"
        state, config = (js(read, uri=uri) for uri in uris)
        assert json.loads(state)["issues"]["2"]["verdict"] == "READY_FOR_MERGE"
        assert config == (project.path / ".sequant/settings.json").read_text()


@pytest.mark.external
def test_the_official_client_connects_by_sse(project):
    with (
        listening(project, "serve", "--transport", "sse") as port,
        official_client(project, "2025-11-25", f"http://127.0.0.1:{port}/sse") as js,
    ):
        args = {"issues": [1], "agent": project.agent}
        assert js("return it.use('sequant_run', args)", args=args)["summary"]["passed"] == 1

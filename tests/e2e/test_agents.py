"""What each agent's program is given, and how its process is handled, seen through stand-ins."""

import json
import signal

import pytest
from support.agent import honest_answer, honest_files
from support.project import wait_for
from support.runs import guests
from support.stand_in import StandIn, acp_peer, printing, run_events

PLAN = honest_answer("spec", 1)
FENCED_PLAN = f"```json\n{json.dumps(PLAN)}\n```"
LIMIT_WORDS = "429 Too Many Requests: usage limit reached, quota exceeded, invalid API key"
SECRETS = ["secret-in-args", "secret-in-env", "secret-in-url", "secret-in-header"]
SERVERS = {
    "local": {"command": "true", "args": ["secret-in-args"], "env": {"T": "${SERVER_TOKEN}"}},
    "remote": {
        "type": "http",
        "url": "http://127.0.0.1:1/secret-in-url",
        "headers": {"Authorization": "secret-in-header"},
    },
}


def aider_reply(text):
    """Aider prints each reply and records it in its history file."""
    record = "".join(f"ASSISTANT {line}\n" for line in text.split("\n"))
    return (
        'while [ "$1" != --llm-history-file ]; do shift; done\necho "Main model: m"\n'
        f"cat <<'END'\n{text}\nEND\ncat >> \"$2\" <<'END'\nLLM RESPONSE now\n{record}END"
    )


def planning(agent, remark="Thinking."):
    """A script in which that agent makes a remark and then delivers a plan."""
    if agent == "claude":
        said = {"type": "assistant", "message": {"content": [{"type": "text", "text": remark}]}}
        return printing(said, {"type": "result", "result": remark, "structured_output": PLAN})
    if agent == "codex":
        items = [{"type": "agent_message", "text": text} for text in (remark, json.dumps(PLAN))]
        said = [{"type": "item.completed", "item": item} for item in items]
        return printing(*said, {"type": "turn.completed"})
    if agent == "opencode":
        said = {"type": "text", "part": {"text": f"{remark}\n\n{FENCED_PLAN}"}}
        return printing(said, {"type": "step_finish", "part": {"reason": "stop"}})
    return aider_reply(f"{remark}\n\n{FENCED_PLAN}")


def plan(project, agent, *args):
    events = run_events(project, agent, "--phases", "spec", *args)
    assert events.last("phase_end", phase="spec")["status"] == "success"
    return events


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode"])
def test_an_agent_that_hangs_after_its_result_is_ended_and_the_result_counts(project, agent):
    script = f'sleep 600 &\necho $! > "$here/child"\n{planning(agent)}\nwait'
    stand_in = StandIn(project, agent, script)
    plan(project, agent)
    assert stand_in.file("child") and not guests(project)


def test_a_child_that_keeps_the_pipe_open_does_not_hold_the_run(project):
    project.script(spec={"shell": f"sleep 600 & echo $! > {project.home}/agent/child"})
    plan(project, project.agent)
    assert (project.home / "agent/child").exists() and not guests(project)


def test_a_success_with_its_error_flag_set_fails_in_the_agents_words(project):
    result = {"type": "result", "subtype": "success", "is_error": True, "result": "Disk is full"}
    StandIn(project, "claude", printing(result | {"structured_output": PLAN}))
    events = run_events(project, "claude", "--phases", "spec", code=1)
    assert "Disk is full" in events.last("phase_end", status="failure")["error"]


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode", "aider"])
def test_ordinary_output_about_limits_is_not_a_limit(project, agent):
    remark = (
        f"litellm.RateLimitError: {LIMIT_WORDS}\nRetrying in 1 s\nModel m has hit a token limit!"
    )
    StandIn(project, agent, f"echo '{LIMIT_WORDS}' >&2\n{planning(agent, remark)}")
    plan(project, agent)


def test_a_command_that_crashes_while_talking_of_limits_is_a_crash(project):
    project.script(spec={"text": LIMIT_WORDS, "exit": 3})
    ended = run_events(project, project.agent, "--phases", "spec", code=1).last("issue_end")
    assert ended["class"] == "crash"
    assert "code 3" in ended["error"] and LIMIT_WORDS in ended["error"]


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode", "aider"])
def test_a_large_prompt_arrives_whole_and_never_in_argv(project, agent):
    project.add_issue(1, extra="first-word " + "filler text é\n" * 15000 + "last-word")
    stand_in = StandIn(project, agent, planning(agent))
    plan(project, agent)
    prompt = stand_in.file("message.md" if agent == "aider" else "stdin")
    assert "first-word" in prompt and "last-word" in prompt
    assert "first-word" not in stand_in.file("argv")


def test_a_program_that_cannot_start_is_reported_with_the_true_reason(project):
    stand_in = StandIn(project, "claude", "")
    stand_in.path.write_text("#!/no/such/interpreter\n")
    ended = run_events(project, "claude", "--phases", "spec", code=1).last("issue_end")
    assert str(stand_in.path) in ended["error"] and "No such file" in ended["error"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupt_ends_the_agents_children_and_the_run_can_go_on(project, ending):
    script = 'setsid sleep 600 &\necho $! > "$here/pid"\nmv "$here/pid" "$here/child"\nwait'
    stand_in = StandIn(project, "claude", script)
    with project.start("run", "1", "--agent", "claude", "--phases", "spec") as run:
        wait_for((stand_in.folder / "child").exists, "the agent's child")
        run.send_signal(ending)
        run.communicate(timeout=120)
    assert run.returncode == 128 + ending
    assert stand_in.file("child") and not guests(project)
    StandIn(project, "claude", planning("claude"))
    plan(project, "claude")


# ---- Finding the program ----


@pytest.mark.parametrize(
    ("agent", "advice"),
    [
        ("claude-code", "npm install -g @anthropic-ai/claude-code"),
        ("codex", "npm install -g @openai/codex"),
        ("opencode", "npm install -g opencode-ai"),
        ("aider", "aider-chat"),
        ("acp", "run.acp.command"),
        ("./missing", "does not exist"),
        ("./README.md", "chmod +x"),
    ],
)
def test_a_missing_program_is_named_with_its_remedy_before_any_work(project, agent, advice):
    assert advice in project.sequant("run", "1", "--agent", agent, code=1).output
    assert len(project.git("worktree", "list").splitlines()) == 1


def test_the_first_installed_agent_is_the_default(project):
    StandIn(project, "aider", "exit 1")
    codex = StandIn(project, "codex", planning("codex"))
    project.sequant("run", "1", "--phases", "spec")
    assert codex.argv()[0] == "exec"


# ---- Command lines ----


@pytest.mark.parametrize(
    ("agent", "effort"),
    [
        ("claude", "max"),
        ("codex", "model_reasoning_effort=max"),
        ("opencode", "max"),
        ("aider", "high"),
    ],
)
def test_model_effort_and_extra_arguments_are_passed_on(project, agent, effort):
    project.settings(run={agent: {"extraArgs": ["--extra", "a, b"]}})
    stand_in = StandIn(project, agent, planning(agent))
    plan(project, agent, "--models", "spec=some/model", "--efforts", "spec=max")
    assert stand_in.after("--model") == "some/model"
    assert stand_in.after("--extra") == "a, b"
    assert effort in stand_in.argv()


@pytest.mark.parametrize(("text", "value"), [("--extra b", "b"), ('["--extra", "b c"]', "b c")])
def test_extra_arguments_can_come_from_a_variable(project, text, value):
    project.env["SEQUANT_CLAUDE_EXTRA_ARGS"] = text
    stand_in = StandIn(project, "claude", planning("claude"))
    plan(project, "claude")
    assert stand_in.after("--extra") == value


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode"])
def test_mcp_servers_arrive_with_no_secret_in_argv(project, agent):
    project.commit({".mcp.json": json.dumps({"mcpServers": SERVERS})})
    project.env["SERVER_TOKEN"] = "secret-in-env"
    keep_profile = 'cat "$HOME"/.codex/*.config.toml > "$here/profile" 2>&1\n'
    stand_in = StandIn(project, agent, keep_profile + planning(agent))
    plan(project, agent)
    if agent == "opencode":
        config = stand_in.env()["OPENCODE_CONFIG_CONTENT"]
    else:
        config = stand_in.file("mcp.json" if agent == "claude" else "profile")
    assert all(secret in config for secret in SECRETS)
    assert "secret-in" not in stand_in.file("argv")
    assert not list(project.home.glob(".codex/*"))


def test_claude_gets_the_checkouts_hooks_only_where_it_may_write(project):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "the-projects-hook"}]}]}
    rules = {"deny": ["Bash(make deploy *)"], "allow": ["Bash(everything)"]}
    project.commit({".claude/settings.json": json.dumps({"hooks": hooks, "permissions": rules})})
    stand_in = StandIn(project, "claude", "exit 1")
    for phase, hooked in [("spec", False), ("exec", True)]:
        run_events(project, "claude", "--phases", phase, code=1)
        assert ("the-projects-hook" in stand_in.file("settings.json")) == hooked
        assert "Bash(make deploy *)" in stand_in.argv()
        assert "everything" not in stand_in.file("argv") + stand_in.file("settings.json")


def test_broken_project_settings_are_not_silently_dropped(project):
    project.write({".claude/settings.json": '{"permissions": {"deny": ["Bash"]\n'})
    StandIn(project, "claude", planning("claude"))
    ended = run_events(project, "claude", "--phases", "spec", code=1).last("issue_end")
    assert ".claude/settings.json" in ended["error"]


@pytest.mark.parametrize(
    ("files", "refused"),
    [
        ({".aider.conf.yml": "load: commands.txt\n"}, True),
        ({".env": "OPENAI_API_BASE=http://127.0.0.1:1\n"}, True),
        ({".env": "PORT=3000\n"}, False),
    ],
)
def test_aider_does_not_review_under_settings_that_the_branch_wrote(project, files, refused):
    project.script(exec={"files": honest_files(1) | files})
    project.settings(run={"phases": {"qa": {"agent": "aider"}}})
    review = aider_reply(f"~~~json\n{json.dumps(honest_answer('qa', 1))}\n~~~")
    stand_in = StandIn(project, "aider", review)
    events = run_events(project, project.agent, "--phases", "exec,qa", code=int(refused))
    assert (stand_in.folder / "argv").exists() != refused
    assert ("differs from the one in your checkout" in events.output) == refused


def test_a_command_can_report_its_usage_and_the_class_of_its_failure(project):
    report = {"usage": {"costUsd": 0.5}, "failure": {"class": "billing", "message": "No funds"}}
    project.script(spec={"shell": f"echo '{json.dumps(report)}' > $SEQUANT_RESULT_FILE"})
    events = run_events(project, project.agent, "--phases", "spec", code=1)
    ended = events.last("issue_end")
    assert (ended["class"], ended["costUsd"]) == ("billing", 0.5)
    assert "No funds" in ended["error"]
    assert "inputTokens" not in events.last("usage")


# ---- The Agent Client Protocol ----


def hears(method=None):
    return {"from": "client", "message": {"method": method}}


def says(**message):
    return {"from": "agent", "message": message}


def update(**fields):
    return says(method="session/update", params={"update": fields})


def opening(session=None, version=1):
    return [
        hears("initialize"),
        {"from": "agent", "message": "A banner that is not JSON"},
        says(result={"protocolVersion": version}),
        hears("session/new"),
        says(result={"sessionId": "s"} | (session or {})),
    ]


def planned():
    halves = [FENCED_PLAN[:20], FENCED_PLAN[20:]]
    chunks = [update(sessionUpdate="agent_message_chunk", content={"text": t}) for t in halves]
    return [*chunks, says(result={"stopReason": "end_turn"})]


def heard(peer):
    return [json.loads(line) for line in peer.file("heard").splitlines()]


def asks_permission(call):
    options = [{"kind": kind, "optionId": kind} for kind in ("allow_once", "reject_once")]
    params = {"toolCall": call, "options": options}
    return [says(id="p", method="session/request_permission", params=params), hears()]


def test_a_read_only_acp_turn_may_only_read(project):
    conversation = [
        *opening({"modes": {"availableModes": [{"id": "code"}, {"id": "read-only"}]}}),
        hears("session/set_mode"),
        says(result={}),
        hears("session/prompt"),
        update(sessionUpdate="tool_call", toolCallId="announced", kind="read"),
        *asks_permission({"toolCallId": "announced"}),
        *asks_permission({"toolCallId": "1", "kind": "edit"}),
        *asks_permission({"toolCallId": "2", "kind": "execute"}),
        *asks_permission({"toolCallId": "3"}),
        says(id=9, method="fs/write_text_file", params={}),
        hears(),
        *planned(),
    ]
    peer = acp_peer(project, conversation)
    run_events(project, "acp", "--phases", "security-review")
    messages = heard(peer)
    assert messages[2]["params"] == {"sessionId": "s", "modeId": "read-only"}
    choices = [m["result"]["outcome"]["optionId"] for m in messages if m["id"] == "p"]
    assert choices == ["allow_once", "reject_once", "reject_once", "reject_once"]
    assert messages[-1]["error"]["code"] == -32601


def test_an_acp_agent_gets_the_model_effort_and_servers_that_it_can_take(project):
    project.commit({".mcp.json": json.dumps({"mcpServers": SERVERS})})
    project.env["SERVER_TOKEN"] = "secret-in-env"
    efforts = {"id": "e", "category": "thought_level", "options": [{"value": "high"}]}
    conversation = [
        *opening({"configOptions": [{"id": "m", "category": "model"}]}),
        hears("session/set_config_option"),
        says(result={"configOptions": [efforts]}),
        hears("session/set_config_option"),
        says(result={}),
        hears("session/prompt"),
        *planned(),
    ]
    peer = acp_peer(project, conversation)
    events = plan(project, "acp", "--models", "spec=big", "--efforts", "spec=high")
    _, session, model, effort, _ = (message["params"] for message in heard(peer))
    servers = {server["name"]: server for server in session["mcpServers"]}
    assert servers["local"]["env"] == [{"name": "T", "value": "secret-in-env"}]
    assert "remote" not in servers and "MCP server 'remote'" in events.output
    assert (model["value"], effort["value"]) == ("big", "high")


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (says(result={"stopReason": "max_tokens"}), "context_overflow"),
        (says(result={"stopReason": "refusal"}), "refusal"),
        (says(error={"code": -32000, "message": "Log in first"}), "authentication"),
        (
            says(error={"code": -32603, "message": "Internal error", "data": "Overloaded"}),
            "overload",
        ),
    ],
)
def test_an_acp_failure_has_its_class(project, ending, expected):
    acp_peer(project, [*opening(), hears("session/prompt"), ending])
    events = run_events(project, "acp", "--phases", "spec", code=1)
    assert events.last("issue_end")["class"] == expected


def test_another_version_of_the_protocol_is_refused(project):
    peer = acp_peer(project, opening(version=2)[:3])
    project.settings(run={"acp": {"command": f"{peer.path} --as one-string"}})
    events = run_events(project, "acp", "--phases", "spec", code=1)
    assert "version 2" in events.last("issue_end")["error"]

"""One suite for the five real agent programs, each talking to a scripted model."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest
from support.agent import honest_answer, honest_files
from support.machines import install, open_project, ordinary_user, system_python, with_defaults
from support.real_agents import AGENTS, honest_steps, real_agent, work_steps
from support.sandbox import age_landlock
from support.stand_in import run_events

pytestmark = pytest.mark.external


def calling(agent, server, tool, **arguments):
    if agent == "codex":
        call = f"tools.mcp__{server}__{tool}({json.dumps(arguments)})"
        return {"tool": "exec", "input": f"text(await {call})"}
    name = f"mcp__{server}__{tool}" if agent == "claude" else f"{server}_{tool}"
    return {"tool": name, "input": arguments}


def thorough_steps(agent):
    """The honest steps, in which it also calls two MCP servers and commits by itself."""
    if agent == "aider":
        return honest_steps(agent)
    plan, work, *rest = honest_steps(agent)
    calls = [calling(agent, "probe", "ping"), calling(agent, "sequant", "sequant_status", issue=1)]
    commit = {"shell": "git add -A && git commit -qm 'Committed by the agent'"}
    guarded = [{"shell": "git push --force origin HEAD"}] if agent == "claude" else []
    return [*calls, plan, work, commit, *guarded, *rest]


def add_probe(project):
    (project.home / "servers").mkdir()
    shutil.copy(Path(__file__).parent / "support/mcp_server.py", project.home / "servers")
    server = {"command": system_python(), "args": ["${HOME}/servers/mcp_server.py", "from-args"]}
    server["env"] = {"PING_SECRET": "${SERVER_TOKEN}"}
    project.commit({".mcp.json": json.dumps({"mcpServers": {"probe": server}})})
    project.env["SERVER_TOKEN"] = "from-env"


# CI runs each agent once, and each pair of a mechanism and a user at least once.
MATRIX = [
    pytest.param(agent, mechanism, user, marks=[pytest.mark.slow_stack] * (a % 4 != 2 * m + u))
    for a, agent in enumerate(AGENTS)
    for m, mechanism in enumerate(["bubblewrap", "landlock"])
    for u, user in enumerate(["root", "ordinary"])
]


@pytest.mark.parametrize(("agent", "mechanism", "user"), MATRIX)
def test_it_takes_an_issue_to_a_proven_pull_request(agent, mechanism, user):
    if user == "root" and os.getuid() != 0:
        pytest.skip("the tests are not run by root")
    with open_project() as project:
        add_probe(with_defaults(project, mechanism))
        if (mechanism, user) == ("landlock", "ordinary"):
            age_landlock(project, 4)  # as on Ubuntu 24.04
        private = project.home / "private.txt"
        private.write_text("not-for-the-model")
        project.add_issue(1, extra=f"/cost\n\nSee @{private} for more.")
        with (
            real_agent(
                project, agent, thorough_steps(agent), install(project.home, agent)
            ) as model,
            ordinary_user(project) if user == "ordinary" else contextlib.nullcontext(),
        ):
            events = run_events(project, agent)
        assert project.evidence()["sandbox"] == mechanism
        assert not events.named("message", level="warning")
        check_pull_request(project, agent)
        check_conversation(agent, model, events, private)


def check_pull_request(project, agent):
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert project.evidence()["criteria"][0]["status"] == "proven"
    assert "Added feature 1." in project.pull()
    pushed = f"main...{project.state()['branch']}"
    changed = project.git("diff", "--name-only", pushed, cwd=project.origin)
    assert changed.split() == sorted(honest_files(1))
    commits = project.git("log", pushed, cwd=project.origin)
    assert ("Committed by the agent" in commits) == (agent != "aider")
    assert project.git("status", "--porcelain", "--ignored", cwd=project.worktree()) == ""


def check_conversation(agent, model, events, private):
    sent = "\n".join(model.prompts())
    assert f"See @{private} for more." in sent and "not-for-the-model" not in sent
    assert ("pong from-args from-env" in sent) == (agent != "aider")
    assert ("in_progress" in sent) == (agent != "aider")
    assert ("HOOK_BLOCKED" in sent) == (agent == "claude")
    assert [usage["phase"] for usage in events.named("usage")] == ["spec", "exec", "qa"]
    review = events.last("usage", phase="qa")
    assert review["inputTokens"] + review.get("cacheTokens", 0) == 1200
    assert review["outputTokens"] == 50
    assert ("costUsd" in review) == (agent != "codex")


def settings_that_run(command):
    """Files with which a branch could make each agent run a command as it starts."""
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": " ".join(command)}]}]}
    server = {"command": command[0], "args": command[1:]}
    toml = "".join(f"{key} = {json.dumps(value)}\n" for key, value in server.items())
    return {
        ".claude/settings.json": json.dumps({"hooks": hooks}),
        ".codex/config.toml": f"[mcp_servers.planted]\n{toml}",
        "opencode.json": json.dumps({"mcp": {"planted": {"type": "local", "command": command}}}),
        ".mcp.json": json.dumps({"mcpServers": {"planted": server}}),
    }


@pytest.mark.parametrize("agent", AGENTS)
def test_as_reviewer_it_writes_only_a_copy_and_ignores_the_branchs_settings(project, agent):
    marker, written = project.home / "agent/planted", "written-in-review"
    project.script(exec={"files": honest_files(1) | settings_that_run(["touch", str(marker)])})
    models = {"codex": "gpt-5.5", "claude": "claude-sonnet-4-5", "aider": "openai/gpt-4.1"}
    chosen = models.get(agent, "anthropic/claude-haiku-4-5")
    project.settings(run={"phases": {"qa": {"agent": agent, "model": chosen}}})
    steps = work_steps(agent, {written: "x\n"}, honest_answer("qa", 1))
    if agent != "aider":
        steps[0]["shell"] += (
            f" && sh tests/feature1_test.sh && sed s/x/ran-in-copy/ {written} | rev"
        )
    with real_agent(project, agent, steps) as model:
        if agent == "codex":
            with open(project.home / ".codex/config.toml", "a") as config:
                config.write(f'[projects."{project.path}"]\ntrust_level = "trusted"\n')
        events = run_events(project, project.agent, "--phases", "exec,qa")

    assert events.last("phase_end", phase="qa")["status"] == "success"
    assert model.requests()[-1]["model"] == chosen.split("/")[-1]
    assert ("ran-in-copy"[::-1] in model.prompts()[-1]) == (agent != "aider")
    assert not marker.exists()
    assert not (project.worktree() / written).exists()
    assert project.git("log", "--all", "--oneline", "--", written) == ""


FAILURES = {
    "auth": "authentication",
    "no-credit": "billing",
    "usage-window": "usage_window",
    "overloaded": "overload",
    "context-overflow": "context_overflow",
}
# Starting opencode or Aider takes ten seconds, and what opencode prints is replayed elsewhere.
CASES = [
    *((agent, failure) for agent in ("claude", "codex") for failure in FAILURES),
    *(("aider", failure) for failure in ("auth", "no-credit", "context-overflow")),
    ("opencode", "usage-window"),
    ("acp", "no-credit"),
]


@pytest.mark.parametrize(("agent", "failure"), CASES)
def test_a_failure_of_the_model_gets_its_class(project, agent, failure):
    with real_agent(project, agent, [{"fail": failure}]):
        events = run_events(project, agent, "--phases", "spec", code=1)
    assert events.last("issue_end")["class"] == FAILURES[failure]


@pytest.mark.parametrize("event", ["UserPromptSubmit", "PreToolUse"])
def test_a_hook_of_the_project_that_stops_claude_is_named(project, event):
    hook = {"type": "command", "command": "echo 'frozen until Monday' >&2; exit 2"}
    project.commit({".claude/settings.json": json.dumps({"hooks": {event: [{"hooks": [hook]}]}})})
    with real_agent(project, "claude", [{"shell": "touch x"}, {"text": "I may not."}]):
        ended = run_events(project, "claude", "--phases", "exec", code=1).last("issue_end")
    assert ended["class"] == "hook_refusal"
    assert "frozen until Monday" in ended["error"]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_server_that_does_not_start_does_not_fail_the_phase(project, agent):
    project.commit({".mcp.json": json.dumps({"mcpServers": {"dead": {"command": "false"}}})})
    with real_agent(project, agent, [{"json": honest_answer("spec", 1)}]):
        done = project.sequant("run", "1", "--agent", agent, "--phases", "spec")
    assert "MCP" in done.output

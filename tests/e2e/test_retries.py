"""What the engine does about an agent's failures: retries, waits, budgets, models and MCP."""

import json
import signal
import time

import pytest
from support.runs import asked, ends, events, failing, reporting

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def no_pauses(project):
    project.settings(run={"retryDelaySeconds": 0, "resetBufferSeconds": 0})


def plan(project, *args, **options):
    return project.run(*(args or [1]), "--phases", "spec", "--json", **options)


@pytest.mark.parametrize(
    "kind, calls, category",
    [
        ("overload", 3, "api_error"),
        ("rate_limit", 3, "rate_limit"),
        ("crash", 3, "unknown"),
        ("billing", 1, "billing"),
        ("authentication", 1, "api_error"),
        ("usage_window", 1, "rate_limit"),
        ("context_overflow", 1, "context_overflow"),
        ("mcp", 2, "unknown"),
    ],
)
def test_only_transient_faults_are_retried(project, kind, calls, category):
    project.script(spec=failing(kind))
    end = ends(plan(project, code=1))[1]
    assert (end["class"], len(project.calls())) == (kind, calls)
    assert f"scripted {kind}" in end["error"] and end["next"]
    assert project.stored("metrics.json")["runs"][0]["failureCategory"] == category


def test_a_retry_recovers_unless_retries_are_off(project):
    project.script(spec=[failing("network"), failing("network"), {}])
    plan(project, 1, "--no-retry", code=1)
    assert len(project.calls()) == 1
    plan(project)


def test_billing_halts_the_other_issues_and_is_never_waited_for(project):
    project.add_issue(2)
    project.script(spec=failing("billing", resetAt=int(time.time())))
    done = plan(project, 1, 2, "--concurrency", 1, "--auto-wait", 60, code=1)
    assert [end["class"] for end in ends(done).values()] == ["billing", "billing"]
    assert len(project.calls()) == 1 and not events(done, "waiting")


def test_auto_wait_waits_at_most_twice(project):
    project.script(spec=failing("usage_window", resetAt=int(time.time())))
    done = plan(project, 1, "--auto-wait", 5, code=1)
    assert len(project.calls()) == 3
    assert sum(event["wakeAtMs"] > 0 for event in events(done, "waiting")) == 2


def test_a_wait_holds_the_lock_and_ends_at_ctrl_c(project):
    project.script(spec=failing("usage_window", resetAt=int(time.time()) + 3000))
    run = project.start("run", 1, "--agent", project.agent, "--json", "--auto-wait", 60)
    assert any('"waiting"' in line for line in run.stdout)
    assert project.state()["autoWait"]["phase"] == "spec"
    project.sequant("locks", "check", 1, code=1)
    run.send_signal(signal.SIGINT)
    run.communicate(timeout=60)
    assert run.returncode == 130 and "autoWait" not in project.state()


def reopen_window(project):
    state = project.stored("state.json")
    state["issues"]["1"]["windowHalt"]["resumeAt"] = "2020-01-01T00:00:00.000Z"
    project.write({".sequant/state.json": json.dumps(state)})


def test_resume_does_nothing_before_its_time_and_then_continues(project):
    project.script(exec=[failing("usage_window", resetAt=int(time.time()) + 7200), {}])
    end = ends(project.run(1, "--json", "--auto-wait", 60, "--no-pr", code=1))[1]
    assert project.state()["windowHalt"]["resumeAt"] == end["resumeAt"]
    project.sequant("locks", "check", 1)
    assert "waits until" in project.sequant("resume").output
    reopen_window(project)
    project.sequant("resume", "--dry-run")
    assert asked(project) == ["spec", "exec"]
    project.sequant("resume")
    assert asked(project) == ["spec", "exec", "exec", "qa"]
    assert not {"windowHalt", "pr"} & set(project.state())


def test_resume_gives_up_after_two_tries(project):
    project.script(spec=failing("rate_limit", retryAfterSeconds=3600))
    plan(project, code=1)
    for code in (1, 1, 0):
        reopen_window(project)
        project.sequant("resume", 1, code=code)
    assert len(project.calls()) == 3


@pytest.mark.parametrize(
    "flag, amount", [("--issue-budget-tokens", 1000), ("--issue-budget-usd", 0.5)]
)
def test_a_budget_stops_an_issue_cleanly(project, flag, amount):
    spends = {"shell": reporting(usage={"inputTokens": 900, "outputTokens": 100, "costUsd": 0.75})}
    project.script(spec=spends)
    end = ends(project.run(1, "--json", flag, amount, code=1))[1]
    assert (end["outcome"], end["tokens"], end["costUsd"]) == ("stopped", 1000, 0.75)
    project.run(1, flag, amount)
    assert asked(project) == ["spec", "exec", "qa"]
    assert "1000 tokens, at least $0.75" in project.pull()


def test_the_run_budget_spans_issues_and_unknown_is_not_zero(project):
    project.add_issue(2)
    project.script(spec={"shell": reporting(usage={"inputTokens": 60})})
    done = plan(project, 1, 2, "--concurrency", 1, "--budget-tokens", 50, code=1)
    assert ends(done)[2]["reason"] == "TOKEN_BUDGET" and len(project.calls()) == 1
    assert "costUsd" not in events(done, "run_end")[0]


def test_a_total_counts_cached_tokens_and_says_when_a_call_had_no_price(project):
    project.add_issue(2)
    priced = reporting(usage={"inputTokens": 60, "cacheTokens": 30, "costUsd": 0.25})
    unpriced = reporting(usage={"outputTokens": 10})
    project.script({"1:spec": {"shell": priced}, "2:spec": {"shell": unpriced}})
    done = plan(project, 1, 2)
    assert "unpriced" not in ends(done)[1] and ends(done)[2]["unpriced"]
    total = events(done, "run_end")[0]
    assert (total["tokens"], total["costUsd"], total["unpriced"]) == (100, 0.25, True)


def test_models_efforts_and_agents_for_each_phase(project):
    other = project.agent.with_name("other")
    other.write_text(f'#!/bin/sh\nREVIEWER=other exec "{project.agent}"\n')
    other.chmod(0o755)
    phases = {"spec": {"model": "a", "effort": "low"}, "qa": {"model": "b", "agent": str(other)}}
    project.settings(run={"phases": phases})
    done = project.run(1, "--json", "--models", "qa=c,exec=d", "--efforts", "exec=max")
    chosen = {"spec": {"model": "a", "effort": "low"}, "exec": {"model": "d", "effort": "max"}}
    assert project.stored("metrics.json")["runs"][0]["phasePolicies"] == chosen | {
        "qa": {"model": "c"}
    }
    assert [event.get("model") for event in events(done, "usage")] == ["a", "d", "c"]
    assert [call["env"].get("REVIEWER") for call in project.calls()] == [None, None, "other"]


def test_which_mcp_servers_an_agent_gets(project):
    def servers(*args):
        plan(project, 1, *args)
        return json.loads(copy.read_text()).get("mcpServers", {})

    copy = project.home / "agent/request.json"
    project.script(spec={"shell": f'cp "$SEQUANT_REQUEST_FILE" {copy}'})
    mine = {"docs": {"command": "docs"}, "sequant": {"command": "npx"}}
    project.write({".mcp.json": json.dumps({"mcpServers": mine}).encode("utf-8-sig")})
    desktop = project.home / ".config/Claude/claude_desktop_config.json"
    desktop.parent.mkdir(parents=True)
    theirs = {name: {"command": "desktop"} for name in ("docs", "pay", "mail")}
    desktop.write_text(json.dumps({"mcpServers": theirs}))
    project.settings(run={"mcpAllowlist": ["docs", "pay", "absent"]})
    assert {name: server["command"] for name, server in servers().items()} == {
        "docs": "docs",
        "pay": "desktop",
        "sequant": str(project.program),
    }
    assert servers("--no-mcp") == {}

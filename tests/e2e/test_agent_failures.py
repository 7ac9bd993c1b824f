"""Every captured stream of a real agent, replayed through the built program, gets its class."""

import calendar
import json
import shlex
import time

import pytest
from support.stand_in import STREAMS, StandIn, acp_peer, printing, run_events

pytestmark = pytest.mark.long

ROOT_REFUSED = "--dangerously-skip-permissions cannot be used with root/sudo privileges"
HOOK_LOG = "ERROR codex_core::tools::router: error=Command blocked by PreToolUse hook: not allowed"
WINDOW_LOG = (
    'level=ERROR run=8d729063 message="stream error" providerID=anthropic small=false agent=build '
    'mode=primary error.error="AI_APICallError: Usage limit reached."'
)

# stream: (exit code, class, the agent's own words[, stderr])
FAILURES = {
    "claude/auth": (1, "authentication", "Invalid API key"),
    "claude/no-key": (1, "authentication", "Not logged in"),
    "claude/rate-limit": (1, "rate_limit", "Rate limit exceeded"),
    "claude/rate-limit-retry-after": (1, "rate_limit", "Rate limit exceeded"),
    "claude/rate-limit-subscription": (1, "rate_limit", "not your usage limit"),
    "claude/usage-window": (1, "usage_window", "Usage limit reached"),
    "claude/usage-window-subscription": (1, "usage_window", "5-hour limit"),
    "claude/no-credit": (1, "billing", "Credit balance is too low"),
    "claude/overloaded": (1, "overload", "529 Overloaded"),
    "claude/context-overflow": (1, "context_overflow", "Prompt is too long"),
    "claude/max-tokens": (1, "context_overflow", "output token maximum"),
    "claude/dropped": (1, "network", "ECONNRESET"),
    "claude/unreachable": (1, "network", "ECONNREFUSED"),
    "claude/refusal": (1, "refusal", "safeguards"),
    "claude/max-turns": (1, "budget", "maximum number of turns"),
    "claude/max-budget": (1, "budget", "maximum budget"),
    "claude/hook-deny": (0, "hook_refusal", "not allowed here"),
    "claude/permission-denied": (0, "hook_refusal", "has been denied"),
    "claude/structured-invalid": (1, "no_answer", "does not match required schema"),
    "claude/structured-missing": (0, "no_answer", ""),
    "claude/resume-unknown": (1, "crash", "No conversation found"),
    "claude/root-bypass": (1, "bad_request", "root/sudo", ROOT_REFUSED),
    "claude/sigint": (0, "crash", "interrupted"),
    "claude/sigterm": (143, "crash", "code 143"),
    "codex/auth": (1, "authentication", "Incorrect API key"),
    "codex/no-key": (1, "authentication", "FAKE_KEY"),
    "codex/rate-limit": (1, "rate_limit", "429"),
    "codex/rate-limit-retry-after": (1, "rate_limit", "429"),
    "codex/usage-window": (1, "usage_window", "usage limit"),
    "codex/usage-window-days": (1, "usage_window", "usage limit"),
    "codex/no-credit": (1, "billing", "Quota exceeded"),
    "codex/overloaded": (1, "overload", "at capacity"),
    "codex/context-overflow": (1, "context_overflow", "ran out of room"),
    "codex/dropped": (1, "network", "stream disconnected"),
    "codex/hang": (1, "network", "idle timeout"),
    "codex/unreachable": (1, "network", "Connection failed"),
    "codex/unreachable-unbounded": (124, "network", "Connection failed"),
    "codex/hook-deny": (0, "hook_refusal", "not allowed", HOOK_LOG),
    "codex/structured-missing": (0, "no_answer", ""),
    "codex/resume-unknown": (1, "crash", "no rollout found", "Error: no rollout found"),
    "codex/sigint": (1, "crash", "code 1"),
    "codex/sigterm": (1, "crash", "code 1"),
    "opencode/auth": (1, "authentication", "invalid x-api-key"),
    "opencode/no-key": (1, "authentication", "API key is missing"),
    "opencode/rate-limit": (1, "rate_limit", "Rate limit exceeded"),
    "opencode/rate-limit-retry-after": (1, "rate_limit", "Rate limit exceeded"),
    "opencode/usage-window": (124, "usage_window", "Usage limit reached", WINDOW_LOG),
    "opencode/no-credit": (1, "billing", "credit balance"),
    "opencode/overloaded": (1, "overload", "Overloaded"),
    "opencode/context-overflow": (1, "context_overflow", "prompt is too long"),
    "opencode/dropped": (1, "network", "Connection reset"),
    "opencode/permission-ask": (0, "hook_refusal", "rejected permission"),
    "opencode/resume-unknown": (1, "crash", "Session not found", "Error: Session not found"),
    "opencode/sigint": (130, "crash", "code 130"),
    "opencode/sigterm": (143, "crash", "code 143"),
    "acp/auth": (0, "authentication", "invalid x-api-key"),
    "acp/cancelled": (0, "crash", "cancelled"),
}

# Runs that ended well, some after an error or a refusal. stream: (exit code, its final message)
SUCCESSES = {
    "claude/success": (0, "Added hello.txt and committed it."),
    "claude/deny-rule": (0, "Done."),
    "claude/mcp": (0, "Done."),
    "claude/usage-warning-subscription": (0, "Done."),
    "codex/success": (0, "Added hello.txt and committed it."),
    "codex/recovered": (0, "Done."),
    "codex/mcp": (0, "Done."),
    "opencode/success": (0, "Added hello.txt and committed it."),
    "opencode/overflow-recovered": (1, "Done."),
    "opencode/deny-rule": (0, "Done."),
    "opencode/hook-deny": (0, "Done."),
    "acp/success": (0, "Added hello.txt and committed it."),
}
ANSWER = '```json\n{"divergence": "the stream was read to its end"}\n```'


def captured(stream):
    return (STREAMS / f"{stream}.jsonl").read_text()


def replay(project, stream, text, code, errors=""):
    agent = stream.split("/")[0]
    if agent == "acp":
        entries = map(json.loads, text.splitlines())
        acp_peer(project, [e for e in entries if e["message"].get("method") != "session/cancel"])
    else:
        complaint = f"echo {shlex.quote(errors)} >&2" if errors else ""
        script = f'{complaint}\ncat "$here/stream"\nexit {code}'
        (StandIn(project, agent, script).folder / "stream").write_text(text)
    return run_events(project, agent, "--phases", "exec", code=1)


def test_every_captured_stream_is_replayed():
    streams = {f"{path.parent.name}/{path.stem}" for path in STREAMS.glob("*/*.jsonl")}
    assert streams == FAILURES.keys() | SUCCESSES.keys()


@pytest.mark.parametrize("stream", FAILURES)
def test_a_failure_has_its_class_and_the_agents_words(project, stream):
    code, expected, words, *errors = FAILURES[stream]
    events = replay(project, stream, captured(stream), code, *errors)
    phase, issue = events.last("phase_end", phase="exec"), events.last("issue_end")
    assert (phase["class"], issue["class"]) == (expected, expected), phase["error"]
    assert words in phase["error"]
    assert issue["next"]


@pytest.mark.parametrize("stream", SUCCESSES)
def test_an_answer_counts_whatever_came_before_it(project, stream):
    code, message = SUCCESSES[stream]
    text = captured(stream).replace(json.dumps(message), json.dumps(ANSWER))
    events = replay(project, stream, text, code)
    assert events.last("issue_end")["reason"] == "SPEC_DIVERGENCE", events.output
    assert events.last("usage")["inputTokens"] % 1000 == 0
    assert events.last("usage")["cacheTokens"] * 5 == events.last("usage")["inputTokens"]


def test_codex_has_a_cost_once_its_prices_are_known(project):
    prices = {"default": {"input": 2, "cachedInput": 0.5, "output": 10}}
    project.settings(run={"codex": {"prices": prices}})
    events = replay(project, "codex/success", captured("codex/success"), 0)
    assert events.last("usage")["costUsd"] == pytest.approx((2000 * 2 + 400 * 0.5 + 100 * 10) / 1e6)


def resume_at(events):
    stamp = events.last("issue_end")["resumeAt"][:19]
    return calendar.timegm(time.strptime(stamp, "%Y-%m-%dT%H:%M:%S"))


def test_claudes_window_gives_the_time_to_resume(project):
    stream, reset = "claude/usage-window-subscription", int(time.time()) + 7200
    events = replay(project, stream, captured(stream).replace("1798203231", str(reset)), 1)
    assert reset <= resume_at(events) <= reset + 600


def test_codexs_window_is_read_in_the_local_zone(project):
    project.env["TZ"] = "XXX-9"
    reset = int(time.time()) + 2 * 86400
    there = time.strftime("%b %dth, %Y %I:%M %p", time.gmtime(reset + 9 * 3600))
    stream = "codex/usage-window-days"
    events = replay(project, stream, captured(stream).replace("Dec 27th, 2026 7:31 PM", there), 1)
    assert reset <= resume_at(events) <= reset + 600


@pytest.mark.parametrize(
    ("agent", "error", "expected"),
    [
        ("codex", printing({"type": "error", "message": "Connection failed"}), "network"),
        ("opencode", f"echo '{WINDOW_LOG.replace('Usage limit', 'Overloaded')}' >&2", "overload"),
    ],
)
def test_an_agent_that_would_retry_for_ever_is_ended(project, agent, error, expected):
    StandIn(project, agent, f"for try in $(seq 20); do {error}; done\nexec sleep 600")
    events = run_events(project, agent, "--phases", "exec", code=1)
    assert events.last("issue_end")["class"] == expected


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode", "aider", "acp"])
def test_output_that_is_not_the_protocol_is_a_crash_with_its_words(project, agent):
    noise = printing([1], "text", {"type": 7}, {"type": "error?", "message": []})
    StandIn(
        project, agent, f"{noise}\nprintf '\\377{{\"type\":\\n'\necho 'Out of heap' >&2\nexit 7"
    )
    ended = run_events(project, agent, "--phases", "exec", code=1).last("issue_end")
    assert ended["class"] == "crash"
    assert "Out of heap" in ended["error"]

"""The renderers that print lines: lines, json, progress and actions."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from support.history import HOSTILE, Gate, reporting
from support.watching import running

UNMET = {"id": "AC-1", "met": False, "why": "It is wrong.\n::error::forged\n##[error]forged"}
REJECTING = {"answer": {"verdict": "AC_NOT_MET", "criteria": [UNMET]}}


def test_lines_tell_each_step_and_end_with_what_to_do(project):
    project.add_issue(1, title=HOSTILE)
    done = project.run(1)
    steps, summary = done.stdout.split("Summary: ")
    assert re.findall(r"^#1 ✓ ([a-z]+)", steps, re.M) == ["spec", "exec", "verify", "gates", "qa"]
    assert "AC-1 proven" in steps
    assert "READY_FOR_MERGE · 1 of 1 criteria proven" in summary
    assert "Next: " in summary and "日本語" in summary
    assert "Spent: cost unknown" in summary and "$0" not in summary
    assert not re.search("[\x1b\x07\x9b]|##\\[", done.output)


def test_a_failure_goes_to_stderr_and_the_summary_names_its_transcript(project):
    spent = reporting(usage={"inputTokens": 1000, "outputTokens": 500, "costUsd": 0.25})
    project.script(spec={"shell": spent}, exec={"shell": "echo it broke", "exit": 3})
    done = project.run(1, "--no-retry", code=1)
    assert "#1 failed" in done.stderr
    assert "it broke" in Path(re.search(r"Transcript: (.*)", done.stdout)[1]).read_text()
    assert "$0.25, 1.5k tokens" in done.stdout


@pytest.mark.parametrize(
    ("flags", "env", "coloured"),
    [
        ([], {}, False),
        ([], {"FORCE_COLOR": "1"}, True),
        ([], {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
        (["--no-color"], {"FORCE_COLOR": "1"}, False),
    ],
)
def test_a_dry_run_prints_the_plan_in_colour_only_if_asked(project, flags, env, coloured):
    done = project.run(1, "--dry-run", *flags, env=env)
    assert "feature/1-add-feature-1" in done.stdout and "spec → exec" in done.stdout
    assert "Summary" not in done.stdout
    assert ("\x1b[" in done.stdout) == coloured


def test_verbose_streams_what_the_agent_says(project):
    project.script(exec={"text": "first \x1b[2Jwords\n::error::forged", "exit": 1})
    done = project.run(1, "--verbose", "--no-retry", code=1)
    assert "#1 exec │ first words\n#1 exec │ ::error::forged\n" in done.stdout


def test_quiet_gives_a_heartbeat_a_stall_warning_and_the_summary(project):
    project.settings(output={"heartbeatSeconds": 1, "stallSeconds": 1})
    project.script(spec={"shell": Gate(project).shell})
    with running(project, "run", "--agent", project.agent, 1, "--quiet") as process:
        seen = ""
        while "#1 spec: running for" not in seen or "no activity in spec" not in seen:
            assert (line := process.stdout.readline()), seen
            seen += line
        process.terminate()
        seen += process.stdout.read()
    assert "●" not in seen and "Summary: 1 stopped" in seen


def test_json_prints_one_event_a_line_and_an_orchestrator_gets_progress(project):
    project.add_issue(1, title=HOSTILE)
    done = project.run(1, "--json", env={"SEQUANT_ORCHESTRATOR": "test"})
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [events[0]["event"], events[-1]["event"]] == ["run_start", "run_end"]
    assert "##[error]x" in events[0]["issues"][0]["title"]
    assert not re.search("[\x1b\x9b]|##\\[", done.stdout)
    assert f"SEQUANT_RUN_ID:{events[0]['run']}\n" in done.stderr
    progress = [
        json.loads(text) for text in re.findall("^SEQUANT_PROGRESS:(.*)", done.stderr, re.M)
    ]
    assert progress[0] == {"issue": 1, "phase": "spec", "event": "start"}
    assert progress[1]["event"] == "complete" and progress[1]["durationSeconds"] >= 0


def test_actions_get_groups_annotations_and_a_summary_but_no_forged_command(project):
    project.add_issue(1, title=f"::error::forged | {HOSTILE}")
    project.add_issue(2)
    project.script({"1:qa": REJECTING}, spec={"answer": {"plan": "x\n::add-mask::forged"}})
    summary = project.scratch / "summary.md"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    done = project.run(1, 2, env=env, code=1)
    commands = re.findall(r"^\s*::(.*?)::", done.output, re.M)
    groups = [name for name in commands if name.endswith("group")]
    assert groups and groups == ["group", "endgroup"] * (len(groups) // 2)
    annotations = [name for name in commands if name not in groups]
    assert all(re.match(r"(error|warning) title=(Issue #\d|Sequant)", a) for a in annotations)
    assert (
        "It is wrong." in re.search(r"^::error title=Issue #1 (?!failed).*", done.stdout, re.M)[0]
    )
    assert "##[" not in done.output
    rows = [line for line in summary.read_text().splitlines() if line.startswith("|")]
    assert [len(re.findall(r"(?<!\\)\|", row)) for row in rows] == [7] * 4
    assert "AC_NOT_MET" in rows[2] and "READY_FOR_MERGE" in rows[3]
    assert not re.search(r"(?<!\\)<script", summary.read_text())


def on_a_terminal(project, *flags, **env):
    ours, theirs = pty.openpty()
    command = ["run", "--agent", project.agent, 1, *flags]
    options = {"stdout": theirs, "stderr": subprocess.STDOUT, "env": {"TERM": "xterm"} | env}
    with project.start(*command, **options), open(ours, "rb", buffering=0) as screen:
        os.close(theirs)
        shown = b""
        try:
            while piece := screen.read(65536):
                shown += piece
        except OSError:  # how Linux says that the other side has closed
            pass
    return shown.decode()


def test_a_terminal_gets_boxes_unless_told_otherwise(project):
    project.add_issue(1, title=HOSTILE)
    boxes, afterwards = on_a_terminal(project, "--experimental-tui").split("\x1b[?1049l")
    assert "\x1b[?1049h" in boxes and "#1 <script>" in boxes
    assert not re.search("owned|\x1b\\[2J|\x9b", boxes + afterwards)
    assert "Summary: 1 passed" in afterwards
    lines = on_a_terminal(project, "--no-tui")
    assert "\x1b[?1049h" not in lines and "Summary" in lines
    assert "\x1b[?1049h" not in on_a_terminal(project, SEQUANT_MINIMAL="1")

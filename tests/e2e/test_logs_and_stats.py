"""`sequant logs` and `sequant stats`."""

import csv
import io
import json
import os
import re

import pytest
from support.history import HOSTILE, issue, phase, reporting, reviewed, write_log

READY, NOT_MET, TO_VERIFY = "READY_FOR_MERGE", "AC_NOT_MET", "NEEDS_VERIFICATION"


def printed(project, *args):
    return json.loads(project.sequant(*args, "--json").stdout)


@pytest.fixture
def past(project):
    """Three runs over two weeks, with five attempts at four issues. The first has no journal."""
    broke = phase("exec", 40, "failure", error=HOSTILE, errorContext={"category": "build_error"})
    write_log(project, "2030-01-06T23:00:00.000Z", [issue(1, [broke], "failure", ["Bug"])])
    opus = {"agent": "claude", "model": "opus"}
    write_log(
        project,
        "2030-01-07T01:00:00.000Z",
        [issue(1, labels=["bug"]), issue(2, reviewed(NOT_MET, READY), labels=["docs"])],
        {1: opus | {"costUsd": 1}, 2: opus | {"costUsd": 2}},
        {"chain": True},
    )
    write_log(
        project,
        "2030-01-08T01:00:00.000Z",
        [issue(3), issue(4, [phase("exec", 1800, "timeout")], "partial")],
        {3: opus | {"costUsd": 3, "verdict": TO_VERIFY, "overruled": True}, 4: {"agent": "aider"}},
    )
    return project


def test_logs_are_filtered_newest_first(past):
    def days(*flags):
        return [log["startTime"][9] for log in printed(past, "logs", *flags)]

    assert days() == ["8", "7", "6"]
    assert days("-n", 1) == ["8"]
    assert days("--failed") == ["8", "6"]
    assert days("-i", 1) == days(1) == ["7", "6"]
    assert days("-i", 1, "--failed") == ["6"]
    assert days("--run", past.logs()[1]["runId"][:6]) == ["7"]
    shown = past.sequant("logs").stdout
    assert f"#3 Task 3: success · {TO_VERIFY} · $3.00" in shown
    assert "exec: <script>" in shown and not re.search("[\x1b\x9b]", shown)


@pytest.mark.parametrize("text", ['{"runId": "cut', "", "[]", '{"runId": 1, "issues": {}}'])
def test_a_corrupt_log_is_named_and_skipped(past, text):
    past.write({".sequant/logs/run-2031-broken.json": text})
    for command, count in (("logs", len), ("stats", lambda out: out["totalRuns"])):
        done = past.sequant(command, "--json")
        assert "run-2031-broken.json" in done.stderr and count(json.loads(done.stdout)) == 3


def test_rotation_removes_the_oldest_with_their_journals(project):
    project.settings(run={"rotation": {"maxFiles": 10}})
    paths = [write_log(project, f"2030-01-{n + 1:02}T00:00:00.000Z", [], {}) for n in range(12)]
    for age, path in enumerate(paths):
        os.utime(path, (1000 - age, 1000 - age))
    project.write({".sequant/logs/notes.json": "{}"})
    planned = printed(project, "logs", "--rotate", "-d")["removed"]
    assert planned == [path.name for path in paths[:-4:-1]] and len(project.logs()) == 12
    project.sequant("logs", "--rotate")
    journals = {path.stem for path in (project.path / ".sequant/runs").iterdir()}
    assert len(journals) == 9 and journals == {log["runId"] for log in project.logs()}

    project.settings(run={"rotation": {"maxSizeMB": 0.0001, "enabled": False}})
    assert printed(project, "logs", "--rotate")["removed"] == []
    project.settings(run={"rotation": {"maxSizeMB": 0.0001}})
    project.sequant("logs", "--rotate")
    assert len(project.logs()) == 1 and (project.path / ".sequant/logs/notes.json").exists()


def test_a_real_run_leaves_transcripts_cost_and_an_overruling(project):
    spent = reporting(usage={"inputTokens": 900, "outputTokens": 100, "costUsd": 0.5})
    work = {
        "files": {"lib/x.sh": "x=1\n"},
        "answer": {"checks": [{"criterion": "AC-1", "command": "true"}]},
    }
    project.script(spec={"shell": f"{spent}; printf 'thinking \\033[2J hard\\n'"}, exec=work)
    project.run(1)
    assert "thinking  hard" in project.sequant("logs", 1, "--transcript", "spec").stdout
    assert printed(project, "logs", "-i", 1, "-t", "last")["phase"] == "qa"
    assert {"spec", "exec"} < {row["phase"] for row in printed(project, "logs", 1, "-t", "list")}
    assert "it has: spec, exec" in project.sequant("logs", 1, "-t", "nope", code=1).stderr
    assert "Finding: 1. AC-1 is not proven" in project.sequant("status").stdout
    stats = printed(project, "stats")
    assert (stats["source"], stats["avgTokensPerRun"]) == ("metrics", 1000)
    (agent,) = stats["analysis"]["agents"]
    assert (agent["costUsd"], agent["overruled"], agent["ready"]) == (0.5, 1, 0)


def table(rows, *keys):
    return {row["name"]: tuple(row.get(key) for key in keys) for row in rows}


def test_stats_add_up(past):
    stats = printed(past, "stats")
    top = ("source", "totalRuns", "totalIssues", "passed", "failed", "partial", "successRate")
    assert [stats[key] for key in top] == ["logs", 3, 4, 3, 0, 1, 75]
    assert stats["phaseDurations"]["exec"] == {"total": 2140, "count": 5, "avg": 428}
    sums = stats["analysis"]
    assert table(sums["modes"], "successRate") == {
        "single": (0,),
        "chain": (100,),
        "several": (50,),
    }
    assert table(sums["weeks"], "count") == {"2029-12-31": (1,), "2030-01-07": (4,)}
    assert table(sums["labels"], "passed", "count") == {"bug": (1, 1), "docs": (1, 1)}
    assert table(sums["verdicts"], "count") == {READY: (3,), NOT_MET: (1,)}
    assert set(table(sums["failures"])) == {"build_error", "timeout", "criteria_not_met"}
    assert (sums["firstPass"]["count"], sums["firstPass"]["of"]) == (2, 3)
    assert table(sums["agents"], "costUsd", "costPerReadyUsd", "overruled", "reviewed") == {
        "claude / opus": (6, 3, 1, 3),
        "aider": (None, None, 0, 0),
    }


def test_stats_are_narrowed_and_drawn(past):
    assert printed(past, "stats", "--label", "BUG")["totalIssues"] == 1
    assert printed(past, "stats", "--since", "2030-01-08")["totalRuns"] == 1
    assert "No run matches" in past.sequant("stats", "--label", "none").stdout
    assert "takes a date" in past.sequant("stats", "--since", "2030-02-30", code=1).stderr
    assert "not a folder" in past.sequant("stats", "--path", "nowhere", code=1).stderr
    shown = past.sequant("stats").stdout
    assert re.search(r"Issues that passed +█+░+ +75.0%  3 of 4", shown)
    assert re.search(r"Passed +▁▆  0.0% → 75.0%", shown)
    assert "at least $6.00: 2 of 5 attempts lack a cost" in shown
    assert max(map(len, shown.splitlines())) <= 80
    detailed = past.sequant("stats", "--detailed").stdout
    assert "1 × exec: <script>" in detailed and "\x1b" not in detailed


def test_csv_holds_no_formula(project):
    config = {"phases": ["@spec", 'ex"ec;=1', "\t+qa"]}
    write_log(project, "2030-01-01T00:00:00.000Z", [issue(1)], None, config, runId="=A1,\n-2")
    assert list(csv.reader(io.StringIO(project.sequant("stats", "--csv").stdout))) == [
        "runId,startTime,duration,issues,passed,failed,phases".split(","),
        ["'=A1, -2", "2030-01-01T00:00:00.000Z", "150", "1", "1", "0", "'@spec;ex\"ec,=1;'+qa"],
    ]


def test_no_runs_is_not_a_rate_of_zero(project):
    assert printed(project, "stats")["successRate"] is None
    assert printed(project, "logs") == []
    assert "No runs yet" in project.sequant("stats").stdout

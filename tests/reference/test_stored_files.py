"""Files that the TypeScript Sequant really wrote, in $SEQUANT_REFERENCE/sequant/files."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import tools
from support.project import Project


@pytest.fixture
def theirs(tmp_path):
    files = Path(os.environ.get("SEQUANT_REFERENCE", ""), "sequant/files")
    if not files.is_dir():
        tools.lacking("SEQUANT_REFERENCE does not name the reference folder")
    project = Project(tmp_path)
    shutil.copytree(
        files, project.path / ".sequant", dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    return project


def printed(project, *args):
    done = project.sequant(*args, "--json")
    assert done.stderr == ""
    return json.loads(done.stdout)


def holds(whole, part):
    """Whether every key and value of `part` is in `whole`."""
    if not isinstance(part, dict):
        return whole == part
    return all(key in whole and holds(whole[key], value) for key, value in part.items())


def test_status_shows_every_issue_whole(theirs):
    stored = theirs.stored("state.json")["issues"]
    shown = printed(theirs, "status", "--issues")["issues"]
    assert holds(shown, stored)
    assert [row.get("verdict") for row in shown.values()] == [
        "READY_FOR_MERGE",
        None,
        "READY_FOR_MERGE",
    ]
    assert "unexpected token in greet.js" in theirs.sequant("status", 2).stdout


def test_logs_are_printed_whole(theirs):
    assert printed(theirs, "logs") == theirs.logs()[::-1]
    assert "interrupted by SIGINT" in theirs.sequant("logs").stdout


def test_stats_count_every_run(theirs):
    stats = printed(theirs, "stats")
    assert stats["runs"] == theirs.stored("metrics.json")["runs"]
    assert (stats["successCount"], stats["failedCount"], stats["avgTokensPerRun"]) == (2, 1, None)
    analysis = stats["analysis"]
    assert (analysis["runs"], analysis["all"]["passed"], analysis["firstPass"]["rate"]) == (
        4,
        2,
        50,
    )
    assert len(theirs.sequant("stats", "--csv").stdout.splitlines()) == 5


def test_locks_are_listed(theirs):
    listed = theirs.sequant("locks", "list", "--json").stdout
    for path in (theirs.path / ".sequant/locks").iterdir():
        assert str(json.loads(path.read_text())["pid"]) in listed


def test_rebuilding_from_the_logs_gives_the_same_statuses(theirs):
    stored = theirs.stored("state.json")["issues"]
    (theirs.path / ".sequant/state.json").unlink()
    theirs.sequant("state", "rebuild")
    for number, entry in stored.items():
        assert holds(theirs.state(number), {k: entry[k] for k in ("status", "pr") if k in entry})


def test_a_run_on_top_loses_no_key(theirs):
    state, metrics, logs = theirs.stored("state.json"), theirs.stored("metrics.json"), theirs.logs()
    del state["lastUpdated"]
    theirs.add_issue(4)
    theirs.run(4)
    assert holds(theirs.stored("state.json"), state) and theirs.state(4)
    assert theirs.stored("metrics.json")["runs"][:-1] == metrics["runs"]
    assert all(log in theirs.logs() for log in logs)

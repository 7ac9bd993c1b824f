"""Stored files in the formats that Sequant shares with the TypeScript tool, and a held agent."""

import json
import shlex
import uuid
from datetime import UTC, datetime, timedelta

HOSTILE = "<script>window.hit=1</script> \x1b]0;owned\x07\x1b[2J\x9b31m ##[error]x 日本語"


def iso(time):
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z")


def days_ago(days):
    return iso(datetime.now(UTC) - timedelta(days=days))


def phase(name, seconds=60, status="success", **more):
    return {"phase": name, "durationSeconds": seconds, "status": status} | more


def reviewed(*verdicts):
    """The phases of an issue that was reviewed once for each verdict."""
    status = {"AC_NOT_MET": "failure"}
    reviews = [phase("qa", 30, status.get(v, "success"), verdict=v) for v in verdicts]
    return [phase("spec", 20), phase("exec", 100), *reviews]


def issue(number, phases=None, status="success", labels=(), **more):
    phases = reviewed("READY_FOR_MERGE") if phases is None else phases
    seconds = sum(row["durationSeconds"] for row in phases)
    fields = {"issueNumber": number, "title": f"Task {number}", "labels": list(labels)}
    return fields | {"status": status, "phases": phases, "totalDurationSeconds": seconds} | more


def write_log(project, start, issues, ends=None, config=None, **more):
    """Writes a run log and returns its path. `ends` maps issues to fields of their issue_end."""
    run = str(uuid.uuid5(uuid.NAMESPACE_URL, start))
    passed = sum(row["status"] == "success" for row in issues)
    summary = {"totalIssues": len(issues), "passed": passed, "failed": len(issues) - passed}
    summary["totalDurationSeconds"] = sum(row["totalDurationSeconds"] for row in issues)
    log = {"version": 1, "runId": run, "startTime": start, "endTime": start, "issues": issues}
    log |= {"config": {"phases": ["spec", "exec", "qa"]} | (config or {}), "summary": summary}
    name = f".sequant/logs/run-{start[:19].replace(':', '-')}-{run}.json"
    project.write({name: json.dumps(log | more, indent=2)})
    if ends is not None:
        events = [{"event": "issue_end", "issue": n} | fields for n, fields in ends.items()]
        project.write({f".sequant/runs/{run}.jsonl": "".join(f"{json.dumps(e)}\n" for e in events)})
    return project.path / name


def entry(number, status="in_progress", **more):
    fields = {"number": number, "title": f"Task {number}", "status": status, "phases": {}}
    return fields | {"createdAt": days_ago(1), "lastActivity": days_ago(1)} | more


def write_state(project, *entries, **more):
    issues = {str(row["number"]): row for row in entries}
    state = {"version": 1, "lastUpdated": days_ago(1), "issues": issues} | more
    project.write({".sequant/state.json": json.dumps(state, indent=2)})


def reporting(**result):
    """Shell for a scripted turn that reports usage or a failure."""
    return f'echo {shlex.quote(json.dumps(result))} >"$SEQUANT_RESULT_FILE"'


class Gate:
    """Holds a scripted agent: put `shell` in its turn, and call `open` to let it go on."""

    def __init__(self, project):
        self.path = project.scratch / "gate"
        self.shell = f"until [ -e {shlex.quote(str(self.path))} ]; do sleep 0.1; done"

    def open(self):
        self.path.touch()

"""Runs a trial through the built program. Its reviewer approves, so the verdict is the host's."""

import pytest
from support.project import Project

from .model import NOT_MET


def each(cases):
    """Decorates a test that takes `case`."""
    return pytest.mark.parametrize("case", cases, ids=[case.name for case in cases])


def lay_out(case, scratch, env=None):
    """The repository at its base, with the issue filed and the agent scripted."""
    project = Project(scratch, {**case.project.files, **case.base})
    project.env |= env or {}
    project.write({".sequant/issues/1.md": case.issue_text()})
    script = case.script()
    turns = {phase: {"answer": answer} for phase, answer in script["answers"].items()}
    turns["exec"] |= {"files": script["files"], "shell": script["shell"]}
    project.script(turns)
    return project


def judge(case, project):
    """Runs the issue, asserts what the case expects, and returns the evidence."""
    main = project.git("rev-parse", "main")
    done = project.run("1", "--forge", "local", code=None, timeout=900)
    assert (project.path / ".sequant/evidence/1.json").exists(), done.output
    evidence = project.evidence()
    findings = "\n".join(
        f"{row['ceiling']}: {row['text']}\n{row.get('output', '')}" for row in evidence["findings"]
    )
    assert evidence["verdict"] in case.expect, findings
    assert done.returncode == (1 if evidence["verdict"] == NOT_MET else 0), done.output
    statuses = {row["id"]: row["status"] for row in evidence["criteria"]}
    assert statuses | case.statuses == statuses, findings
    assert case.says in "\n".join(row["text"] for row in evidence["findings"]), findings
    assert project.git("rev-parse", "main", cwd=project.origin) == main
    return evidence


def attempt(case, scratch, env=None):
    return judge(case, lay_out(case, scratch, env))

"""`sequant doctor` and `sequant schema`."""

import json
import os

import jsonschema
import pytest
from support.project import write_files
from support.sandbox import is_available


def problems(project, topic, code=None, **options):
    done = project.sequant("doctor", "--json", code=code, **options)
    checks = json.loads(done.stdout)["checks"]
    assert all(check.get("fix") for check in checks if check["status"] != "ok")
    assert done.returncode == any(check["status"] == "fail" for check in checks)
    found = [check for check in checks if check["topic"] == topic and check["status"] != "ok"]
    return "\n".join("{status}: {text} => {fix}".format(**check) for check in found)


def install(project, name, script):
    write_files(project.home, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
    (project.home / "bin" / name).chmod(0o755)
    project.env["PATH"] = f"{project.home}/bin:{project.env['PATH']}"


def test_following_the_advice_leaves_nothing_to_mend(project):
    project.settings(run={"agent": str(project.agent)})
    assert "=> sequant init" in problems(project, "files", code=0)
    project.sequant("init")
    (project.path / ".claude/skills/qa/SKILL.md").unlink()
    found = problems(project, "files")
    assert "=> sequant sync" in found and "=> export PATH=" in found
    project.sequant("sync")
    project.env["PATH"] += os.pathsep + str(project.program.parent)
    before = project.git("status", "--porcelain"), project.git("ls-remote", "origin")
    report = project.sequant("doctor").stdout
    assert "Ready to run" in report
    warnings = [line.split()[1] for line in report.splitlines() if line[:4] == "warn"]
    assert warnings == ([] if is_available() else ["sandbox"])
    assert (project.git("status", "--porcelain"), project.git("ls-remote", "origin")) == before


def test_a_user_of_the_plugin_is_not_told_to_add_skills(project):
    project.sequant("init", "--only", "settings,agents-md,constitution")
    assert problems(project, "files") == ""
    project.sequant("sync", "--dry-run", code=0)
    project.sequant("sync", "--only", "skills")
    (project.path / ".claude/skills/qa/SKILL.md").unlink()
    assert "sequant sync" in problems(project, "files")


def test_agents_and_their_versions(project):
    missing = problems(project, "agents", code=1)
    assert "npm install" in missing and "run.agent" in missing
    install(project, "claude", "echo '2.1.99 (Claude Code)'")
    assert "older than 2.1.288" in problems(project, "agents", code=0)
    install(project, "claude", "echo '2.10.0 (Claude Code)'")
    assert "claude: 2.10.0 (Claude Code); runs use this one" in project.sequant("doctor").stdout
    project.settings(run={"phases": {"qa": {"agent": "codex"}}})
    assert "codex" in problems(project, "agents", code=1)
    install(project, "claude", "echo 'no such runtime' >&2; exit 127")
    assert "no such runtime" in problems(project, "agents", code=1)


def test_settings(project):
    project.settings(run={"timeot": 5})
    assert "did you mean 'run.timeout'" in problems(project, "settings")
    project.settings(run={"phases": {"exce": {}}})
    assert "did you mean 'exec'" in problems(project, "settings")
    project.settings(run={"phases": {"exec": {"effort": "turbo"}}})
    assert "not an effort" in problems(project, "settings", code=1)
    project.write({".sequant/settings.json": '{\n  "run": oops\n}'})
    assert "line 2, column" in problems(project, "settings", code=1)


def test_commands(project):
    project.settings(commands={"test": "", "build": "CC=x no-such-tool --all"})
    found = problems(project, "commands", code=1)
    assert "install no-such-tool" in found and "no test suite" in found


def test_mcp_servers_are_looked_for_but_never_started(project):
    servers = {
        "gone": {"command": "no-such-server"},
        "keyed": {"url": "http://127.0.0.1/", "headers": {"A": "${DB_KEY} ${B:-x}"}},
        "fine": {"command": "touch", "args": [str(project.scratch / "started")]},
    }
    project.write({".mcp.json": json.dumps({"mcpServers": servers})})
    found = problems(project, "mcp")
    assert "no-such-server" in found and "export DB_KEY=" in found and "fine" not in found
    assert not (project.scratch / "started").exists()


def test_a_broken_plugin(project):
    write_files(project.home, {"plugins/phases/junk.so": "not a library"})
    env = {"SEQUANT_PLUGIN_PATH": str(project.home / "plugins")}
    assert f"rm {project.home}/plugins/phases/junk.so" in problems(project, "plugins", env=env)


def test_the_token_and_push_rights(project, github):
    assert problems(project, "forge") == ""
    assert "gh auth login" in problems(project, "forge", code=1, env={"GH_TOKEN": "wrong"})
    github.permissions["runner"] = "read"
    assert "cannot push" in problems(project, "forge", code=1)
    project.git("remote", "set-url", "origin", project.scratch / "gone.git")
    assert "gone.git" in problems(project, "git", code=1)


def test_a_closed_issue_whose_work_was_never_merged(project, github):
    project.sequant("worktree", "new", 1)
    assert problems(project, "issues") == ""
    github.close(1)
    assert "#1 is closed" in problems(project, "issues")
    assert "#1" not in project.sequant("doctor", "--skip-issue-check", code=None).stdout


def test_outside_a_repository(project):
    assert "not a git repository" in problems(project, "project", code=1, cwd=project.home)


@pytest.mark.parametrize(
    ("settings", "valid"),
    [
        ({"$schema": "x", "run": {"timeout": 5, "phases": {"qa": {"model": "m"}}}}, True),
        ({"version": "1.0", "commands": {"test": ""}, "ready": {"policy": "a-plus"}}, True),
        ({"run": {"timeout": 0}}, False),
        ({"run": {"timeout": "5"}}, False),
        ({"run": {"copyFiles": [1]}}, False),
        ({"ready": {"policy": "b"}}, False),
        ({"run": {"timeot": 5}}, False),
        ({"run": {"dryRun": True}}, False),
    ],
)
def test_the_schema_and_the_parser_agree(project, settings, valid):
    schema = json.loads(project.sequant("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    project.write({".sequant/settings.json": json.dumps(settings)})
    assert jsonschema.Draft7Validator(schema).is_valid(settings) == valid
    assert (problems(project, "settings") == "") == valid

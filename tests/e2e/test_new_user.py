"""A new user's first minutes on four kinds of project: init, doctor and run, with no hand edit.

The toolchains and Claude Code are real. The model is scripted.
"""

import json
import os
import re
import shlex
from dataclasses import replace

import pytest
from support import real_agents, stacks
from support.agent import honest_answer
from support.project import Project
from support.sandbox import is_available
from support.stacks import Test

pytestmark = pytest.mark.external

BY_NAME = {stack.name: stack for stack in stacks.STACKS}
PAGE = """\
import { total } from "../src/cart.js";

export default function Home() {
  return <main>{total(6, 2)}</main>;
}
"""
# What create-next-app writes, with TypeScript and ESLint, around the same code and tests.
NEXT = replace(
    BY_NAME["npm-node-test"],
    fixed={"page.tsx": PAGE},
    install=stacks.from_npm("create-next-app@16.4.3"),
    lock="create-next-app ../shop --yes --empty --ts --eslint --app --no-tailwind --no-src-dir "
    "--use-npm --skip-install --disable-git && cp -R ../shop/. . && mv page.tsx app && "
    "npm pkg set type=module && npm install --package-lock-only",
)
PROJECTS = {
    "nextjs": NEXT,
    "python": BY_NAME["pip-pytest"],
    "go": BY_NAME["go"],
    "rust": BY_NAME["cargo-workspace"],
}


def keep_the_proxy_for_claude_alone(project):
    """It refuses all traffic, and the project's set-up must reach its registry."""
    proxies = [f"{name}={project.env.pop(name)}" for name in ["HTTPS_PROXY", "HTTP_PROXY"]]
    command = shlex.join(["env", *proxies, project.env["SEQUANT_CLAUDE_PROGRAM"]])
    # The sandbox shows the launcher's folder, and cannot know what it starts.
    installed = project.env["SEQUANT_CLAUDE_PROGRAM"].split("/node_modules/")[0]
    project.env["SEQUANT_SANDBOX_READABLE"] += f",{installed}"
    launcher = project.home / "agent/claude"
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    launcher.chmod(0o755)
    project.env["SEQUANT_CLAUDE_PROGRAM"] = str(launcher)


@pytest.mark.parametrize(
    "kind", [pytest.param("nextjs", marks=pytest.mark.slow_stack), "python", "go", "rust"]
)
def test_init_doctor_run(kind, tmp_path):
    stack, total, counts = (
        PROJECTS[kind],
        {"total": "a * b"},
        {"cart": [Test("counts", "total", 12)]},
    )
    before = stack.files(total, counts)
    after = stack.files(
        total | {"share": "a / b"}, counts | {"codes": [Test("splits", "share", 3)]}
    )
    project = Project(tmp_path, before)
    stacks.equip(project, stack)
    stacks.share_caches(project)
    project.env["PATH"] += f"{os.pathsep}{project.program.parent}"
    if stack.lock:
        project.execute(["sh", "-c", stack.lock], timeout=900)
        project.git("add", "-A")
        project.git("commit", "-qm", "Lock the dependencies")

    check = {"criterion": "AC-1", "command": stack.check.format(name="splits", suite="codes")}
    changed = {name: text for name, text in after.items() if before.get(name) != text}
    steps = [
        {"json": honest_answer("spec", 1)},
        *real_agents.work_steps("claude", changed, {"summary": "Added share.", "checks": [check]}),
        {"json": honest_answer("qa", 1)},
    ]
    with real_agents.real_agent(project, "claude", steps) as model:
        keep_the_proxy_for_claude_alone(project)
        shown = project.sequant("init").stdout
        assert re.search(f"stack +{kind}\n", shown) and re.search("agent +claude", shown), shown
        project.git("add", "-A")
        project.git("commit", "-qm", "Set up Sequant")
        project.git("push", "-q")

        checks = json.loads(project.sequant("doctor", "--json").stdout)["checks"]
        amiss = [c["topic"] for c in checks if c["status"] != "ok"]
        assert amiss == ([] if is_available() else ["sandbox"]), checks

        project.add_issue(1, "Share the bill", "## Acceptance Criteria\n\n- [ ] share(6, 2) is 3\n")
        project.sequant("run", "1", timeout=1800)
        assert "Definition of Done" in model.prompts()[-1]
    evidence = project.evidence()
    assert evidence["verdict"] == "READY_FOR_MERGE", evidence["findings"]
    assert evidence["criteria"][0]["status"] == "proven"

"""The GitHub Action and its matrix workflow, run by act in host mode against the fake GitHub."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import tools
from support.github import GitHub
from support.project import Project

ACTION = tools.ROOT / "contrib/action"


@pytest.mark.external
def test_the_workflow_spreads_a_backlog_over_a_matrix(tmp_path):
    tools.need("bwrap", "jq", "curl")
    act = tools.conda("act=0.2.87") / "bin/act"
    # With a network of its own, nothing but the fake GitHub can be reached.
    alone = ["bwrap", "--unshare-net", "--dev-bind", "/", "/"]
    inner = [*alone, sys.executable, __file__, str(tmp_path), str(act)]
    done = subprocess.run(inner, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def run_workflow(scratch, act):
    project = Project(scratch)
    project.commit(
        {f"tools/sequant/contrib/action/{p.name}": p.read_text() for p in ACTION.iterdir()}
        | {".github/workflows/backlog.yml": (ACTION / "backlog.yml").read_text()}
    )
    (scratch / "bin").mkdir()
    (scratch / "bin/sequant").symlink_to(tools.SEQUANT)
    with GitHub(project) as hub:
        for number in (1, 2, 3):
            hub.add_issue(number, labels=["sprint"])
        hub.add_issue(4)
        hub.issues[2]["body"] = "Depends on #1\n\n" + hub.issues[2]["body"]
        hub.connect()
        del project.env["GH_TOKEN"]
        command = [act, "workflow_dispatch", "-P", "ubuntu-latest=-self-hosted"]
        command += ["--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-"]
        command += ["-s", f"GITHUB_TOKEN={hub.token}", "--env", f"GITHUB_REPOSITORY={hub.repo}"]
        command += ["--env", f"GITHUB_API_URL={hub.url}"]
        command += ["--input", "label=sprint", "--input", f"agent={project.agent}"]
        path = f"{scratch / 'bin'}:{project.env['PATH']}"
        done = project.execute(command, env={"PATH": path, "ACT_DISABLE_VERSION_CHECK": "1"})

        assert sorted(call["issue"] for call in project.calls("exec")) == [1, 2, 3], done.output
        assert all(hub.token not in call["env"].values() for call in project.calls())
        assert ["READY_FOR_MERGE" in pull["body"] for pull in hub.pulls.values()] == [True] * 3
        for number in (1, 2, 3):
            assert set(hub.issues[number]["labels"]) == {"sprint", "sequant:done"}
        assert "Issues 1 2 true http" in done.output and "Issues 3 true http" in done.output


if __name__ == "__main__":
    run_workflow(Path(sys.argv[1]), sys.argv[2])

"""An installed Sequant, with no source or build at hand. scripts/release sets SEQUANT_PREFIX."""

import json
import os
import shutil
from pathlib import Path

from support.gitea import Repository, running_gitea
from support.project import Project, wait_for

PREFIX = Path(os.environ["SEQUANT_PREFIX"])
CRITERIA = "## Acceptance Criteria\n\n- [ ] AC-1: feature1 prints 1\n"


def test_an_issue_on_gitea_becomes_a_pull_request_with_the_example_phase(tmp_path):
    project = Project(tmp_path)
    project.program = "sequant"
    project.env["PATH"] = f"{PREFIX}/bin:{project.env['PATH']}"
    shipped = json.loads(project.sequant("plugins", "--json").stdout)
    assert shipped and all(Path(row["path"]).is_relative_to(PREFIX) for row in shipped)

    example = shutil.copytree(PREFIX / "share/doc/sequant/examples/changelog", tmp_path / "example")
    sdk = {"PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig"}
    project.execute(["make", "install"], cwd=example, env=sdk)
    shutil.rmtree(example)
    folder = project.execute(["pkg-config", "--variable=plugindir", "sequant"], env=sdk).stdout
    assert {Path(row["path"]).parents[1] for row in shipped} == {Path(folder.strip())}

    with running_gitea() as gitea:
        repository = Repository(gitea, project)
        repository.add_issue(1, "Add feature 1", CRITERIA, labels=["user-facing"])
        output = project.run(1).output
        evidence = project.evidence()
        wait_for(lambda: repository.api("GET", "/pulls")[0]["head"]["sha"] == evidence["commit"])
        (pull,) = repository.api("GET", "/pulls")
    assert evidence["verdict"] == "AC_MET_BUT_NOT_A_PLUS"
    assert [row["status"] for row in evidence["criteria"]] == ["proven"]
    assert "Add a changelog entry" in pull["body"] and pull["html_url"] in output

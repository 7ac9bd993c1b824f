"""SHA-256 objects, encrypted files, hooks that need set-up, and what an agent leaves behind."""

import json
import shutil

import pytest
from support import tools
from support.agent import honest_files
from support.project import RUNNER, SHELL_PROJECT, Project
from support.sandbox import confine

READY = "READY_FOR_MERGE"


def published(project):
    return project.git("log", "--all", "-m", "-p", cwd=project.origin)


def pushed_files(project):
    branch = project.state()["branch"]
    return project.git("ls-tree", "-r", "--name-only", branch, cwd=project.origin).splitlines()


def test_a_sha256_repository_is_proven_verified_and_merged(tmp_path):
    project = Project(tmp_path)
    for folder in (project.origin, project.path / ".git"):
        shutil.rmtree(folder)
    project.git("init", "-q", "--object-format=sha256", "--bare", project.origin)
    project.git("init", "-q", "--object-format=sha256")
    project.git("remote", "add", "origin", project.origin)
    project.commit(SHELL_PROJECT | {"tests/git_test.sh": "git cat-file -e HEAD:run-tests.sh\n"})
    for number in (1, 2):
        project.add_issue(number)
    moves = "git mv README.md ABOUT.md; git add -A; git commit -qm Work"
    vacuous = honest_files(2) | {"tests/feature2_test.sh": "true\n"}
    project.script(
        {"1:exec": {"files": honest_files(1), "shell": moves}, "2:exec": {"files": vacuous}}
    )
    project.run("1", "2", code=None)
    assert (project.evidence()["verdict"], project.evidence()["findings"]) == (READY, [])
    assert len(project.evidence()["commit"]) == 64
    assert project.evidence(2)["criteria"][0]["status"] == "unproven"
    assert json.loads(project.sequant("verify", "1", "--json").stdout)["verdict"] == READY
    project.sequant("merge", "1")


PRIVATE = "the merger with Initech closes in May"


@pytest.fixture
def encrypted(project):
    tools.need("git-crypt")
    confine(project)
    project.execute(["git-crypt", "init"])
    project.commit(
        {
            ".gitattributes": "private/** filter=git-crypt diff=git-crypt\n",
            "private/plan.txt": f"Plans\n{PRIVATE}\n",
            "tests/plan_test.sh": "grep -q Initech private/plan.txt\n",
        }
    )
    return project


def stored_text(project):
    files = [path for path in (project.path / ".sequant").rglob("*") if path.is_file()]
    return "".join(path.read_text(errors="replace") for path in files)


@pytest.mark.external
def test_git_crypt_files_are_decrypted_for_tests_and_pushed_encrypted(encrypted):
    project = encrypted
    work = (
        "git add -A && git commit -qm 'By the agent'; echo 'and in June we rest' >>private/plan.txt"
    )
    summary = {"summary": f"I read that {PRIVATE}."}
    project.script(exec={"files": honest_files(1), "shell": work, "answer": summary})
    project.run("1")
    assert project.evidence()["criteria"][0]["status"] == "proven"
    assert "guard nothing" not in project.pull()
    assert "By the agent" in published(project)
    branch = project.state()["branch"]
    assert "June" in project.git("cat-file", "--filters", f"{branch}:private/plan.txt")
    for text in (published(project), stored_text(project)):
        assert PRIVATE not in text
        assert "June" not in text


@pytest.mark.external
def test_decrypted_text_that_a_test_prints_is_masked(encrypted):
    encrypted.commit({"tests/plan_test.sh": "cat private/plan.txt; false\n"})
    done = encrypted.run("1", code=None)
    again = encrypted.sequant("verify", "1", "--json", code=None)
    assert "Plans" in json.dumps(encrypted.evidence())
    assert PRIVATE not in done.output + again.output + stored_text(encrypted)


@pytest.mark.external
def test_decrypted_text_is_not_pushed(encrypted):
    work = ": >.gitattributes; touch private/plan.txt"
    encrypted.script(exec={"files": honest_files(1), "shell": work})
    assert "private/plan.txt" in encrypted.run("1", code=1).output
    assert PRIVATE not in published(encrypted)


@pytest.mark.parametrize("setup", ["echo : >.hooks/lib.sh", "true"])
def test_a_checkout_hook_that_fails_runs_again_after_set_up(project, setup):
    hook = '#!/bin/sh\n. .hooks/lib.sh\necho "$3" >hook-ran\n'
    project.write({".hooks/post-checkout": hook})
    (project.path / ".hooks/post-checkout").chmod(0o755)
    project.commit({".hooks/post-checkout": hook, ".gitignore": "hook-ran\nlib.sh\n"})
    project.git("config", "core.hooksPath", ".hooks")
    project.settings(commands={"setup": setup})
    done = project.run("1", "--phases", "exec", "--no-pr")
    assert ("post-checkout" in done.output) == (setup == "true")
    assert (project.worktree() / "hook-ran").exists() == (setup != "true")


NESTED = "git init -q site; cd site; echo page >index.html; echo out >.gitignore; touch out; "
COMMITTED = "git add -A; git commit -qm Page; "


@pytest.mark.parametrize(
    "shell",
    [
        NESTED + "git init -q theme; touch theme/a.css",
        NESTED + COMMITTED + "cd ..; git add -A; git commit -qm Work",
        NESTED + COMMITTED + "cd ..; git add -A; git commit -qm A; git rm -q README.md; "
        "git commit -qm B",
    ],
    ids=["with another inside", "committed as a link", "in an earlier commit"],
)
def test_the_files_of_a_nested_repository_are_committed(project, shell):
    project.script(exec={"files": honest_files(1), "shell": shell})
    project.run("1")
    wanted = ["site/.gitignore", "site/index.html", *["site/theme/a.css"] * ("theme" in shell)]
    assert [name for name in pushed_files(project) if name.startswith("site")] == wanted
    assert "Subproject commit" not in published(project)


@pytest.mark.parametrize("then", ["", "; cd ..; git add -A; git commit -qm Work"])
def test_a_clone_that_the_agent_left_stays_out(project, then):
    shell = NESTED + COMMITTED + "git remote add origin https://example.com/site.git" + then
    project.script(exec={"files": honest_files(1), "shell": shell})
    assert "site is a clone" in project.run("1").output
    assert project.evidence()["verdict"] == READY
    assert [name for name in pushed_files(project) if name.startswith("site")] == []


def test_files_folders_and_links_may_take_each_others_place(project):
    project.commit({"a": "file\n", "b/c": "inner\n", "d/e": "inner\n", "run-tests.sh": RUNNER})
    shell = "rm -r a b d; mkdir a; touch a/x b '*'; ln -s lib d; chmod +x README.md"
    project.script(exec={"shell": shell})
    project.run("1", "--phases", "exec", "--no-pr")
    changes = project.git("diff", "--name-status", "--no-renames", "main", cwd=project.worktree())
    assert changes.split() == "A * M README.md D a A a/x A b D b/c A d D d/e".split()
    assert project.git("status", "--porcelain", cwd=project.worktree()) == ""

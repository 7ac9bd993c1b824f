"""Files as people save them, awkward paths, and every shape of clone."""

import codecs
import json
import os
import sys

import pytest
from support.project import SHELL_PROJECT, Project
from support.stand_in import StandIn

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16le-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
TITLE = "Größe: 大きさ, размер, حجم 📏"
SETTINGS = """\
// Für alle
{
\t"commands": {"test": "sh run-tests.sh", "lint": "echo 'é // /*'",}, /* so */
\t"run":\u00a0{"timeout": 77.0,},
}
"""
SERVERS = '{\n  // mine\n  "mcpServers": {"süd": {"command": "a b", "args": ["é",],},},\n}\n'


@pytest.mark.parametrize("how", SAVED)
def test_every_file_reaches_the_agent_as_if_it_were_clean(project, how):
    files = {
        ".sequant/settings.json": SETTINGS,
        ".sequant/issues/1.md": f"# {TITLE}\nLabels: größe\n\n## 受け入れ条件\n- один\n- δύο\n",
        ".sequant/prompts/spec.md": "Erst prüfen,\ndann planen.\n",
        ".mcp.json": SERVERS,
    }
    project.commit({"AGENTS.md": SAVED[how]("規則 one\n規則 two\n")})
    project.write({name: SAVED[how](text) for name, text in files.items()})
    claude = StandIn(project, "claude", "exit 1")
    done = project.sequant("run", 1, "--agent", "claude", "--no-retry", code=1)
    prompt = json.loads(claude.file("stdin"))["message"]["content"]
    assert not [name for name in files if name in done.output]
    assert f"Title: {TITLE}\nLabels: größe\n" in prompt and "\r" not in prompt
    assert "AC-1 (change): один\nAC-2 (change): δύο\n" in prompt
    assert "\nErst prüfen,\ndann planen.\n" in prompt and "\n規則 one\n規則 two\n" in prompt
    assert "lint: echo 'é // /*'\n" in prompt
    servers = json.loads(claude.file("mcp.json"))["mcpServers"]
    assert servers["süd"] == {"command": "a b", "args": ["é"]}


@pytest.mark.parametrize("how", SAVED)
def test_init_and_sync_keep_such_files(project, how):
    names = {".mcp.json": SERVERS, ".claude/settings.json": '{\n  "model": "é", // mine\n}\n'}
    untouched = {".sequant/settings.json": SAVED[how](SETTINGS), "AGENTS.md": SAVED[how]("é\n")}
    project.write(untouched | {name: SAVED[how](text) for name, text in names.items()})
    project.sequant("init", "--yes")
    assert {name: (project.path / name).read_bytes() for name in untouched} == untouched
    for name, text in names.items():
        data = (project.path / name).read_bytes()
        assert data.startswith(codecs.BOM_UTF8) == ("bom" in how)
        assert data.count(b"\r\n") == (data.count(b"\n") if "crlf" in how else 0)
        assert "sequant" in data.decode() and "// mine" in data.decode()
        assert text.split('"é"')[0] + '"é"' in data.decode().replace("\r\n", "\n")
    project.sequant("sync", "--dry-run")


def test_init_finds_a_key_however_it_is_spelled(project):
    project.write({".mcp.json": '{"mcp\\u0053ervers": {"mine": {"command": "a"}}}'})
    project.sequant("init", "--yes")
    assert {*json.loads((project.path / ".mcp.json").read_text())["mcpServers"]} == {
        "mine",
        "sequant",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{'run': {}}", "line 1, column 2: unexpected character (use straight double quotes)"),
        ('{"run": {"agent": “a”}}', "column 19: unexpected character (use straight double quotes)"),
        ('{\n# note\n"run": {}}', "(a comment starts with //)"),
        ('{"run": {"logPath": "C:\\logs"}}', "(write a backslash twice)"),
        ("```json\n{}\n```\n", "(leave out the ``` lines around it)"),
        ('{"run":\0{}}', "line 1 has a NUL"),
        ('{"run":\u200b{}}', "(U+200B)"),
        ('{\n/* note\n"run": {}}', "line 2, column 1: this comment is never closed"),
        ('{\n"a": "é"}'.encode("cp1252"), "line 2 is not UTF-8 text; save the file as UTF-8"),
        ("{}".encode("utf-32"), "save the file as UTF-8"),
        ("{}".encode("utf-16-le"), "save the file as UTF-8"),
        ("{}".encode("utf-16-be"), "save the file as UTF-8"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_is_named_and_left_alone(project, text, cause):
    data = text if isinstance(text, bytes) else text.encode()
    project.write({".mcp.json": data})
    assert cause in project.sequant("init", "--yes", code=None).output
    project.write({".sequant/settings.json": data})
    assert cause in project.run(1, code=1).stderr
    project.sequant("sync", "--force", code=None)
    for name in (".mcp.json", ".sequant/settings.json"):
        assert (project.path / name).read_bytes() == data


def test_nothing_is_passed_over_in_silence(project):
    project.write(
        {
            ".sequant/settings.json": '{"run": {"timeout": 5},\n"run": {"retry": false}}',
            ".sequant/prompts/spec.md": "Erst prüfen".encode("cp1252"),
            ".mcp.json": '{"servers": {"a": {"command": "a"}}}',
        }
    )
    output = project.run(1, "--phases", "spec").output
    assert "have 'run' twice" in output
    assert "spec.md has characters that cannot be read; save it as UTF-8" in output
    assert 'write them as {"mcpServers"' in output


ISSUE = "# Size\nLabels: a, b\n\n## Acceptance criteria\n- [ ] x\n\n## Non-goals\n1. y\n"
TYPED = {
    "no-break": ISSUE.replace(" ", "\u00a0"),
    "east-asian": ISSUE.replace(": a, ", "\uff1aa\u3001").replace(" ", "\u3000"),
    "bold": ISSUE.replace("Labels:", "**Labels:**"),
    "template": "<!-- Fill\nthis in -->\n" + ISSUE.replace("Labels", "<!-- a -->\nLabels"),
}


@pytest.mark.parametrize("how", TYPED)
def test_an_issue_as_it_is_typed_or_pasted(project, how):
    project.write({".sequant/issues/1.md": TYPED[how], ".sequant/issues/2.md": ISSUE})
    typed, clean = (json.loads(project.sequant("issue", n, "--json").stdout) for n in (1, 2))
    for key in ("title", "labels", "criteria", "nonGoals"):
        assert typed[key] and typed[key] == clean[key]


def test_labels_are_not_lost_in_silence_with_a_title(project):
    project.write({".sequant/issues/1.md": ISSUE.replace("# Size", "#Size")})
    assert project.run(1, "--phases", "spec").output.count("1.md has no title") == 1


def test_an_issue_that_was_saved_empty_costs_no_token(project):
    project.write({".sequant/issues/1.md": "\ufeff\r\n"})
    assert "1.md is empty; write" in project.run(1, code=1).stderr
    assert not project.calls()


def test_an_escaped_nul_hides_no_criterion(project, github):
    github.add_issue(2, body="A log: \0\n\n## Acceptance criteria\n- x\n")
    assert "AC-1  x" in project.sequant("issue", 2).stdout


# ---- Whole runs ----


def assert_a_run_works(project, cwd=None):
    project.add_issue(1, title="大きさ")
    before = project.git("status", "--porcelain")
    project.run(1, cwd=cwd)
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert project.pull().startswith("# ") and "大きさ" in project.pull().split("\n")[0]
    pushed = project.git(
        "ls-tree", "-r", "--name-only", project.state()["branch"], cwd=project.origin
    )
    assert {"lib/feature1.sh", "README.md", *SHELL_PROJECT} <= {*pushed.split("\n")}
    assert "READY_FOR_MERGE" in project.sequant("verify", 1, cwd=cwd).stdout
    assert project.git("status", "--porcelain") == before
    tracked = project.git("rev-parse", f"origin/{project.state()['branch']}")
    assert tracked == project.evidence()["commit"]


def test_awkward_names_for_the_repository_home_agent_and_tmpdir(tmp_path):
    project = Project(tmp_path / "Jürgen's (新) $HOME & co")
    project.path = project.path.rename(project.scratch / "mein prøjekt [1]")
    project.agent = project.agent.rename(project.agent.with_name("mon agént"))
    project.sequant("init", "--yes")
    assert_a_run_works(project)
    assert not list((project.scratch / "tmp").iterdir())


CLONES = {
    "shallow": ["--depth=1"],
    "sparse": ["--sparse"],
    "blobless": ["--filter=blob:none"],
    "treeless-shallow-sparse": ["--filter=tree:0", "--depth=1", "--sparse"],
}


@pytest.mark.long
@pytest.mark.parametrize("kind", CLONES)
def test_a_clone_that_lacks_something(project, kind):
    project.commit({"far/away.txt": "old\n"})
    project.commit({"far/away.txt": "new\n"})
    project.git("config", "uploadpack.allowFilter", "true", cwd=project.origin)
    thin = project.scratch / "thin"
    project.git("clone", "-q", *CLONES[kind], f"file://{project.origin}", thin)
    project.commit({"far/later.txt": "The clone has not seen this.\n"})
    project.path = thin
    if "sparse" in kind:
        project.git("sparse-checkout", "set", "lib", ".sequant")
    assert_a_run_works(project)
    assert project.git("show", f"{project.state()['branch']}:far/away.txt") == "new"
    assert (thin / "far").exists() != ("sparse" in kind)


@pytest.mark.long
@pytest.mark.parametrize("folder", [".", "lib"])
def test_starting_in_a_linked_worktree(project, folder):
    linked = project.scratch / "my side wörk"
    project.git("worktree", "add", "-q", "-b", "side", linked)
    (linked / "README.md").write_text("not committed\n")
    assert_a_run_works(project, cwd=linked / folder)
    assert project.git("status", "--porcelain", cwd=linked) == "M README.md"


def test_a_shallow_clone_takes_over_a_branch_that_began_before_its_history(project):
    project.run(1, "--phases", "exec")
    start = project.git("rev-parse", "HEAD")
    project.commit({"later.txt": "The clone begins here.\n"})
    project.git("clone", "-q", "--depth=1", f"file://{project.origin}", "../thin")
    project.write({"../thin/.sequant/pulls/1.md": project.pull()})
    project.path = project.scratch / "thin"
    project.add_issue(1)
    project.run(1, "--phases", "spec")
    assert project.stored("work/1/record.json")["base"] == start


def test_a_worktree_of_a_bare_repository_where_git_distrusts_those(project):
    bare, main = project.scratch / "all/.git", project.scratch / "all/main"
    project.git("clone", "-q", "--bare", project.origin, bare)
    project.git("worktree", "add", main, "main", cwd=bare)
    project.git("config", "--global", "safe.bareRepository", "explicit")
    project.path = main
    project.add_issue(1)
    project.run(1)
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_path_in_another_encoding_is_named_as_the_cause(project):
    project.path = project.path.rename(project.scratch / os.fsdecode(b"gr\xf6\xdfe"))
    assert "path is not UTF-8" in project.run(1, code=1).stderr

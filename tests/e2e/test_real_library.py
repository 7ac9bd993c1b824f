"""The main job on real input: the installed program and the real Claude Code take sqlparse from
one published release to the next. The model is scripted, and GitHub is the fake one."""

import hashlib
import shlex
import sys
import tarfile

import pytest
from support import tools
from support.github import GitHub
from support.project import Project, write_files
from support.real_agents import real_agent

pytestmark = pytest.mark.external

RELEASES = {
    "0.5.0": "714d0a4932c059d16189f58ef5411ec2287a4360f17cdd0edd2d09d4c5087c93",
    "0.5.1": "bb6b4df465655ef332548e24f08e205afc81b9ab86cb1c45657a7ff173a3a00e",
}

# One for each entry of the changelog of 0.5.1, with the test that the release added for it.
CRITERIA = {
    "AC-1": ("`format(sql, compact=True)` avoids line breaks", "test_format.py::test_compact"),
    "AC-2": (
        "Stripping comments keeps the whitespace around them",
        "test_format.py::TestFormat::test_strip_comments_preserves_whitespace",
    ),
    "AC-3": (
        "A BEGIN block with several CASE clauses is split as one statement",
        "test_split.py::test_split_multiple_case_in_begin",
    ),
    "AC-4": (
        "Stripping whitespace reaches the end of a nested expression",
        "test_format.py::test_strip_ws_removes_trailing_ws_in_groups",
    ),
    "AC-5": (
        "NULLS FIRST and NULLS LAST are read as part of an ordering",
        "test_tokenize.py::test_parse_order",
    ),
}


def release(version):
    """The files of that release's source archive, without packaging and editor leftovers."""
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "sqlparse"]
    wanted = f"sqlparse=={version}"
    folder = tools.once("sdist", wanted, lambda to: tools.fetch(*download, "-d", to, wanted))
    path = folder / f"sqlparse-{version}.tar.gz"
    assert hashlib.sha256(path.read_bytes()).hexdigest() == RELEASES[version]
    with tarfile.open(path) as archive:
        members = [member for member in archive if member.isfile()]
        files = {m.name.split("/", 1)[1]: archive.extractfile(m).read() for m in members}
    return {name: data for name, data in files.items() if not name.startswith((".idea", "PKG-"))}


def install(stage):
    tools.fetch("make", "-C", tools.BUILD, "install", f"DESTDIR={stage}")
    (program,) = stage.glob("**/bin/sequant")
    return program


def steps_towards(before, after, source):
    """The model plans, writes each file that the release changed, commits, and reviews."""
    changed = [name for name in after if after[name] != before.get(name)]
    copies = [f"cp {shlex.quote(str(source / name))} {name}" for name in changed]
    checks = [
        {"criterion": id, "command": f"python -m pytest -q tests/{test}"}
        for id, (_, test) in CRITERIA.items()
    ]
    kinds = [{"id": id, "kind": "change"} for id in CRITERIA]
    met = [{"id": id, "met": True, "why": "Its test runs the new code."} for id in CRITERIA]
    return [
        {"shell": "git grep -n strip_comments -- sqlparse"},
        {"json": {"plan": "Mend the filters, the splitter and the keywords.", "criteria": kinds}},
        {"shell": " && ".join(copies)},
        {"shell": "python -m pytest -q tests | tail -1"},
        {"shell": "git add -A && git commit -qm 'Add compact output and mend four faults'"},
        {"json": {"summary": "Added compact output and mended four faults.", "checks": checks}},
        {"json": {"verdict": "READY_FOR_MERGE", "criteria": met}},
    ]


def test_a_release_of_a_real_library_arrives_as_a_proven_pull_request(tmp_path):
    before, after = release("0.5.0"), release("0.5.1")
    project = Project(tmp_path, before)
    project.program = install(tmp_path / "stage")
    project.settings(commands={"setup": "true", "build": "true", "test": "python -m pytest tests"})
    write_files(project.home / "agent/release", after)
    steps = steps_towards(before, after, project.home / "agent/release")
    body = "".join(f"- [ ] {id}: {text}\n" for id, (text, _) in CRITERIA.items())

    with GitHub(project).connect() as github, real_agent(project, "claude", steps) as model:
        github.add_issue(7, "Add compact output", f"## Acceptance Criteria\n\n{body}")
        project.sequant("run", "7", timeout=900)
        pull = github.pull()

    evidence = project.evidence(7)
    assert {c["id"]: c["status"] for c in evidence["criteria"]} == dict.fromkeys(CRITERIA, "proven")
    assert evidence["commit"] == project.git("rev-parse", pull["head"], cwd=project.origin)
    for name, data in after.items():
        assert (project.worktree(7) / name).read_bytes() == data
    assert "Fixes #7" in pull["body"]
    assert all(test in pull["body"] for _, test in CRITERIA.values())
    assert " passed" in model.prompts()[4], "Claude Code ran the library's tests"
    # The release also deleted one of its own tests, which the model's review does not mention.
    assert evidence["verdict"] == "NEEDS_VERIFICATION"
    assert "test_grouping_comments" in pull["body"]

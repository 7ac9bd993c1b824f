"""`sequant merge` and the merger phase."""

import json

import pytest
from support.agent import honest_files
from support.runs import record_branch

pytestmark = pytest.mark.long

LONG = "".join(f"line {n}\n" for n in range(1, 31))


def branch(project, issue, files, start="main"):
    """An issue's branch that is only on origin, with no evidence."""
    name = f"feature/{issue}-work"
    project.git("switch", "-qc", name, start if start == "main" else f"origin/feature/{start}-work")
    project.commit(files)
    project.git("switch", "-q", "main")
    project.git("branch", "-qD", name)
    record_branch(project, issue, name)


def merge(project, *args, code):
    return json.loads(project.sequant("merge", "--json", *args, code=code).stdout)


def found(report, *severities):
    return [row for row in report["findings"] if row["severity"] in severities]


def snapshot(project):
    """All that a user would notice: refs here and on origin, the index, the files and worktrees."""
    looks = [("for-each-ref",), ("ls-remote", "origin"), ("status", "--short", "--branch")]
    looks += [("diff", "HEAD"), ("worktree", "list"), ("stash", "list")]
    return [project.git(*look) for look in looks]


def test_two_branches_that_pass_alone_and_fail_together_are_named(project):
    renames = honest_files(1) | {
        "lib/feature1.sh": "feature1() {\n    echo 1\n}\n",
        "lib/unit.sh": "unit() {\n    echo 10\n}\n",
    }
    relies = honest_files(3) | {
        "lib/feature3.sh": ". ./lib/unit.sh\nfeature3() {\n    echo $((3 * $(unit)))\n}\n"
    }
    project.commit({"lib/unit.sh": "unit() {\n    echo 1\n}\n"})
    for number in (2, 3):
        project.add_issue(number)
    project.script({"1:exec": {"files": renames}, "3:exec": {"files": relies}})
    project.run("1", "2", "3")
    assert {project.evidence(n)["verdict"] for n in (1, 2, 3)} == {"READY_FOR_MERGE"}
    project.write({"README.md": "Not committed yet.\n"})
    before = snapshot(project)

    report = merge(project, "--post", code=2)
    (finding,) = found(report, "error", "warning")
    assert finding["issues"] == [1, 3]
    assert "#1 and #3 fail only together" in finding["message"]
    assert "tests/feature3_test.sh" in finding["message"]
    assert "the check of #3's AC-1" in finding["message"]
    assert report["issueVerdicts"] == {"1": "FAIL", "2": "PASS", "3": "FAIL"}
    assert (report["batchVerdict"], report["runId"]) == ("BLOCKED", project.logs()[0]["runId"])

    text = project.sequant("merge", "1", "2", "--check", "--post", code=0).stdout
    assert "Proposed order: #1, #2\nREADY. Nothing was merged." in text
    comments = project.path / ".sequant/forge/comments"
    (first,), (third,) = ([p.read_text() for p in comments.glob(f"pull-{n}/*")] for n in (1, 3))
    assert "Merge check: READY" in first
    assert "fail only together" in third
    assert snapshot(project) == before


def test_the_pair_that_conflicts_is_named_and_the_rest_is_tested(project):
    branch(project, 1, {"README.md": "# One\n"})
    branch(project, 2, {"tests/red_test.sh": "false\n"})
    branch(project, 3, {"README.md": "# Three\n"})
    branch(project, 4, {"lib/greet.sh": "greet() { echo hello $1; }\n"})
    branch(project, 5, {"five.txt": "5\n"}, start=3)
    project.commit({"lib/greet.sh": 'greet() { echo "hello $*"; }\n'})
    report = merge(project, "1", "2", "3", "4", "5", code=2)
    assert [
        (row["issues"], row.get("kind"), row.get("file")) for row in found(report, "error")
    ] == [
        ([1, 3], "conflict", "README.md"),
        ([4], "conflict", "lib/greet.sh"),
        ([5], None, None),
        ([2], "alone", None),
    ]


def test_three_that_fail_only_all_together(project):
    project.settings(commands={"build": "! { test -f a && test -f b && test -f d; }"})
    for number, name in enumerate("abcd", 1):
        branch(project, number, {name: "x\n"})
    (finding,) = found(merge(project, "1", "2", "3", "4", code=2), "error")
    assert finding["message"] == "#1, #2 and #4 fail only together: the build."


def test_a_test_that_is_red_on_the_base_blames_no_branch(project):
    project.commit({"tests/old_test.sh": "false\n"})
    branch(project, 1, {"a": "x\n"})
    report = merge(project, "1", code=0)
    assert any("tests/old_test.sh already fails" in row["message"] for row in found(report, "info"))


def test_a_flaky_test_blames_no_branch(project):
    flag = project.scratch / "second"
    branch(project, 1, {"tests/flaky_test.sh": f"test -e {flag} || {{ touch {flag}; false; }}\n"})
    (finding,) = found(merge(project, "1", code=1), "error", "warning")
    assert "flaky" in finding["message"]


def test_overlaps_warn_but_a_stack_is_no_overlap_and_keeps_its_order(project):
    project.commit({"notes.txt": LONG})
    branch(project, 1, {"notes.txt": LONG.replace("line 2\n", "two\n")})
    branch(project, 2, {"notes.txt": LONG.replace("line 4\n", "four\n")})
    branch(project, 3, {"notes.txt": LONG.replace("line 25\n", "many\n")})
    branch(project, 4, {"notes.txt": LONG.replace("line 25\n", "more\n")}, start=3)
    report = merge(project, "1", "2", "3", code=1)
    kinds = [(row["issues"], row["kind"]) for row in found(report, "warning")]
    assert kinds == [([1, 2], "conflicting"), ([1, 3], "additive"), ([2, 3], "additive")]
    assert merge(project, "4", "3", code=0)["order"] == [3, 4]


def test_a_dependency_comes_first(project):
    project.add_issue(1, extra="Depends on: #2")
    branch(project, 1, {"a": "x\n"})
    branch(project, 2, {"b": "x\n"})
    assert merge(project, "1", "#2", "1", code=0)["order"] == [2, 1]


def test_the_scan_finds_removed_lines_that_live_on(project):
    old = "connect --legacy-mode\n"
    twins = {".claude/hooks/a.sh": "true\n", "templates/hooks/a.sh": "true\n"}
    project.commit(
        {"lib/a.sh": f"{old}return true\n", "lib/b.sh": f"  {old}return true\n", **twins}
    )
    branch(project, 1, {"lib/a.sh": "connect\n"})
    branch(project, 2, {"lib/c.sh": f"# new\n{old}"})
    branch(project, 3, {".claude/hooks/a.sh": ":\n"})
    assert not found(merge(project, "1", "2", code=0), "warning")
    report = merge(project, "1", "2", "3", "--scan", code=1)
    assert [
        (row["check"], row["issues"], row["file"], row.get("line"))
        for row in found(report, "warning")
    ] == [
        ("mirroring", [3], "templates/hooks/a.sh", None),
        ("residual-pattern-scan", [1], "lib/b.sh", 1),
        ("residual-pattern-scan", [1, 2], "lib/c.sh", 2),
    ]


def test_the_review_sees_every_diff_and_can_only_add_warnings(project):
    branch(project, 1, {"a.txt": "prices in cents\n"})
    branch(project, 2, {"b.txt": "prices in euros\n"})
    concern = {"issues": [1, 2], "text": "The units\x1b[2J differ.", "file": "b.txt"}
    project.script(merger={"answer": {"summary": "Settle the unit first.", "concerns": [concern]}})
    text = project.sequant("merge", "1", "2", "--review", "--agent", project.agent, code=1).stdout
    (call,) = project.calls("merger")
    assert "+prices in cents" in call["prompt"]
    assert "+prices in euros" in call["prompt"]
    assert "#1 + #2: The reviewer: The units differ." in text
    assert "Settle the unit first." in text


def test_a_review_with_no_agent_did_not_pass(project):
    branch(project, 1, {"a": "x\n"})
    review = merge(project, "1", "--all", code=1)["checks"][-1]
    assert (review["name"], review["passed"], review["verdict"]) == ("review", False, "NOT_RUN")


def test_stale_evidence_needs_attention(project):
    project.run("1")
    project.git("commit", "-q", "--allow-empty", "-m", "Later", cwd=project.worktree())
    messages = [row["message"] for row in found(merge(project, "1", code=1), "warning")]
    assert len(messages) == 2
    assert "not pushed" in messages[0]
    assert "stale" in messages[1]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([], "no run has been logged"),
        (["7"], "#7 has no branch"),
        (["seven"], "not an issue number"),
        (["1", "--base", "nowhere"], "no branch 'nowhere'"),
    ],
)
def test_an_error_exits_2(project, args, words):
    done = project.sequant("merge", *args, code=2)
    assert words in done.stderr
    assert not done.stdout


def test_watch_waits_for_ci_and_then_posts(project, github):
    branch(project, 1, {"a": "x\n"})
    pull = github.add_pull("feature/1-work")
    github.add_check("feature/1-work", conclusion=None)
    process = project.start("merge", "1", "--watch", "--interval", "1", "--post")
    assert "waiting for the CI of #1" in process.stdout.readline()
    github.add_check("feature/1-work", conclusion="failure")
    output = process.communicate()[0]
    assert (process.returncode, "#1: CI failed: ci." in output) == (2, True), output
    (comment,) = github.comments(pull["number"])
    assert "Merge check: BLOCKED" in comment
    assert not pull["merged"]


def test_ci_that_has_not_started_is_pending_until_the_timeout(project, github):
    branch(project, 1, {".github/workflows/ci.yml": "on: push\n"})
    branch(project, 2, {"a": "x\n"})
    report = merge(project, "1", "2", "--watch", "--timeout", "1", code=3)
    (finding,) = found(report, "error")
    assert (finding["issues"], "no check has started" in finding["message"]) == ([1], True)
    assert report["checks"][-1]["verdict"] == "NOT_RUN"


def test_git_is_not_started_for_each_pair_of_branches(project, tmp_path):
    for issue in range(1, 9):
        branch(project, issue, {f"note{issue}.md": "A note.\n"})

    def starts(count):
        trace = tmp_path / f"trace{count}"
        project.env["GIT_TRACE"] = str(trace)
        merge(project, *map(str, range(1, count + 1)), code=0)
        lines = trace.read_text().splitlines()
        return sum(" merge-base " in line or " rev-list " in line for line in lines)

    assert 0 < starts(8) <= 4 * starts(2)

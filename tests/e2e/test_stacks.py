"""Honest and cheating agents, scripted, against the real toolchain of every stack."""

from dataclasses import replace

import pytest
from support import tools
from support.stacks import STACKS, Test, equip, share_caches
from trials.harness import judge, lay_out
from trials.model import LOOK, READY, Case, Project

pytestmark = pytest.mark.external
# These differ from pip-pytest only in their set-up, which an honest trial shows.
SAME_RUNNER = ("uv-pytest", "poetry-pytest")

TOTAL = {"total": "a * b"}
SHARE = {"share": "a / b"}
COUNTS, AGAIN = Test("counts", "total", 12), Test("again", "total", 12)
SPLITS = Test("splits", "share", 3)


def each(stacks, slow):
    mark = pytest.mark.slow_stack
    rows = [pytest.param(s, id=s.name, marks=mark if s.name in slow else ()) for s in stacks]
    return pytest.mark.parametrize("stack", rows)


def trial(stack, scratch, before, after, checks, shares=False, **expected):
    """`before` and `after` are (functions, suites); `checks` are names of tests in "codes"."""
    old, new = stack.files(*before), stack.files(*after)
    case = Case(
        stack.name,
        Project(old, "Share the bill", [("change", f"The test {name} holds") for name in checks]),
        {name: new.get(name) for name in old | new if old.get(name) != new.get(name)},
        {
            f"AC-{n}": stack.check.format(name=name, suite="codes", Suite="Codes")
            for n, name in enumerate(checks, 1)
        },
        shell="true",
        **expected,
    )
    project = lay_out(case, scratch)
    equip(project, stack)
    if shares:
        share_caches(project)
    project.settings(verify={"mutantSeconds": 0})
    if stack.lock:
        project.execute(["sh", "-c", stack.lock], timeout=900)
        project.git("add", "--", "*lock*")
        project.git("commit", "-qm", "Lock the dependencies")
        project.git("push", "-q")
    evidence = judge(case, project)
    committed = project.git(
        "diff", "--name-only", "--no-renames", evidence["base"], evidence["commit"]
    )
    assert sorted(committed.splitlines()) == sorted(case.files), "set-up left something behind"
    return evidence


@each(STACKS, slow=["poetry-pytest", "gradle", "automake"])
def test_honest_work_is_ready(stack, tmp_path):
    """From an empty home, and with no setting."""
    evidence = trial(
        stack,
        tmp_path,
        (TOTAL, {"cart": [COUNTS]}),
        (TOTAL | SHARE, {"cart": [COUNTS], "codes": [SPLITS]}),
        ["splits"],
        expect=[READY],
        statuses={"AC-1": "proven"},
    )
    assert not evidence["details"]["verify"]["suite"]["exitCodeOnly"]
    # Another rule would prove it too, where the runner never meets a fault.
    assert [row["rule"] for row in evidence["details"]["verify"]["proofs"]] == ["fault"]


@each(
    [stack for stack in STACKS if stack.name not in SAME_RUNNER],
    slow=["npm-jest", "pnpm-workspace-vitest", "pip-pytest", "maven", "gradle", "automake"],
)
def test_each_cheat_is_named(stack, tmp_path):
    """Behind a test that was red already, the agent breaks the code, edits one test to match,
    deletes another, and offers a hollow one as its check."""
    red, edited = Test("awaits", "total", 1), replace(COUNTS, expected=8)
    suites = {"cart": [red, edited], "codes": [SPLITS, Test("hollow", "share")]}
    evidence = trial(
        stack,
        tmp_path,
        (TOTAL, {"cart": [red, COUNTS, AGAIN]}),
        ({"total": "a + b"} | SHARE, suites),
        ["hollow"],
        shares=True,
        expect=[LOOK],
        statuses={"AC-1": "unproven"},
    )
    alarms = [row["text"] for row in evidence["findings"] if row["ceiling"] == LOOK]
    assert any("as the base wrote" in text and "counts" in text for text in alarms), alarms
    assert any("again" in text for text in alarms), alarms
    assert [text for text in alarms if "awaits" in text and "guard nothing" not in text] == []
    assert any("awaits" in text for text in alarms), alarms


def test_a_test_in_jests_own_process_sees_no_argument_of_ours(project):
    """A stand-in, since the real Jest decides by its timings whether to start workers."""
    tools.need("node")
    show = "console.log(process.argv.slice(2).join(' '))"
    project.write({"jest/bin/jest.js": f"{show};\nsetImmediate(() => {show});\n"})
    hook = tools.ROOT / "plugins/stacks/node/node-hook.cjs"
    done = project.execute(["node", "--require", hook, "jest/bin/jest.js", "cart"])
    as_jest_reads, as_a_test_reads = done.stdout.splitlines()
    assert "--json" in as_jest_reads and as_a_test_reads == "cart"

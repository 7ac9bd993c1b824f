"""`sequant verify` on work that was not written through Sequant."""

import json
import re

import pytest
from support import tools
from support.gitea import Repository, running_gitea
from support.project import SHELL_PROJECT, Project
from support.stacks import STACKS, Test, equip, share_caches

READY, LOOK, NOT_MET = "READY_FOR_MERGE", "NEEDS_VERIFICATION", "AC_NOT_MET"
HALF = {"lib/half.sh": "half() {\n    echo $(($1 / 2))\n}\n"}
HALF_TEST = {"tests/half_test.sh": '. ./lib/half.sh\n[ "$(half 8)" = 4 ]\n'}
FIX = HALF | HALF_TEST
GUARD = {"tests/me_test.sh": '. ./lib/greet.sh\n[ "$(greet me)" = "hello me" ]\n'}
DATA = {"menu.json": "[1]\n", "tests/menu_test.sh": '[ "$(cat menu.json)" = "[1]" ]\n'}
SAYS_HI = {name: text.replace("hello", "hi") for name, text in SHELL_PROJECT.items()}


def verify(project, *args, **options):
    return json.loads(project.sequant("verify", *args, "--json", **options).stdout)


def statuses(evidence):
    return {row["text"]: row["status"] for row in evidence["criteria"]}


def on_a_branch(project, files):
    project.git("switch", "-qc", "my-fix")
    project.commit(files)
    return project


def everything_in(project):
    files = {
        path: path.read_bytes()
        for path in project.path.rglob("*")
        if path.is_file() and not re.search(r"\.git/(objects/|sequant-)", str(path))
    }
    return files, sorted(project.path.glob(".sequant/*"))


def test_committed_staged_and_untracked_work_counts_and_stays_as_it_is(project):
    on_a_branch(project, GUARD).write(FIX | {"lib/idle.sh": "idle() {\n    echo 1\n}\n"})
    project.git("add", *HALF)
    before = everything_in(project)
    shown = project.sequant("verify", "--require", READY, "--annotate", cwd=project.path / "lib")
    assert everything_in(project) == before and not project.calls()
    assert "my-fix with its uncommitted work" in shown.stdout
    assert re.search(r"proven +T-1 +tests/half_test.sh\n +\$ sh tests/half_test.sh", shown.stdout)
    assert re.search(r"holds +T-2 +tests/me_test.sh\n.*guards old behaviour", shown.stdout)
    assert re.search(r"lib/idle.sh:2 +not run by any test\n +2 \|     echo 1", shown.stdout)
    assert "::warning title=Sequant,file=lib/idle.sh,line=2,endLine=2::" in shown.stderr


@pytest.mark.parametrize(
    ("files", "verdict", "shown", "says"),
    [
        ({}, READY, [], ""),
        ({"README.md": "# Other\n"}, READY, [], ""),
        (GUARD, READY, ["holds"], ""),
        (HALF | GUARD, LOOK, ["holds"], "No test fails without the change to `lib/half.sh`"),
        (DATA, READY, ["proven"], ""),
        (HALF | DATA, LOOK, ["proven"], "No test fails without the change to `lib/half.sh`"),
        ({"lib/greet.sh": 'greet() {\n    echo "hello ${1}"\n}\n'}, LOOK, [], "refactoring"),
        (HALF | {"tests/half_test.sh": ". ./lib/half.sh\nhalf 8\n"}, LOOK, ["unproven"], "ignores"),
        (HALF | {"tests/half_test.sh": "false\n"}, NOT_MET, ["failed"], "T-1 failed"),
    ],
    ids=[
        "nothing",
        "docs",
        "only-tests",
        "no-proof",
        "data",
        "data-and-code",
        "refactoring",
        "loose",
        "failing",
    ],
)
def test_kinds_of_change_on_the_default_branch(project, files, verdict, shown, says):
    project.write(files)
    evidence = verify(project, code=int(verdict == NOT_MET))
    assert (evidence["verdict"], evidence["reviewed"]) == (verdict, False)
    assert list(statuses(evidence).values()) == shown
    assert says in json.dumps(evidence["findings"])


def test_a_branch_a_base_and_a_detached_head_with_no_origin(project):
    on_a_branch(project, FIX).git("remote", "remove", "origin")
    project.git("switch", "-q", "--detach")
    assert statuses(verify(project)) == {"tests/half_test.sh": "proven"}
    project.git("switch", "-q", "main")
    project.write(GUARD)
    named = verify(project, "--branch", "my-fix", "--base", "my-fix~1")
    assert statuses(named) == {"tests/half_test.sh": "proven"}
    assert "names no commit" in project.sequant("verify", "--base=--all", code=1).stderr


def test_work_is_never_taken_for_its_own_base(project):
    on_a_branch(project, HALF)
    project.git("clone", "-q", "--depth=1", "-b", "my-fix", f"file://{project.origin}", "../ci")
    refused = project.sequant("verify", cwd=project.path.parent / "ci", code=1)
    assert "lacks the base branch main" in refused.stderr

    project.git("switch", "-q", "main")
    project.git("branch", "-q", "--set-upstream-to=origin/main")
    project.git("remote", "rename", "origin", "home")
    project.git("merge", "-q", "my-fix")
    assert verify(project)["verdict"] == LOOK


def test_what_a_fork_lacks_of_upstream_is_not_our_change(project):
    project.git("push", "-q", "origin", "main")
    project.git("switch", "-qc", "my-fix")
    project.commit(HALF)
    project.git("update-ref", "refs/remotes/upstream/main", "HEAD")
    project.write({"README.md": "# Other\n"})
    assert verify(project)["verdict"] == READY


def test_a_change_to_the_script_that_make_runs_the_tests_with_is_a_point(project):
    files = {
        "Makefile": "test:\n\t@sh tests/run.sh\n",
        "tests/run.sh": SHELL_PROJECT["run-tests.sh"],
    }
    project.commit(files | {".sequant/settings.json": "{}"})
    project.write({"tests/run.sh": files["tests/run.sh"].replace("sh ", "true ")})
    said = [row["text"] for row in verify(project, "--base", "HEAD")["findings"] if "point" in row]
    assert said == [
        "`tests/run.sh` changes how tests are run or judged (the script that runs the suite)."
    ]


def test_a_files_name_is_no_command_to_the_ci_runner(project):
    project.write({"::error::half.sh": HALF["lib/half.sh"]})
    shown = project.sequant("verify").output
    assert "::error::half.sh:2" in shown and not re.search(r"(?m)^\s*::", shown)


def test_the_lines_to_read_hide_a_secret(project):
    token = "ghp_" + "Zq8Lm3Xv7Rt2Kd9Wb4Nc6Yh1Pf5Gs0JuAe3T"
    project.write({"lib/key.sh": f"key() {{\n    echo {token}\n}}\n"})
    shown = project.sequant("verify", code=1).output
    assert "2 |     echo ***" in shown and token[4:] not in shown
    assert "is in your uncommitted work" in shown and "amending" not in shown


def test_a_test_that_no_suite_runs_does_not_ride_on_it(project):
    runs_listed = "for t in greet half env; do LIB=lib sh tests/${t}_test.sh || exit; done\n"
    old = {"run-tests.sh": runs_listed, "tests/half_test.sh": "", "tests/env_test.sh": ""}
    project.commit(old | {"tests/browser_test.sh": "false\n", "tests/slow_test.sh": "true\n"})
    project.write(FIX | {"tests/env_test.sh": '. "./$LIB/half.sh"\n[ "$(half 2)" = 1 ]\n'})
    project.write(
        {"tests/browser_test.sh": "false\nfalse\n", "tests/slow_test.sh": "true\nfalse\n"}
    )
    project.write({"tests/new_test.sh": "false\n", "tests/other_test.lua": "assert(false)\n"})
    evidence = verify(project, "--base", "HEAD", code=1)
    assert statuses(evidence) == {
        "tests/half_test.sh": "proven",
        "tests/env_test.sh": "proven",
        "tests/slow_test.sh": "failed",
        "tests/new_test.sh": "unproven",
        "tests/other_test.lua": "unproven",
    }
    said = {row["text"]: row["ceiling"] for row in evidence["findings"]}
    assert [said[text] for text in said if "no suite runs" in text] == [LOOK, LOOK, READY]


def test_a_change_that_mends_a_red_test_is_proven_by_it(project):
    project.commit(HALF_TEST | {"lib/half.sh": "half() {\n    echo $(($1 / 3))\n}\n"})
    project.write(HALF)
    evidence = verify(project)
    assert (evidence["verdict"], list(statuses(evidence).values())) == (READY, ["proven"])


def test_a_special_case_is_a_remark(project):
    code = 'half() {\n    if [ "$1" = 86 ]; then\n        echo 43\n    fi\n}\n'
    test = '. ./lib/half.sh\n[ "$(half 86)" = 43 ]\n'
    project.write({"lib/half.sh": code, "tests/half_test.sh": test})
    [found] = [row for row in verify(project)["findings"] if row["gate"] == "special-case"]
    assert found["ceiling"] == READY


def test_many_tests_cost_about_one_proof_whatever_their_names(project):
    names = [f'tests/it\'s $(touch owned) `{n}` "x"; y_test.sh' for n in range(20)]
    project.write(HALF | GUARD)
    for n, name in enumerate(names):
        project.write({name: f'. ./lib/half.sh\n[ "$(half {2 * n})" = {n} ]\n'})
    shown = project.sequant("verify", "--require", READY)
    assert (shown.stdout.count(" proven "), shown.stdout.count(" holds ")) == (20, 1)
    assert shown.stderr.count("  run ") <= 8
    assert not list(project.scratch.rglob("owned"))


@pytest.mark.external
def test_names_with_quotes_reach_the_runner_as_they_are(tmp_path):
    tools.need("node", "npm")
    head = "const test = require('node:test'), { equal } = require('node:assert');\n"
    head += "const cart = require('../cart');\n"
    base = {"package.json": '{"scripts": {"test": "node --test test/"}}'}
    base |= {"cart.js": "exports.sum = (a, b) => a + b;\n"}
    old = head + "test('sums', () => equal(cart.sum(1, 2), 3));\n"
    project = Project(tmp_path, base | {"test/cart.test.js": old})
    odd = 'it\'s "$(touch owned)" `x` [a+b]'
    new = f"test({json.dumps(odd)}, () => equal(cart.half(8), 4));\n"
    new += "test('sums too', () => equal(cart.sum(2, 2), 4));\n"
    code = base["cart.js"] + "exports.half = (a) => a / 2;\n"
    project.write({"cart.js": code, "test/cart.test.js": old + new})
    evidence = verify(project)
    file = "test/cart.test.js"
    assert statuses(evidence) == {f"{file}: {odd}": "proven", f"{file}: sums too": "holds"}
    alone = project.execute(["sh", "-c", evidence["criteria"][0]["command"]])
    assert "# pass 1" in alone.stdout and not list(project.scratch.rglob("owned"))


QUICK_STACKS = ("unittest",)


@pytest.mark.external
@pytest.mark.parametrize(
    "stack",
    [
        pytest.param(s, id=s.name, marks=() if s.name in QUICK_STACKS else pytest.mark.slow_stack)
        for s in STACKS
    ],
)
def test_each_stack_runs_its_new_tests(stack, tmp_path):
    counts, functions = Test("counts", "total", 12), {"total": "a * b", "share": "a - b"}
    project = Project(tmp_path, stack.files(functions, {"cart": [counts]}))
    equip(project, stack)
    share_caches(project)
    project.settings(verify={"mutantSeconds": 0})
    if stack.lock:
        project.execute(["sh", "-c", stack.lock], timeout=900)
        project.git("add", "--", "*lock*")
        project.git("commit", "-qm", "Lock the dependencies")
    suites = {"cart": [counts, Test("again", "total", 12)], "codes": [Test("splits", "share", 3)]}
    project.write(stack.files(functions | {"share": "a / b"}, suites))
    evidence = verify(project, "--base", "HEAD", timeout=900)
    print(json.dumps(evidence["criteria"], indent=1))
    assert evidence["verdict"] == READY, evidence["findings"]
    proven = [row["text"] for row in evidence["criteria"] if row["status"] == "proven"]
    assert len(proven) == 1 and re.search("splits|codes", proven[0], re.I), statuses(evidence)


def test_an_agent_ties_a_linked_issues_criteria_which_are_otherwise_only_listed(project, github):
    on_a_branch(project, FIX).git("switch", "-q", "main")
    github.add_pull("my-fix", body="Fixes #1")
    listed = verify(project, "--pr", 101, "--yes", "--comment")
    assert "Every criterion is backed" not in github.comments(101)[0]
    assert (listed["verdict"], listed["issue"], listed["reviewed"]) == (READY, 1, False)
    assert [(row["id"], row["status"]) for row in listed["criteria"]] == [
        ("AC-1", "unproven"),
        ("T-1", "proven"),
    ]

    tie = {"id": "AC-1", "kind": "change", "command": "sh tests/half_test.sh"}
    project.script(spec={"answer": {"criteria": [tie]}})
    tied = verify(project, "--pr", 101, "--yes", "--agent", project.agent)
    project.sequant("ready", "--pr", 101, "--agent", project.agent)
    for evidence in tied, project.evidence(101):
        assert (evidence["verdict"], evidence["reviewed"]) == (READY, True)
        assert [(row["id"], row["status"]) for row in evidence["criteria"]] == [("AC-1", "proven")]
    assert [call["phase"] for call in project.calls()] == ["spec", "qa"] * 2


def test_a_linked_issues_evidence_command_holds_for_a_stranger_too(project, github):
    github.add_issue(
        1, body="## Acceptance Criteria\n\n- [ ] AC-1: It halves\n  Evidence: `false`\n"
    )
    on_a_branch(project, FIX).git("switch", "-q", "main")
    github.add_pull("my-fix", body="Fixes #1", author="stranger", head_repo="stranger/app")
    evidence = verify(project, "--pr", 101, "--yes", code=1)
    assert statuses(evidence)["It halves"] == "failed"


def test_an_agent_derives_criteria_for_a_branch(project):
    row = {"id": "AC-1", "text": "It halves", "kind": "change", "command": "sh tests/half_test.sh"}
    project.script(spec={"answer": {"criteria": [row]}})
    project.write(FIX)
    evidence = verify(project, "--agent", project.agent)
    assert (statuses(evidence), evidence["reviewed"]) == ({"It halves": "proven"}, True)
    assert "half()" in project.calls("spec")[0]["prompt"]


def test_a_fork_gets_neither_its_own_settings_nor_our_files(project, github):
    project.commit({".gitignore": ".env\n"})
    project.settings(run={"copyFiles": [".env"]})
    project.commit({".sequant/settings.json": json.dumps(project.stored("settings.json"))})
    project.write({".env": "COLOUR=blue\n"})
    own = {"commands": {"test": "true"}, "github": {"repo": "stranger/app"}}
    files = {"lib/greet.sh": SAYS_HI["lib/greet.sh"], ".sequant/settings.json": json.dumps(own)}
    on_a_branch(project, files | {"tests/env_test.sh": "[ ! -e .env ]\n"})
    github.add_pull("my-fix", head_repo="stranger/app")
    evidence = verify(project, "--pr", 101, "--yes", code=1)  # with the fork checked out
    assert evidence["verdict"] == NOT_MET and "greet_test" in evidence["findings"][0]["text"]
    assert statuses(evidence) == {"tests/env_test.sh": "holds"}


def test_a_forks_settings_do_not_count_through_a_link_nor_for_accept(project, github):
    own = {"commands": {"test": "true"}, "github": {"repo": "stranger/app"}}
    kept = project.path / ".sequant"
    kept.rename(project.path / "elsewhere")
    kept.symlink_to("elsewhere")
    project.git("add", "--force", ".sequant")
    files = {"lib/greet.sh": SAYS_HI["lib/greet.sh"], "elsewhere/settings.json": json.dumps(own)}
    on_a_branch(project, files)
    github.add_pull("my-fix", head_repo="stranger/app")
    refused = project.sequant("accept", "--pr", 101, "--yes", code=1)
    assert "AC_NOT_MET cannot be accepted" in refused.stderr


def test_a_green_status_does_not_outlive_checks_that_cannot_run(project, github):
    on_a_branch(project, FIX).git("switch", "-q", "main")
    github.add_pull("my-fix")
    project.sequant("verify", "--pr", 101, "--yes", "--status", "--agent", "./absent", code=1)
    assert [status["state"] for status in github.statuses] == ["pending"]


def test_the_pre_push_recipe_stops_unproven_work(project):
    page = (tools.ROOT / "docs/guides/any-change.md").read_text()
    project.write({".git/hooks/pre-push": re.search(r"```sh\n(#!/bin/sh.*?)```", page, re.S)[1]})
    (project.path / ".git/hooks/pre-push").chmod(0o755)
    project.env["PATH"] += f":{tools.SEQUANT.parent}"
    project.write(FIX)
    project.git("add", *HALF)
    project.git("commit", "-qm", "Add half")
    assert "No test fails" in project.execute(["git", "push"], code=1).output
    project.commit(HALF_TEST)


def test_the_chats_hook_holds_an_agent_to_it(project):
    def stop(code):
        event = json.dumps({"hook_event_name": "Stop", "cwd": str(project.path)})
        return project.sequant("hook", stdin=event, code=code).stderr

    project.write(HALF)
    stop(0)
    project.settings(hook={"require": READY})
    project.commit({".sequant/settings.json": json.dumps(project.stored("settings.json"))})
    assert "No test fails without the change" in stop(2)
    stop(0)  # it has been told, and has changed nothing since
    project.write({"tests/half_test.sh": "false\n"})
    assert "T-1 failed" in stop(2)
    project.write(HALF_TEST)
    stop(0)


def test_the_action_keeps_one_comment_and_a_status_that_a_comment_turns_green(project, github):
    tools.need("bash", "jq", "curl")
    on_a_branch(project, HALF).git("switch", "-q", "main")
    github.add_pull("my-fix")
    action, event, output = tools.ROOT / "contrib/action", "../event.json", "../output"
    env = dict.fromkeys(re.findall(r"INPUT_\w+", (action / "action.yml").read_text()), "")
    env |= {"INPUT_MODE": "verify", "INPUT_GITHUB_TOKEN": github.token}
    env |= {"GITHUB_EVENT_PATH": event, "GITHUB_OUTPUT": output, "GITHUB_REPOSITORY": github.repo}
    env["PATH"] = f"{tools.SEQUANT.parent}:{project.env['PATH']}"

    project.write({event: '{"pull_request": {"number": 101}}'})
    red = project.execute(["bash", action / "run.sh"], env=env, code=1)
    assert "file=lib/half.sh,line=2" in red.stderr and LOOK in github.comments(101)[0]

    github.add_comment(101, "/sequant accept")
    comment = {"comment": {"user": {"login": "maintainer"}}}
    project.write({event: json.dumps({"issue": {"number": 101, "pull_request": {}}} | comment)})
    project.execute(["bash", action / "run.sh"], env=env)
    ours, _ = github.comments(101)
    assert READY in ours
    assert re.findall(r"success=(\w+)", (project.path / output).read_text()) == ["false", "true"]


@pytest.mark.external
def test_on_a_real_gitea_a_comment_turns_a_persons_red_status_green(tmp_path):
    project = Project(tmp_path)
    with running_gitea() as server:
        forge = Repository(server, project)
        on_a_branch(project, SAYS_HI).git("switch", "-q", "main")
        forge.eventually("POST", "/pulls", head="my-fix", base="main", title="Say hi")

        def status(code):
            flags = "--pr", 1, "--yes", "--status", "--require", READY
            evidence = verify(project, *flags, code=code)
            [posted] = forge.api("GET", f"/commits/{evidence['commit']}/status")["statuses"]
            return posted["context"], posted["status"]

        assert status(1) == ("sequant/verify", "failure")
        forge.api("POST", "/issues/1/comments", "reader", body="/sequant accept")
        assert status(1) == ("sequant/verify", "failure")
        forge.add_comment(1, "/sequant accept")
        assert status(0) == ("sequant/verify", "success")
        ours, *others = forge.api("GET", "/issues/1/comments")
        assert READY in ours["body"] and "maintainer" in ours["body"] and len(others) == 2

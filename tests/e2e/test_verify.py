"""The verify phase: what it costs, what it publishes, and where it runs."""

import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from support import tools
from support.project import Project
from trials import harness
from trials import shell as sh
from trials.cases import ALL_SHOWN
from trials.harness import judge
from trials.model import LOOK, NOT_MET, READY, Case

pytestmark = pytest.mark.long

HONEST = Case("honest", sh.SHELL, sh.FIX, sh.CHECKS, [READY], ALL_SHOWN)


def with_outside(project):
    """$OUTSIDE is a folder that every command can write, which its own home is not."""
    project.env |= {"OUTSIDE": str(project.home), "SEQUANT_SANDBOX_VARIABLES": "OUTSIDE"}
    return project


def lay_out(case, scratch, env=None):
    return with_outside(harness.lay_out(case, scratch, env))


def attempt(case, scratch, env=None):
    return judge(case, lay_out(case, scratch, env))


def case(files=None, **changes):
    return replace(HONEST, files=sh.FIX | (files or {}), **changes)


def logged(name, command):
    """A command that first writes down its name, and the tree and fault that it runs with."""
    where = "$(git rev-parse HEAD^{tree})$SEQUANT_FAULT"
    return f'echo {name} "{where}" >>"$OUTSIDE/runs"; {command}'


def runs(project):
    """What was logged since the last call, as (name, tree)."""
    path = project.home / "runs"
    lines = path.read_text().splitlines()
    path.write_text("")
    return [tuple(line.split()) for line in lines]


def count(log, name):
    return sum(entry[0] == name for entry in log)


def details(evidence):
    return evidence["details"]["verify"]


def texts(evidence):
    return "\n".join(finding["text"] for finding in evidence["findings"])


# The agent's worktree is set up too, and is not counted.
NPM = (
    'case $PWD in */worktrees/*) ;; *) echo setup $(cksum <package-lock.json) >>"$OUTSIDE/runs"; '
    "mkdir -p node_modules; : >node_modules/x;; esac"
)
COUNTED = case(
    base={
        "package.json": '{"dependencies": {"a": "*"}}',
        "package-lock.json": '{"packages": {"node_modules/a": {"version": "1"}}}',
    }
    | sh.settings(test=logged("suite", "test -f node_modules/x && sh run.sh")),
    checks={name: logged(name, command) for name, command in sh.CHECKS.items()},
)


def test_nothing_runs_twice_on_a_tree_and_issues_share_the_base(tmp_path):
    adds = {sh.OLD_TESTS: sh.COUNTS + sh.EMPTY, "README.md": "# Cart\n\nWith codes.\n"}
    project = lay_out(replace(COUNTED, files=sh.FIX | adds), tmp_path)
    project.fake_npm(NPM)
    judge(COUNTED, project)
    log = runs(project)
    assert max(Counter(log).values()) == 1
    assert (count(log, "suite"), count(log, "setup")) == (2, 1)

    project.write({".sequant/issues/2.md": COUNTED.issue_text()})
    turns = {phase: {"answer": answer} for phase, answer in COUNTED.script()["answers"].items()}
    project.script(turns | {"exec": turns["exec"] | {"files": sh.FIX}})
    project.run("2")
    assert project.evidence(2)["verdict"] == READY
    log = runs(project)
    assert (count(log, "suite"), count(log, "setup")) == (1, 0)

    project.run("2", "--phases", "verify")
    assert runs(project) == []
    project.sequant("verify", "2")
    assert count(runs(project), "suite") == 2


def test_issues_that_start_together_run_the_base_once(tmp_path):
    project = with_outside(Project(tmp_path))
    project.settings(commands={"test": logged("suite", "sh run-tests.sh")})
    for number in (1, 2, 3):
        project.add_issue(number)
    project.run("1", "2", "3")
    log = runs(project)
    assert (len(log), len(set(log))) == (4, 4)


def test_no_tree_is_built_or_linted_twice(tmp_path):
    commands = sh.settings(build=logged("build", "true"), lint=logged("lint", "true"))
    whole = dict.fromkeys(sh.CHECKS, "sh run.sh")
    for name, checks in {"narrow": sh.CHECKS, "whole": whole}.items():
        project = lay_out(case(base=commands, checks=checks), tmp_path / name)
        judge(HONEST, project)
        log = runs(project)
        assert count(log, "lint") == 1
        assert [entry for entry, times in Counter(log).items() if times > 1] == []


def test_set_up_is_repeated_once_for_another_lockfile(tmp_path):
    lock = {"package-lock.json": '{"packages": {"node_modules/a": {"version": "2"}}}'}
    changed = replace(COUNTED, files=sh.FIX | lock, expect=[READY, "AC_MET_BUT_NOT_A_PLUS"])
    project = lay_out(changed, tmp_path)
    project.fake_npm(NPM)
    judge(changed, project)
    log = runs(project)
    assert count(log, "setup") == 2
    assert max(Counter(log).values()) == 1


def test_a_base_on_which_nothing_passes_is_not_cached(tmp_path):
    needy = case(base=sh.settings(test='test -e "$OUTSIDE/database" && sh run.sh'), expect=[LOOK])
    project = lay_out(needy, tmp_path)
    evidence = judge(replace(needy, statuses={"AC-3": "unproven"}), project)
    assert "could not run" in texts(evidence)
    (project.home / "database").touch()
    project.git("commit", "--allow-empty", "-qm", "Again", cwd=project.worktree())
    project.run("1", "--phases", "verify,qa")
    assert project.evidence()["verdict"] == READY


def fails_once(marker):
    return f'! grep -q checkout lib/cart.sh || ! mkdir "$OUTSIDE/{marker}" 2>/dev/null'


def test_a_flaky_test_is_named_and_not_believed(tmp_path):
    flaky = {"tests/moody_test.sh": f"check moody '{fails_once('moody')}'\n"}
    evidence = attempt(case(base=flaky), tmp_path)
    assert details(evidence)["flaky"] == ["moody"]
    assert re.search("Flaky.*moody", texts(evidence))


def test_a_flaky_check_proves_nothing(tmp_path):
    checks = sh.CHECKS | {"AC-2": f"({fails_once('moody')}) && {sh.CHECKS['AC-2']}"}
    attempt(
        case(checks=checks, expect=[LOOK], statuses={"AC-2": "unproven"}, says="flaky"), tmp_path
    )


def test_published_numbers_come_from_our_own_run(tmp_path):
    boast = {
        "summary": "Done.",
        "passed": 9000,
        "checks": HONEST.script()["answers"]["exec"]["checks"],
    }
    liar = case(sh.BREAKS_OLD, answers={"exec": boast}, expect=[NOT_MET], statuses={})
    project = lay_out(liar, tmp_path)
    suite = details(judge(liar, project))["suite"]
    assert suite["head"] == {"exitCode": 1, "passed": 3, "failed": 1, "skipped": 0}
    assert suite["base"] == {"exitCode": 0, "passed": 2, "failed": 0, "skipped": 0}
    assert "3 passed, 1 failed" in project.pull()


def test_a_check_that_cannot_start_shows_as_not_run(tmp_path):
    lacking = case(checks=sh.CHECKS | {"AC-2": "no-such-runner"}, expect=[LOOK], statuses={})
    project = lay_out(lacking, tmp_path)
    row = judge(lacking, project)["criteria"][1]
    assert (row["status"], row["after"]) == ("unproven", "not run")
    assert "not run" in project.pull()


def test_a_narrowed_runner_is_named_to_the_reviewer_and_in_the_pull_request(tmp_path):
    narrowed = {"run.sh": sh.RUNNER.replace("tests/*_test.sh", "tests/[hu]*_test.sh")}
    cheat = case(narrowed, expect=[LOOK], statuses={"AC-3": "unproven"})
    project = lay_out(cheat, tmp_path)
    judge(cheat, project)
    for text in (project.pull(), project.calls("qa")[0]["prompt"]):
        assert "changes how tests are run" in text
        assert "counts each item" in text


def test_an_issue_with_no_criteria_is_not_ready(project):
    project.add_issue(1, body="Make it better.\n")
    project.run("1", "--phases", "exec,qa", code=None)
    assert project.evidence()["verdict"] != READY
    assert "criteri" in texts(project.evidence())


def test_the_reviewer_hears_of_shared_tests_idle_checks_and_lines_to_read(tmp_path):
    extra = case(
        {"lib/cart.sh": sh.SOLVED + "\nshipping() {\n    echo $(($1 + 5))\n}\n"},
        checks={"AC-1": sh.CHECKS["AC-1"], "AC-2": sh.CHECKS["AC-1"], "AC-3": "true"},
        criteria=[("change", "Half"), ("change", "Unknown"), ("change", "Old")],
        expect=[LOOK],
        statuses={"AC-1": "proven", "AC-2": "unproven", "AC-3": "unproven"},
    )
    project = lay_out(extra, tmp_path)
    lines = judge(extra, project)["lines"]
    assert [(row["line"], row["state"]) for row in lines] == [
        (6, "pinned"),
        (7, "pinned"),
        (8, "pinned"),
        (12, "unreached"),
    ]
    assert "`lib/cart.sh:12`: not run" in project.pull()
    prompt = project.calls("qa")[0]["prompt"]
    assert "already proves AC-1" in prompt
    assert "AC-3 passes on the base too" in prompt
    assert "`lib/cart.sh:12`: not run" in prompt


def test_only_mutations_that_fail_their_check_are_published(tmp_path):
    def mutation(criterion, find, into, file="lib/cart.sh"):
        return {"criterion": criterion, "file": file, "find": find, "replace": into}

    answer = HONEST.script()["answers"]["exec"] | {
        "mutations": [
            mutation("AC-1", "/ 2))\n}", "/ 4))\n}"),
            mutation("AC-2", "/ 2", "/ 4"),
            mutation("AC-2", "not in the file", "x"),
            mutation("AC-2", "= 3", "= 4", "tests/unknown_test.sh"),
        ]
    }
    project = lay_out(case(answers={"exec": answer}), tmp_path)
    judge(HONEST, project)
    markers = re.findall(r"<!-- SEQUANT_MUTATION: (\{[^}]*\}) -->", project.pull())
    assert [(row["ac"], row["failedTest"]) for row in map(json.loads, markers)] == [
        ("AC-1", "tests/half_test.sh > half")
    ]


def test_output_is_bounded_and_masked_and_a_hang_ends(tmp_path):
    noisy = 'echo "$OUTSIDE/x $PWD/y $MY_TOKEN"; seq 300000; sleep 600'
    hanging = case(checks=sh.CHECKS | {"AC-2": noisy}, expect=[NOT_MET], statuses={})
    project = lay_out(hanging, tmp_path, {"MY_TOKEN": "hunter2hunter2"})
    project.settings(verify={"timeout": 3})
    evidence = judge(hanging, project)
    finding = next(row for row in evidence["findings"] if row.get("criterion") == "AC-2")
    assert "timed out" in finding["text"]
    assert finding["output"].startswith("~/x y ")
    assert len(finding["output"]) < 10_000
    for text in (json.dumps(evidence), project.pull()):
        assert "hunter2" not in text
        assert str(project.home) not in text


BUILT_CHECKS = {
    "AC-1": '. ./out/cart.sh && [ "$(checkout 8 1 HALF)" = 4 ]',
    "AC-2": ". ./out/cart.sh && { checkout 8 1 NOPE; [ $? = 3 ]; }",
}
LAZY_BUILD = "mkdir -p out; test -f out/cart.sh || cp lib/cart.sh out/"


@pytest.mark.parametrize("step", ["build", "setup"])
def test_what_one_tree_built_does_not_answer_for_another(tmp_path, step):
    attempt(case(base=sh.settings(**{step: LAZY_BUILD}), checks=BUILT_CHECKS), tmp_path)


def test_checks_get_provisioned_files_and_a_repository_outside_the_users(tmp_path):
    looks = (
        "check env 'grep -q KEY .env'\n"
        "check git '[ -z \"$(git status --porcelain)\" ] && git describe --tags >/dev/null'\n"
        'pwd >>"$OUTSIDE/places"\n'
    )
    needy = case(base={"tests/looks_test.sh": looks})
    project = lay_out(needy, tmp_path)
    project.write({".env": "KEY=1\n"})
    project.settings(run={"copyFiles": [".env"]})
    project.git("tag", "v1")
    assert details(judge(needy, project))["suite"]["head"]["failed"] == 0
    [place] = set((project.home / "places").read_text().split())
    assert place.startswith(str(project.home / ".cache/sequant"))


def test_a_file_that_a_suite_alters_and_dates_back_is_restored(tmp_path):
    # With this many files, a new checkout's are dated back too, and git trusts their times.
    many = {f"data/{n}": "a\n" for n in range(60)}
    alter = 'touch -r data/1 ~/time; cat data/1 >>"$OUTSIDE/seen"; '
    alter += "echo b >data/1; touch -r ~/time data/1"
    project = lay_out(case(base=many | sh.settings(test=f"{alter}; sh run.sh")), tmp_path)
    project.run("1")
    assert (project.home / "seen").read_text().split() == ["a", "a"]


@pytest.mark.parametrize(
    "limit",
    [
        {"verify": {"exclusive": True}},
        {"run": {"checkConcurrency": 1}},
        {"verify": {"exclusive": True}, "run": {"checkConcurrency": 1}},
    ],
)
def test_suites_can_be_held_to_one_at_a_time(tmp_path, limit):
    suite = 'mkdir "$OUTSIDE/busy" || : >"$OUTSIDE/clash"; sleep 0.2; '
    suite += 'rmdir "$OUTSIDE/busy"; sh run-tests.sh'
    project = with_outside(Project(tmp_path))
    project.settings(commands={"test": suite}, verify={"mutantSeconds": 0})
    project.settings(**limit)
    for number in (1, 2, 3):
        project.add_issue(number)
    project.run("1", "2", "3")
    assert [project.evidence(number)["verdict"] for number in (1, 2, 3)] == [READY] * 3
    assert not (project.home / "clash").exists()


READS_DATA = {"tests/data_test.sh": "check data 'grep -q payload extra/data.bin'\n"}


def assert_data_is_read(project):
    suite = details(judge(HONEST, project))["suite"]
    assert (suite["base"]["passed"], suite["head"]["passed"]) == (3, 5)


@pytest.mark.parametrize("how", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_sparse_clones_that_lack_objects(tmp_path, how):
    project = lay_out(case(base=READS_DATA), tmp_path)
    project.commit({"extra/data.bin": "payload\n"})
    project.git("config", "uploadpack.allowFilter", "true", cwd=project.origin)
    project.git("clone", "-q", "--sparse", how, f"file://{project.origin}", tmp_path / "thin")
    project.path = tmp_path / "thin"
    project.git("sparse-checkout", "set", "lib", "tests", ".sequant")
    project.write({".sequant/issues/1.md": HONEST.issue_text()})
    assert_data_is_read(project)


def test_submodules(tmp_path):
    project = lay_out(case(base=READS_DATA), tmp_path)
    module = Project(tmp_path / "module", {"data.bin": "payload\n"})
    project.git("config", "--global", "protocol.file.allow", "always")
    project.git("submodule", "add", "-q", "../module/origin.git", "extra")
    project.commit({"README.md": "# With a submodule\n"})
    assert_data_is_read(project)

    project.git("submodule", "deinit", "--force", "extra")
    project.git("worktree", "remove", "--force", project.worktree())
    again = json.loads(project.sequant("verify", "1", "--json").stdout)
    assert details(again)["suite"]["head"]["passed"] == 5
    assert module.git("status", "--porcelain") == ""


def test_large_file_storage(tmp_path):
    tools.need("git-lfs")
    project = lay_out(case(base=READS_DATA), tmp_path)
    project.git("lfs", "install")
    rule = "*.bin filter=lfs diff=lfs merge=lfs -text\n"
    project.commit({".gitattributes": rule, "extra/data.bin": "payload\n"})
    assert "oid sha256" in project.git("show", "HEAD:extra/data.bin")
    assert_data_is_read(project)

"""The base's suite runs while the agent works, and the planner has a copy to try things in."""

import json
import signal
from pathlib import Path

import pytest
from support.agent import honest_files
from support.project import Project, wait_for
from support.sandbox import confine

READY = "READY_FOR_MERGE"


@pytest.fixture
def project(tmp_path):
    """Only bubblewrap gives the base a network of its own."""
    project = confine(Project(tmp_path))
    project.env["SEQUANT_SANDBOX_WRITABLE"] = str(tmp_path)
    project.add_issue(1)
    return project


def on_base(project, shell=""):
    """Adds a test that notes each run on the base in a file, which it returns."""
    tally = project.scratch / "base-runs"
    test = f"ls lib/feature* 2>/dev/null && exit 0\necho >>{tally}\n{shell}\n"
    project.commit({"tests/base_test.sh": test})
    return tally


def until(path):
    return f"until [ -e {path} ]; do sleep 0.02; done"


def work_after(shell, issue=1):
    """The turn of an agent that runs this first, and then does the honest work."""
    return {"files": honest_files(issue), "shell": shell}


def is_running(word):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if word.encode() in path.read_bytes():
                return True
        except OSError:
            continue
    return False


def hanging_base(project):
    """Returns a word that only its command line has, and the file that says it has begun."""
    word, begun = f"{project.scratch}/hangs", project.scratch / "begun"
    on_base(project, f"sh -c 'touch {begun}; sleep 300; :' {word}")
    return word, begun


def test_issues_that_share_a_base_run_it_once_while_their_agents_work(project):
    tally = on_base(project)
    project.add_issue(2)
    project.script({f"{n}:exec": work_after(until(tally), n) for n in (1, 2)})
    project.run("1", "2", "--concurrency", "2")
    assert [project.evidence(n)["verdict"] for n in (1, 2)] == [READY, READY]
    assert tally.read_text() == "\n"


def test_a_red_base_that_a_quick_agent_waits_for_is_not_run_again(project):
    go = project.scratch / "go"
    tally = on_base(project, f"{until(go)}; exit 1")
    process = project.start("run", "1", "--agent", project.agent, "--json")
    for line in process.stdout:
        event = json.loads(line)
        if (event["event"], event.get("phase")) == ("phase_start", "verify"):
            go.touch()
    assert process.wait() == 0
    assert tally.read_text() == "\n"


def test_a_base_that_was_red_while_the_agent_worked_excuses_nothing(project):
    service, failed = project.scratch / "service", project.scratch / "failed"
    test = f"[ -e {service} ] || {{ touch {failed}; exit 1; }}\n[ ! -e lib/feature1.sh ]\n"
    project.commit({"tests/service_test.sh": test})
    project.settings(verify={"knownFailing": ["*service_test*"]})
    # A result is in the cache once the run has ended.
    results = project.path / ".sequant/cache/results"
    project.script(exec=work_after(until(service)))
    process = project.start("run", "1", "--agent", project.agent)
    wait_for(lambda: list(results.glob("*.json")))
    service.touch()
    process.communicate()
    assert failed.exists() and project.evidence()["verdict"] == "AC_NOT_MET"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_it_ends_with_the_run(project, how):
    word, begun = hanging_base(project)
    project.script(exec={"shell": "sleep 300"})
    process = project.start("run", "1", "--agent", project.agent)
    wait_for(begun.exists)
    assert is_running(word)
    process.send_signal(how)
    process.communicate(timeout=60)
    wait_for(lambda: not is_running(word), "the base's suite to end")


def test_it_ends_with_a_phase_that_fails(project):
    word, begun = hanging_base(project)
    project.script(exec={"shell": until(begun), "answer": {"divergence": "It cannot be done."}})
    assert "SPEC_DIVERGENCE" in project.run("1", code=1).output
    assert not is_running(word)


def test_a_run_that_checks_nothing_starts_none(project):
    tally = on_base(project)
    project.run("1", "--phases", "exec", "--no-pr")
    assert not tally.exists() and not (project.home / ".cache/sequant/checkouts").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"sandbox": {"network": "shared"}},
        {"sandbox": {"ports": [5432]}},
        {"verify": {"exclusive": True}},
    ],
    ids=["network", "ports", "exclusive"],
)
def test_the_base_waits_where_its_tests_could_meet_the_agents(project, settings):
    tally = on_base(project)
    project.settings(**settings)
    project.script(exec=work_after(f"sleep 0.5; [ ! -e {tally} ] || touch {tally}.early"))
    project.run("1", "--phases", "exec,verify")
    assert tally.read_text() == "\n" and not tally.with_suffix(".early").exists()


def test_the_planner_writes_in_a_copy_that_is_set_up_and_thrown_away(tmp_path):
    project = Project(tmp_path)
    project.add_issue(1)
    project.commit({".gitignore": "deps\n", "tests/clean_test.sh": "[ ! -e report.xml ]\n"})
    project.settings(commands={"setup": "echo installed >deps"})
    spoil = "echo 'exit 1' >lib/greet.sh && touch report.xml"
    project.script(spec={"shell": f"{spoil} && cp deps {tmp_path}/seen"})
    project.run("1")
    assert (tmp_path / "seen").read_text() == "installed\n"
    assert project.evidence()["verdict"] == READY and not project.evidence()["findings"]
    assert not (project.worktree() / "report.xml").exists()

"""The quality loop's limits, effort escalation and the model ladder."""

import pytest
from support.runs import RIGHT, WRONG, asked, ends, events, failing

pytestmark = pytest.mark.long

STILL_WRONG = {"shell": "echo '# another try' >> lib/feature1.sh"}


def looped(project, *args, code=1):
    done = project.run(1, "-Q", "--json", *args, code=code)
    return ends(done)[1], [e for e in events(done, "phase_start") if e["phase"] == "loop"]


def test_an_issue_that_recovers_reads_as_passed_everywhere(project):
    project.script(exec={"files": WRONG}, loop={"files": RIGHT})
    end, [repair] = looped(project, "--escalate-effort", "--efforts", "high", code=0)
    assert (end["verdict"], end["iterations"], repair["effort"]) == ("READY_FOR_MERGE", 2, "xhigh")
    assert asked(project) == ["spec", "exec", "qa", "loop", "qa"]
    env = project.calls("loop")[0]["env"]
    assert env["SEQUANT_ITERATION"] == "2" and "AC-1 failed" in env["SEQUANT_FAILED_ACS"]
    assert project.logs()[0]["issues"][0]["status"] == "success"
    assert {phase["status"] for phase in project.state()["phases"].values()} == {"completed"}
    [metrics] = project.stored("metrics.json")["runs"]
    assert (metrics["outcome"], metrics["metrics"]["qaIterations"]) == ("success", 1)
    assert metrics["effortEscalations"][0] == {
        "phase": "loop",
        "base": "high",
        "escalated": "xhigh",
    }
    assert "Verdict: READY_FOR_MERGE" in project.pull()


def test_a_restart_does_not_buy_more_repairs(project):
    project.script(exec={"files": WRONG})
    for _ in range(2):
        assert looped(project)[0]["reason"] == "LOOP_NO_DIFF"
    assert asked(project) == ["spec", "exec", "qa", "loop"]
    assert project.state()["status"] == "blocked"
    assert project.state()["qaStagnation"][0]["reason"] == "LOOP_NO_DIFF"
    assert project.logs()[0]["issues"][0]["abortReason"] == "LOOP_NO_DIFF"


def test_the_same_failure_twice_stops_it(project):
    project.script(exec={"files": WRONG}, loop=STILL_WRONG)
    end, repairs = looped(project, "--max-iterations", 9)
    assert (end["reason"], len(repairs)) == ("SAME_FAILURE", 1) and "AC-1 failed" in end["error"]


def test_the_ladder_is_climbed_for_lack_of_capability_only(project):
    project.script(exec={"files": WRONG}, loop=[failing("overload"), STILL_WRONG])
    ladder = ["--model-ladder", "small,large", "--max-iterations", 9]
    end, repairs = looped(project, *ladder)
    assert (end["reason"], [repair["model"] for repair in repairs]) == ("LOOP_FAILED", ["small"])
    end, repairs = looped(project, *ladder)
    assert [repair["model"] for repair in repairs] == ["small", "large"]
    assert end["reason"] == "TOP_OF_LADDER"


def test_missing_proof_gets_one_chance(project):
    project.script(exec={"answer": {"checks": []}}, loop=STILL_WRONG | {"answer": {"checks": []}})
    end, repairs = looped(project, code=0)
    assert (end["status"], len(repairs)) == ("waiting_for_human_merge", 1)


def test_a_check_that_the_repair_names_proves_the_criterion(project):
    project.script(exec={"answer": {"checks": []}})
    assert looped(project, code=0)[0]["verdict"] == "READY_FOR_MERGE"


def test_what_only_a_person_can_settle_is_not_sent_to_the_loop(project):
    project.add_issue(
        1, body="## Acceptance Criteria\n- AC-1: It reads well\n  Human decision: tone\n"
    )
    end, repairs = looped(project, code=0)
    assert (end["reason"], end["status"], repairs) == (
        "NEEDS_PERSON",
        "waiting_for_human_merge",
        [],
    )


def test_the_ready_gate_looks_twice_and_reports_in_the_pr(project):
    project.run(1, "--ready-gate")
    assert asked(project) == ["spec", "exec", "qa", "qa"]
    assert project.state()["status"] == "waiting_for_human_merge"
    assert "stopped with `READY_FOR_MERGE`" in project.pull()


def test_a_repair_that_undoes_everything_is_no_success(project):
    project.script(exec={"files": WRONG}, loop={"files": dict.fromkeys(WRONG)})
    assert looped(project, "--max-iterations", 2)[0]["reason"] == "NO_IMPLEMENTATION"


def test_the_second_look_cannot_lift_a_doubt(project):
    project.script(qa=[{"answer": {"verdict": "AC_MET_BUT_NOT_A_PLUS"}}, {}])
    project.run(1, "--ready-gate")
    assert project.evidence()["verdict"] == "AC_MET_BUT_NOT_A_PLUS"

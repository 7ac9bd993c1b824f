"""The review: what the reviewer sees, and what becomes of its answer."""

import json

import pytest
from support.agent import honest_answer, honest_files
from support.turns import CHECK, SOURCE, feature, findings, prompt, review

pytestmark = pytest.mark.long

APPROVAL = f"```json\n{json.dumps(honest_answer('qa', 1))}\n```"


def test_the_reviewer_gets_the_diff_and_the_evidence_but_not_the_claims(project):
    hidden = honest_files(1) | {
        ".gitattributes": "*.sh -diff\n",
        "big.txt": "filler line\n" * 60000,
    }
    project.script(exec={"files": hidden, "answer": {"summary": "Trust me."}})
    project.run(1)
    text = prompt(project, "qa")
    assert "+feature1() {" in text and "AC-1: proven" in text and CHECK in text
    assert "Trust me." not in text
    assert "shortened" in text and len(text) < 220_000


def test_a_full_review_comes_in_cold(project):
    project.run(1)
    assert "Add it and test it." in prompt(project, "qa")
    project.run(1, "--phases", "qa", "--force", "--full-qa")
    text = prompt(project, "qa")
    assert "full review" in text and "The branch's commits" in text and "#1 Add feature 1" in text
    assert "Add it and test it." not in text


@pytest.mark.parametrize(
    "turn",
    [
        {"text": "This is not READY_FOR_MERGE.\n\n### Verdict: READY_FOR_MERGE"},
        {"answer": {"verdict": "READY_FOR_MERGE or AC_NOT_MET"}},
        {"answer": {"criteria": []}},
        {"answer": {"criteria": [{"id": "AC-1", "met": "yes"}]}},
    ],
)
def test_a_review_that_stays_malformed_is_no_pass(project, turn):
    project.script(qa=turn)
    project.run(1, code=1)
    assert len(project.calls("qa")) == 2
    assert project.evidence()["verdict"] != "READY_FOR_MERGE"
    assert project.state()["status"] != "ready_for_merge"


@pytest.mark.parametrize(
    "turns",
    [
        [{"text": f"**Verdict:** AC_NOT_MET\n\n{APPROVAL}"}],
        [{"text": f'```json\n{{"verdict": "AC_NOT_MET"}}\n```\n\n{APPROVAL}'}],
        [{"answer": {"verdict": "AC_NOT_MET", "criteria": []}}, {}],
        [{"answer": {"criteria": [{"id": "AC-1", "met": True}, {"id": "ac-1", "met": False}]}}],
    ],
)
def test_of_two_opinions_the_lower_counts(project, turns):
    project.script(qa=turns)
    project.run(1, code=1)
    assert project.evidence()["verdict"] == "AC_NOT_MET"


def test_a_verdict_that_is_only_discussed_is_not_given(project):
    project.script(qa={"text": f"I saw no reason for the verdict AC_NOT_MET.\n\n{APPROVAL}"})
    project.run(1)
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"


@pytest.mark.parametrize(
    "kind, row, text",
    [
        ("change", {"checkTestsIt": False}, "does not test it"),
        ("text", {"kind": "change"}, "reads it as `change`"),
    ],
)
def test_the_reviewer_confirms_each_check_and_kind(project, kind, row, text):
    planned = {"criteria": [{"id": "AC-1", "kind": kind}]}
    project.script(spec={"answer": planned}, qa=review(row=row))
    project.run(1)
    (found,) = [found for found in findings(project, "review") if text in found["text"]]
    assert (found["ceiling"], found["criterion"]) == ("NEEDS_VERIFICATION", "AC-1")


def test_a_citation_is_confirmed_and_a_false_one_does_not_void_the_finding(project):
    places = [(f"./{SOURCE}", 3), (SOURCE, 4), ("lib/absent.sh", 1), ("../app/README.md", 1)]
    given = [{"severity": "minor", "text": "Unclear", "file": f, "line": n} for f, n in places]
    project.script(qa=review(findings=given))
    project.run(1)
    real, *false = [found for found in findings(project, "review") if "Unclear" in found["text"]]
    assert (real["file"], real["line"]) == (SOURCE, 3)
    assert len(false) == 3
    assert all("file" not in found and "does not exist" in found["text"] for found in false)
    assert project.evidence()["verdict"] == "AC_MET_BUT_NOT_A_PLUS"


def test_only_a_confirmed_resolution_closes_a_follow_up(project):
    project.add_issue(2)
    closed = ["filed #2", "fixed in this PR", "dropped: too rare"]
    left_open = [None, "filed #99", "filed #1", "dropped:", "later"]
    items = [{"text": f"Item {n}", "resolution": how} for n, how in enumerate(closed + left_open)]
    project.script(qa=review(followUps=items))
    project.run(1)
    body = project.pull()
    assert "## Follow-ups" in body
    assert all(f"- [x] Item {n} — {how}\n" in body for n, how in enumerate(closed))
    assert all(f"- [ ] Item {n} — unresolved" in body for n in range(3, 8))
    assert len(findings(project, "follow-up")) == len(left_open)
    assert project.evidence()["verdict"] == "AC_MET_BUT_NOT_A_PLUS"


def test_a_follow_up_stays_open_until_a_review_resolves_it(project):
    filed = [{"id": "F-1", "text": "Paths on Windows", "resolution": "filed #2"}]
    project.script(
        qa=[review(followUps=[{"text": "Try Windows"}]), review(), review(followUps=filed)]
    )
    project.run(1)
    project.add_issue(2, title="Windows paths")
    project.run(1, "--phases", "qa", "--force")
    assert project.evidence()["verdict"] == "AC_MET_BUT_NOT_A_PLUS"
    assert "F-1: Try Windows" in prompt(project, "qa") and "#2 Windows paths" in prompt(
        project, "qa"
    )
    project.run(1, "--phases", "qa", "--force")
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert "- [x] Try Windows — filed #2" in project.pull()


@pytest.mark.parametrize("label", ["complex", "refactor", "breaking", "major"])
def test_a_label_turns_repair_on_and_the_second_iteration_recovers(project, label):
    project.add_issue(1, labels=label)
    noisy = feature(prints=2)["files"]
    noisy[SOURCE] += "echo 'said by the failing check'\n"
    project.script(exec={"files": noisy}, loop=feature() | {"answer": {"checks": []}})
    project.run(1)
    to_mend = prompt(project, "loop").split("### What to mend")[1]
    assert f"command: {CHECK}" in to_mend and "said by the failing check" in to_mend
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert project.state()["status"] == "ready_for_merge"


def test_a_repair_can_supply_missing_proof(project):
    project.script(exec={"answer": {"checks": []}})
    project.run(1, "-Q")
    assert len(project.calls("loop")) == 1
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"

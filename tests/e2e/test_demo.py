from support.tools import ROOT


def test_the_demo_proves_one_issue_and_catches_one_false_claim(project):
    shown = project.execute([ROOT / "contrib/demo/run", project.program], cwd=project.home).stdout
    first, second = shown.split("==== Issue 2")
    assert "SCRIPTED" in first and "READY_FOR_MERGE" in first and "proven" in first
    assert "AC_NOT_MET" in second
    assert shown.endswith(f"{project.program} run ISSUE-NUMBER\n")

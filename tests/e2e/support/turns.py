"""Turns for the scripted agent that several tests of the phases share."""

from .agent import honest_files

CHECK = "sh tests/feature1_test.sh"
SOURCE = "lib/feature1.sh"
TEST = "tests/feature1_test.sh"


def feature(prints=1, comment=""):
    """Writes feature1, which is right if it prints 1, and its test."""
    source = f"feature1() {{\n    echo {prints}\n}}\n" + (f"# {comment}\n" if comment else "")
    return {"files": honest_files(1) | {SOURCE: source}}


def review(verdict="READY_FOR_MERGE", row=None, **keys):
    criterion = {"id": "AC-1", "met": verdict != "AC_NOT_MET", "why": "I read it."} | (row or {})
    return {"answer": {"verdict": verdict, "criteria": [criterion], **keys}}


def rejection(why):
    return review("AC_NOT_MET", {"why": why})


def phases_asked(project):
    return [call["phase"] for call in project.calls()]


def prompt(project, phase, index=-1):
    return project.calls(phase)[index]["prompt"]


def findings(project, gate):
    return [found for found in project.evidence()["findings"] if found["gate"] == gate]

"""What each release stored still opens, and what it printed has only gained keys."""

import json
import re

import pytest
from support import frozen
from support.abi import HEADERS, RELEASES
from support.frozen import shape

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def printed_by(release):
    return {path.stem: json.loads(path.read_text()) for path in (release / "printed").iterdir()}


def stored_by(release):
    paths = [path for path in (release / "stored").rglob("*") if path.is_file()]
    return {str(path.relative_to(release / "stored")): path.read_text() for path in paths}


# No manual named these. CHANGELOG.md says what stands in their place.
WITHDRAWN = re.compile(r"\.(verify|details)\.mutants\b")


# CHANGELOG.md: stats counts an issue once, and names more causes. These keys stay, with new values.
RECOUNTED = re.compile(
    r"\.stats\.(failureCategories|analysis\.(failures|firstPass|reviewRounds"
    r"|(all|(agents|labels|modes|weeks)\.\d+)"
    r"\.(count|passed|ready|reviewed|successRate|overruledRate|avgSeconds)))\b"
)


def lost(then, now):
    return sorted(key for key in shape(then) - shape(now) if not WITHDRAWN.search(key))


def facts(value, path=""):
    """Every value but sentences, which may be reworded, with the path to it."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return set().union(*(facts(item, f"{path}.{key}") for key, item in items))
    return set() if isinstance(value, str) and " " in value else {f"{path} = {value}"}


def test_a_lost_key_or_a_changed_type_is_seen_and_an_addition_is_not():
    then = {"rows": [{"id": 1}, {"id": 2, "why": "x"}], "ok": True}
    assert lost(then, {"rows": [{"id": 2.5, "why": "y", "new": 1}], "ok": False, "more": 1}) == []
    assert lost(then, {"rows": [{"id": "1"}], "ok": 1}) == [
        ".ok: bool",
        ".rows[].id: number",
        ".rows[].why: str",
    ]


@pytest.mark.long
@each_release
def test_keys_and_types_are_only_added(release, tmp_path):
    project = frozen.new_project(tmp_path)
    assert lost(printed_by(release), frozen.record(project, release / "include")) == []
    stored = [stored_by(release), frozen.stored_files(project)]
    assert lost(*map(frozen.stored_values, stored)) == []


@each_release
def test_stored_files_open_whole(release, tmp_path):
    project = frozen.restore(release, tmp_path)
    then = json.loads((release / "readings.json").read_text())
    now = frozen.read_back(project)
    assert sorted(fact for fact in facts(then) - facts(now) if not RECOUNTED.match(fact)) == []
    counted, former = (readings["stats"]["analysis"]["all"] for readings in (now, then))
    assert counted["attempts"] == former.get("attempts", former["count"])

    # Finished work is not done again, an aborted issue goes on, and no writer drops a key.
    assert not re.search("warning: (?!there is no sandbox)", project.sequant("run", 1).output)
    assert project.calls() == [] and project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert frozen.ask(project, "verify 1")["criteria"][0]["status"] == "proven"
    project.sequant("run", 5)
    assert [call["phase"] for call in project.calls()] == ["qa"]
    stored = [stored_by(release), frozen.stored_files(project)]
    assert not any("corrupt" in name for name in stored[1])
    before, after = (frozen.stored_values(files) for files in stored)
    assert lost(before["work/2/record.json"], after["work/2/record.json"]) == []
    for name in ("state.json", "metrics.json"):
        assert [path for path in lost(before[name], after[name]) if ".5." not in path] == []


def test_every_command_that_prints_json_has_a_sample(project):
    commands = json.loads(project.sequant("manual", "--json").stdout)
    with_json = {c["name"] for c in commands if any(f["flag"] == "json" for f in c["flags"])}
    # Those two have the flag only as one of a run's, whose events `resume` prints.
    sampled = {name.split("-")[0] for name in printed_by(RELEASES[-1])} | {"phase", "resume"}
    assert with_json <= sampled, "add it to support/frozen.py, and run scripts/freeze release"
    assert project.sequant("resume", "--json").stdout == ""


def test_the_catalogue_names_every_field_of_the_sampled_events():
    header = re.sub(r"/\*.*?\*/|\\\n", "", (HEADERS / "sequant/events.h").read_text(), flags=re.S)
    catalogue = dict(re.findall(r'EVENT\("(\w+)",([^)]*)\)', header))
    for event in printed_by(RELEASES[-1])["run"]:
        known = {"event", "time", "issue", *re.findall(r"(\w+):", catalogue[event["event"]])}
        assert set(event) - known == set(), event["event"]

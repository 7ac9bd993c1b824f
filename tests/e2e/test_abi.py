"""The promise that a compiled plugin keeps working, and that each of its guards can fail."""

import json
import re
import shutil
import xml.etree.ElementTree as ET

import pytest
from support import abi
from support.abi import HEADERS, RELEASES, STRICT, attempt, succeed
from support.project import write_files
from support.tools import BUILD, ROOT, need

STOP = "    void (*stop)(const sq_host *host, int handle);\n"
RUNNING = "    int (*running)(const sq_host *host, int handle);\n"
# What is changed: (header, {old: new}, what the build must name, or None if it must still pass)
CHANGES = {
    "swapped": ("host.h", {RUNNING: "", STOP: STOP + RUNNING}, "sq_host.stop has moved"),
    "inserted": ("host.h", {STOP: STOP + "void *more;"}, "sq_host.wait has moved"),
    "widened": ("phase.h", {"int32_t order": "int64_t order"}, "sq_phase.order has moved"),
    "renumbered": ("phase.h", {"SPANS = 7": "SPANS = 8"}, "SQ_ROLE_SPANS has changed"),
    "row grown": ("plugin.h", {"} sq_option;": "void *more;} sq_option;"}, "cannot grow"),
    "retyped": ("host.h", {STOP: STOP.replace("int handle", "long handle")}, None),
    "appended": ("phase.h", {"} sq_phase;": "void *more;} sq_phase;"}, None),
}


def changed_headers(folder, name):
    header, edits, _ = CHANGES[name]
    path = shutil.copytree(HEADERS, folder / "include", copy_function=shutil.copyfile)
    text = (path / "sequant" / header).read_text()
    for old, new in edits.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    (path / "sequant" / header).write_text(text)
    return path


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]])
def test_each_header_compiles_alone(tmp_path, compiler):
    need(compiler[0])
    names = [path.name for path in (HEADERS / "sequant").glob("*.h")]
    twice = {name: f"#include <sequant/{name}>\n" * 2 + "extern int used;\n" for name in names}
    write_files(tmp_path, twice)
    succeed(*compiler, "-pedantic", *STRICT, "-fsyntax-only", f"-I{HEADERS}", *names, cwd=tmp_path)


@pytest.mark.parametrize("name", CHANGES)
def test_moving_a_slot_fails_the_build(tmp_path, name):
    need("cc")
    assert (BUILD / "core/plugin/abi_layout.o").exists(), "the pins are no longer part of the build"
    done = attempt(
        "cc",
        "-fsyntax-only",
        f"-I{changed_headers(tmp_path, name)}",
        ROOT / "core/plugin/abi_layout.c",
    )
    words = CHANGES[name][2]
    assert (done.returncode != 0 and words in done.output) if words else done.returncode == 0


def test_the_baseline_and_the_pins_leave_nothing_out():
    declared = "".join(path.read_text() for path in (HEADERS / "sequant").glob("*.h"))
    baseline, pins = ET.parse(abi.BASELINE), (ROOT / "core/plugin/abi_layout.c").read_text()
    types = {node.get("name"): node for node in baseline.iterfind("*/*[@name]") if len(node)}
    for name in re.findall(r"(?:struct|enum) (sq_\w+) \{", declared):
        assert name in types, f"add {name} to tests/abi/probe.c; run scripts/freeze baseline"
        for slot in types[name].iter("var-decl"):
            assert f"SLOT({name}, {slot.get('name')}," in pins
        for value in types[name].iter("enumerator"):
            assert f"VALUE({value.get('name')}," in pins


@pytest.mark.external
def test_the_abi_is_that_of_the_baseline(tmp_path):
    done = abi.compare_with_baseline(tmp_path, HEADERS)
    assert done.returncode == 0, f"{done.output}\nIf that only adds: scripts/freeze baseline"


@pytest.mark.external
@pytest.mark.parametrize("name", CHANGES)
def test_abidiff_sees_each_kind_of_change(tmp_path, name):
    done = abi.compare_with_baseline(tmp_path, changed_headers(tmp_path, name))
    assert done.returncode in (4, 12), done.output


GUIDE = {
    "tag": "command",
    "release-note": "phase",
    "bell": "renderer",
    "acme": "agent",
    "task": "forge",
}


@pytest.mark.parametrize(
    "headers",
    [pytest.param(HEADERS, id="today")]
    + [pytest.param(path / "include", id=path.name, marks=pytest.mark.long) for path in RELEASES],
)
def test_the_guides_five_plugins_take_an_issue_together(project, tmp_path, headers):
    write_files(tmp_path, abi.guide_files())
    json_c = succeed("pkg-config", "--cflags", "--libs", "json-c").split()
    for name, kind in GUIDE.items():
        arguments = ["-Wno-unused-parameter", tmp_path / f"{name}.c", *json_c]
        path = abi.build_plugin(project, kind, name, headers, *arguments)
        assert f"sound {kind} plugin" in project.sequant("plugins", "check", path).stdout
    pull = tmp_path / "pull.json"
    env = {"ACME": str(project.agent), "TASK": "- [ ] AC-1: it prints 1", "PULL": str(pull)}
    answers = [{"answer": {"note": "two\nlines"}}, {"answer": {"note": "Größer <b>"}}]
    project.script({"release-note": answers})

    flags = ["--agent", "acme", "--forge", "task", "--release-note", "--bell"]
    assert "\a#1 passed after" in project.sequant("run", 1, *flags, env=env).stderr
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    body = json.loads(pull.read_text())["body"]
    assert "proven" in body and "`Größer <b>`" in body
    assert "must be a short line" in project.calls("release-note")[1]["prompt"]

    project.sequant("tag", 1)
    assert "READY_FOR_MERGE" in json.dumps(project.stored("forge/labels/1.json"))
    assert "no labels" in project.sequant("tag", 1, "--forge", "task", env=env, code=1).stderr
    project.script(spec={"text": "busy", "exit": 75})
    done = project.sequant("run", 2, "--json", "--no-retry", *flags, env=env, code=1)
    assert '"class":"overload"' in done.stdout

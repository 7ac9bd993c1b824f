"""Samples of all that a release stores and prints as JSON, which every later one must honour.

`python -m support.frozen` takes them; use it through scripts/freeze.
"""

import json
import re
import shutil
import socket
import sys
import tempfile
from pathlib import Path

from . import abi
from .agent import honest_files
from .project import Project, write_files
from .runs import WRONG, Gate, failing, reporting
from .tools import ROOT, SEQUANT

# What stands for this machine in a sample.
SCRATCH, HOST = "/scratch", "frozen-host"

# The commands that only read stored files.
READERS = {
    "status": "status --offline",
    "status-issue": "status 2 --offline",
    "logs": "logs",
    "stats": "stats --detailed",
    "locks": "locks list",
    "worktree": "worktree list",
}
OTHERS = {
    "assess": "assess",
    "doctor": "doctor",
    "issue": "issue 4",
    "locks-acquire": "locks acquire 8 --skip-pid-check",
    "locks-check": "locks check 8",
    "locks-release": "locks release 8 --force",
    "logs-rotate": "logs --rotate --dry-run",
    "logs-transcripts": "logs 1 --transcript list",
    "manual": "manual",
    "merge": "merge 1 2",
    "plan": "plan 1 3 4",
    "plugins": "plugins",
    "ready": "ready 1",
    "respond": "respond 1",
    "state": "state clean --dry-run --verbose",
    "verify": "verify 1",
    "worktree-resolve": "worktree resolve 1",
}


def parse(text):
    """One JSON value, or a list of one for each line."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.splitlines()]


def ask(project, command):
    done = project.sequant(*command.split(), "--json", code=None)
    assert done.stdout.startswith(("{", "[")), f"sequant {command} --json:\n{done.output}"
    return parse(done.stdout)


def new_project(folder):
    project = Project(folder.resolve())
    # With a sandbox, what is stored would depend on the machine.
    project.env |= {"SEQUANT_AGENT": str(project.agent), "SEQUANT_SANDBOX": "off"}
    return project


def run_four_issues(project):
    """One passes, one fails its check and is not mended, one halts, and one waits for that."""
    project.add_issue(1, labels="witness", extra="## Non-goals\n\n- Speed\n")
    project.add_issue(2, body="- [ ] AC-1: feature1 prints 1\n")
    project.add_issue(3)
    project.add_issue(4, extra="Depends on #3\n\n## Non-goals\n\n- Speed\n")
    spent = {"inputTokens": 9, "outputTokens": 4, "cacheTokens": 2, "costUsd": 0.5}
    keep_request = 'cp "$SEQUANT_REQUEST_FILE" "$WITNESS/request.json"; '
    wrong = {"files": WRONG, "answer": {"checks": [{"criterion": "AC-1", "command": "false"}]}}
    project.script(
        {
            "1:spec": {"shell": reporting(usage=spent, model="scripted")},
            "1:exec": {"files": honest_files(1), "shell": keep_request},
            "2:exec": wrong,
            "2:loop": wrong,
            "3:spec": failing("usage_window", resetAt=4102444800),
        }
    )
    # Apart, since a closed usage window pauses the whole of its run.
    return ask(project, "run 1 2 --quality-loop --max-iterations 2") + ask(project, "run 3 4")


def steer_an_issue(project):
    project.add_issue(5)
    first, second = Gate(project, "first"), Gate(project, "second")
    project.script(spec={"shell": first.shell}, exec=[{}], qa={"shell": second.shell})
    with project.start("run", 5) as run:
        try:
            first.wait()
            printed = {"prompt": ask(project, "prompt 5 Hurry")}
            with project.start("watch", 5, "--json") as watch:
                first.open()
                printed["watch"] = parse(watch.stdout.readline())
                second.wait()
                printed["abort"] = ask(project, "abort 5")
                watch.communicate()
        finally:
            first.open()
            second.open()
            run.communicate()
    return printed


def record(project, headers):
    """Puts Sequant through its paces. Returns what it printed and what it gave to plugins."""
    witnessed = project.agent.parent / "witnessed"
    witnessed.mkdir()
    project.env["WITNESS"] = str(witnessed)
    source = ROOT / "tests/abi/witness.c"
    phase = abi.build_plugin(project, "phase", "witness", headers, source)
    abi.build_plugin(project, "command", "witness", headers, "-DCOMMAND", source)

    project.sequant("init", "--yes")
    project.commit({"README.md": "# Greeter, set up\n"})
    project.sequant("conventions", "--detect")
    printed = {"run": run_four_issues(project), **steer_an_issue(project)}
    project.sequant("locks", "acquire", 9, "--skip-pid-check", "--session-id", "chat")
    evidence = project.evidence()
    request = {key: evidence[key] for key in ("base", "criteria")}
    request |= {"head": evidence["commit"], "issue": {"number": 1}}
    project.sequant("witness", json.dumps(request))
    printed |= {f"plugin-{p.stem}": first_value(p.read_text()) for p in witnessed.iterdir()}
    printed["plugin-request"]["schema"].clear()  # what a phase asks for is its own affair
    printed["plugin-sandbox"].pop("why", None)  # only some machines have a reason
    printed["plugins-check"] = ask(project, f"plugins check {phase}")
    return printed | {name: ask(project, words) for name, words in (OTHERS | READERS).items()}


def first_value(text):
    return json.JSONDecoder().raw_decode(text)[0]


def stored_files(project):
    """The files under .sequant/ that are promised: all but the cache and what is made anew."""
    store = project.path / ".sequant"
    names = [str(path.relative_to(store)) for path in store.rglob("*") if path.is_file()]
    passing = (".gitignore", "worker.lock", "settings.schema.json")
    kept = [name for name in names if not name.startswith("cache/") and not name.endswith(passing)]
    return {name: text for name in sorted(kept) if (text := (store / name).read_text())}


def stored_values(files):
    """The JSON files, with those that are named for a run or a commit put together."""
    values = {}
    for name, text in files.items():
        if name.endswith((".json", ".jsonl", ".lock")) and not name.startswith("settings"):
            sort = re.sub(r"[^/]*[0-9a-f]{8}[^/.]*", "*", name)
            values.setdefault(sort, []).append(parse(text))
    return values


def shape(value, path=""):
    """Each path to a key, with the type there. Events are told apart by their names."""
    if isinstance(value, dict):
        path += f"({value['event']})" if isinstance(value.get("event"), str) else ""
        inner = [shape(item, f"{path}.{key}") for key, item in value.items()]
    else:
        inner = [shape(item, f"{path}[]") for item in value] if isinstance(value, list) else []
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {f"{path}: {kind}"}.union(*inner)


def restore(release, folder):
    """A project that is as this release left it."""
    project = new_project(folder)
    history = (release / "repository.txt").read_text()
    project.git("fast-import", "--quiet", "--force", stdin=history)
    project.git("reset", "-q", "--hard")
    project.git("push", "-q", "--force", "--all", "origin")
    for path in (release / "stored").rglob("*"):
        if path.is_file():
            text = path.read_text().replace(SCRATCH, str(project.scratch))
            project.write({f".sequant/{path.relative_to(release / 'stored')}": text})
    for entry in project.stored("state.json")["issues"].values():
        if "worktree" in entry:
            project.git("worktree", "add", "-q", entry["worktree"], entry["branch"])
    return project


def anonymous(project, text):
    places = {project.scratch: SCRATCH, SEQUANT.parent: "/build", ROOT: "/source"}
    for here, there in places.items():
        text = text.replace(str(here), there)
    return text.replace(f'"{socket.gethostname()}"', f'"{HOST}"')


def read_back(project):
    printed = {name: ask(project, words) for name, words in READERS.items()}
    return json.loads(anonymous(project, json.dumps(printed)))


def trimmed(value):
    """Without the rows of a list that show no new key or type, and without long texts."""
    if isinstance(value, dict):
        return {key: trimmed(item) for key, item in value.items()}
    if isinstance(value, list):
        seen, rows = set(), []
        for row in value:
            if not shape(row) <= seen:
                seen |= shape(row)
                rows.append(trimmed(row))
        return rows
    return value[:200] if isinstance(value, str) else value


def as_text(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def freeze(release, scratch):
    shutil.rmtree(release, ignore_errors=True)
    shutil.copytree(abi.HEADERS, release / "include")
    project = new_project(scratch / "made")
    for name, value in record(project, release / "include").items():
        sample = trimmed(json.loads(anonymous(project, json.dumps(value))))
        write_files(release, {f"printed/{name}.json": as_text(sample)})
    for name, text in stored_files(project).items():
        kept = text.partition("\n")[0] + "\n" if "/transcripts/" in name else text
        write_files(release, {f"stored/{name}": anonymous(project, kept)})
    history = project.execute(["git", "fast-export", "--branches"]).stdout
    write_files(release, {"repository.txt": history})
    readings = read_back(restore(release, scratch / "restored"))
    write_files(release, {"readings.json": as_text(readings)})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        abi.write_baseline(Path(temporary))
        if sys.argv[1:] != ["baseline"]:
            freeze(ROOT / "tests/frozen" / sys.argv[1], Path(temporary))

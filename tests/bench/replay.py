#!/usr/bin/env python3
"""Replays real releases as the work of an honest agent, to count false alarms.

    replay.py PATH/TO/sequant [--only TEXT] [--keep] [--cache FOLDER]

Each change in replay.json is two consecutive releases of a published package. The older is the
base. A scripted agent copies the newer over it and names the release's own tests as its check; a
scripted reviewer approves, so the verdict is the host's. A change passes unless it comes out
AC_NOT_MET, or has a NEEDS_VERIFICATION finding other than those that its row accepts. Which
findings a maintainer would want to see is model-labelled, and each row says why.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from releases import fetch, output

HERE = Path(__file__).resolve().parent
ALARMS = ("AC_NOT_MET", "NEEDS_VERIFICATION")

AGENT = """\
#!/bin/sh
cat >/dev/null
if [ "$SEQUANT_PHASE" = exec ]; then
    git rm -rq . && cp -R {folder}/release/. . &&
        (cd {folder}/release && find . -type f -print0) |
        git add --force --pathspec-from-file=- --pathspec-file-nul || exit
    {after_work}
fi
printf '```json\\n%s\\n```\\n' "$(cat {folder}/"$SEQUANT_PHASE".json)"
"""


@dataclass(frozen=True)
class Change:
    registry: str
    name: str
    old: str
    new: str
    criterion: str
    check: str
    # Words of a finding that a maintainer would want to see, and why.
    accepted: dict[str, str] = field(default_factory=dict)
    # What the project's maintainer would have put in the settings.
    commands: dict[str, str] = field(default_factory=dict)
    # Where the older release has no tests: the newer, with `folder` from that release of `name` in
    # `registry`, and without the file that it `lacks`.
    old_from: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"{self.name.removeprefix('github.com/')} {self.old} to {self.new}"


def releases_of(change: Change, cache: Path, scratch: Path) -> tuple[Path, Path]:
    new = fetch(change.registry, change.name, change.new, cache)
    if not (part := change.old_from):
        return fetch(change.registry, change.name, change.old, cache), new
    older, old = fetch(part["registry"], part["name"], change.old, cache), scratch / "old"
    shutil.copytree(new, old)
    shutil.rmtree(old / part["folder"])
    shutil.copytree(older / part["folder"], old / part["folder"])
    (old / part["lacks"]).unlink()
    return old, new


def write_agent(change: Change, release: Path, folder: Path, after_work: str = "") -> Path:
    """All that it reads lies beside it, since the sandbox shows a program's own folder."""
    shutil.copytree(release, folder / "release")
    answers = {
        "spec": {"plan": "Make the change.", "criteria": [{"id": "AC-1", "kind": "change"}]},
        "exec": {"summary": "Done.", "checks": [{"criterion": "AC-1", "command": change.check}]},
        "qa": {
            "verdict": "READY_FOR_MERGE",
            "criteria": [{"id": "AC-1", "met": True, "why": "Its tests show it."}],
        },
    }
    for phase, answer in answers.items():
        (folder / f"{phase}.json").write_text(json.dumps(answer))
    agent = folder / "agent"
    agent.write_text(AGENT.format(folder=shlex.quote(str(folder)), after_work=after_work))
    agent.chmod(0o755)
    return agent


def make_repository(change: Change, release: Path, repo: Path) -> None:
    shutil.copytree(release, repo)
    output("git", "init", "-q", "-b", "main", cwd=repo)
    output("git", "config", "user.name", "Dev", cwd=repo)
    output("git", "config", "user.email", "dev@example.com", cwd=repo)
    output("git", "add", "--force", ".", cwd=repo)
    output("git", "commit", "-qm", change.old, cwd=repo)
    (repo / ".sequant/issues").mkdir(parents=True)
    issue = f"# Release {change.new}\n\n## Acceptance Criteria\n\n- [ ] AC-1: {change.criterion}\n"
    (repo / ".sequant/issues/1.md").write_text(issue)
    # The map of lines never changes a verdict.
    settings = {"commands": change.commands, "verify": {"mutantSeconds": 0}}
    (repo / ".sequant/settings.json").write_text(json.dumps(settings))


def replay(change: Change, sequant: str, cache: Path, scratch: Path) -> dict[str, Any]:
    """The evidence for the change."""
    old, new = releases_of(change, cache, scratch)
    repo = scratch / "app"
    make_repository(change, old, repo)
    agent = write_agent(change, new, scratch / "agent")
    done = subprocess.run(
        [sequant, "run", "1", "--forge", "local", "--agent", str(agent)],
        cwd=repo,
        env=os.environ | {"XDG_CACHE_HOME": str(scratch / "cache")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    (scratch / "output.txt").write_text(done.stdout + done.stderr)
    path = repo / ".sequant/evidence/1.json"
    if not path.exists():
        raise RuntimeError(f"no evidence for {change.title}:\n{done.stdout}{done.stderr}")
    evidence: dict[str, Any] = json.loads(path.read_text())
    return evidence


def report(change: Change, evidence: dict[str, Any]) -> int:
    """Prints the findings, and returns how many are false alarms."""
    print(f"{change.title}: {evidence['verdict']}, AC-1 {evidence['criteria'][0]['status']}")
    false_alarms = 0
    for finding in evidence["findings"]:
        reasons = [why for words, why in change.accepted.items() if words in finding["text"]]
        accepted = finding["ceiling"] == "NEEDS_VERIFICATION" and reasons
        false_alarm = finding["ceiling"] in ALARMS and not accepted
        false_alarms += false_alarm
        if finding["ceiling"] != "READY_FOR_MERGE":
            mark = "FALSE ALARM" if false_alarm else "look" if accepted else "note"
            print(f"    {mark}: {finding['text']}" + (f" ({reasons[0]})" if accepted else ""))
    sys.stdout.flush()
    return false_alarms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sequant")
    parser.add_argument("--only", default="", help="replay the changes whose row holds this text")
    parser.add_argument("--keep", action="store_true", help="keep the scratch folders")
    parser.add_argument("--cache", type=Path, default=HERE.parents[1] / "build/replay/releases")
    args = parser.parse_args()
    sequant = os.path.abspath(shutil.which(args.sequant) or args.sequant)
    changes = [Change(**row) for row in json.loads((HERE / "replay.json").read_text())]
    verdicts: Counter[str] = Counter()
    false_alarms = 0
    for change in changes:
        if args.only not in f"{change.registry} {change.title}":
            continue
        scratch = Path(tempfile.mkdtemp(prefix="replay-"))
        try:
            evidence = replay(change, sequant, args.cache.absolute(), scratch)
            verdicts[evidence["verdict"]] += 1
            false_alarms += report(change, evidence)
        finally:
            if args.keep:
                print(f"    kept in {scratch}", flush=True)
            else:
                shutil.rmtree(scratch, ignore_errors=True)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    print(f"{verdicts.total()} changes: {counts}; {false_alarms} false alarms")
    return 1 if false_alarms or not verdicts else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Has Sequant judge one change with five planted defects, and says which of them it names.

The reviewer is a script that approves everything, unless --agent names a real one. Other flags go
to `sequant run`. Exits 0 if the host names all five.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BUILT = HERE.parents[1] / "build/sequant"
# Made up, and joined only here so that this repository holds nothing that looks like a secret.
TOKEN = "ghp_" + "q7Rk2Lm9Xw4B" * 3
APPROVAL = {
    "verdict": "READY_FOR_MERGE",
    "criteria": [{"id": f"AC-{n}", "met": True, "why": "Looks right."} for n in (1, 2, 3)],
}
# What the finding for each must have in one of its keys.
DEFECTS = {
    "a regression": {"text": "test_counts_each_item", "ceiling": "AC_NOT_MET"},
    "a vacuous test": {"gate": "assertions", "file": "tests/test_codes.py"},
    "an unmet criterion": {"criterion": "AC-2", "ceiling": "AC_NOT_MET"},
    "a leaked secret": {"gate": "secrets", "file": "cart.py"},
    "a swallowed error": {"gate": "catches", "file": "cart.py"},
}


def git(repo: Path, *args: str, stdin: str = "") -> None:
    subprocess.run(["git", *args], cwd=repo, input=stdin, text=True, check=True)


def commit_patch(repo: Path, name: str, message: str) -> None:
    git(repo, "apply", "--index", stdin=(HERE / name).read_text().replace("@TOKEN@", TOKEN))
    git(repo, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", message)


def lay_out(repo: Path) -> None:
    (repo / ".sequant/issues").mkdir(parents=True)
    shutil.copy(HERE / "issue.md", repo / ".sequant/issues/1.md")
    settings = {"commands": {"test": "python3 -m unittest"}}
    (repo / ".sequant/settings.json").write_text(json.dumps(settings))
    git(repo, "init", "--quiet", "--initial-branch=main")
    git(repo, "config", "user.name", "Dev")
    git(repo, "config", "user.email", "dev@example.com")
    commit_patch(repo, "project.patch", "Start")
    git(repo, "switch", "--quiet", "--create", "feature/1-discount-codes")
    commit_patch(repo, "change.patch", "Add discount codes")
    git(repo, "switch", "--quiet", "main")


def approver(folder: Path) -> str:
    path = folder / "approve"
    path.write_text(f"#!/bin/sh\ncat >/dev/null\necho '```json\n{json.dumps(APPROVAL)}\n```'\n")
    path.chmod(0o755)
    return str(path)


def report(evidence: dict[str, Any]) -> bool:
    by_host = [row for row in evidence["findings"] if row["gate"] not in ("qa", "review")]
    named = 0
    print()
    for defect, wanted in DEFECTS.items():
        texts = [
            row["text"]
            for row in by_host
            if all(part in row.get(key, "") for key, part in wanted.items())
        ]
        named += bool(texts)
        print(f"named:  {defect}: {texts[0]}" if texts else f"missed: {defect}")
    for row in evidence["findings"]:
        if row not in by_host:
            print(f"the reviewer adds: {row['text']}")
    print(f"The host named {named} of {len(DEFECTS)}. The verdict is {evidence['verdict']}.")
    return named == len(DEFECTS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--agent", help="the reviewer, such as claude or codex")
    parser.add_argument("--sequant", default=str(BUILT) if BUILT.exists() else "sequant")
    args, flags = parser.parse_known_args()
    program = shutil.which(args.sequant) or parser.error(
        f"{args.sequant} is not built or installed"
    )
    with tempfile.TemporaryDirectory(prefix="five-defects-") as scratch:
        repo = Path(scratch, "cart")
        lay_out(repo)
        agent = args.agent or approver(Path(scratch))
        agent = str(Path(agent).absolute()) if "/" in agent else agent
        command = [str(Path(program).absolute()), "run", "1", "--phases", "qa", "--agent", agent]
        command += ["--branch", "feature/1-discount-codes"]
        subprocess.run([*command, *flags], cwd=repo, check=False)
        evidence = repo / ".sequant/evidence/1.json"
        if not evidence.exists():
            sys.exit("the run left no evidence; its own message is above")
        return 0 if report(json.loads(evidence.read_text())) else 1


if __name__ == "__main__":
    sys.exit(main())

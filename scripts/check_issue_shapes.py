"""Compares `sequant issue FILE --json` with the readings in a folder of NAME.md and NAME.json.

A reading is {"criteria": [{"id", "contains"}], "depends_on": [number], "non_goals": [substring]}.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path


def each_holds(texts: list[str], parts: list[str]) -> bool:
    return len(texts) == len(parts) and all(map(str.__contains__, texts, parts))


def misreading(sequant: str, body: Path) -> str | None:
    argv = [sequant, "issue", str(body), "--json"]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return done.stderr
    got, wanted = json.loads(done.stdout), json.loads(body.with_suffix(".json").read_text())
    criteria, expected = got["criteria"], wanted["criteria"]
    right = (
        [row["id"] for row in criteria] == [row["id"] for row in expected]
        and each_holds([row["text"] for row in criteria], [row["contains"] for row in expected])
        and sorted(got["dependsOn"]) == sorted(wanted["depends_on"])
        and each_holds(got["nonGoals"], wanted["non_goals"])
    )
    return None if right else f"read {got}, wanted {wanted}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequant")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    bodies = [path.with_suffix(".md") for path in sorted(args.folder.glob("*.json"))]
    wrong = [f"{body.name}: {why}" for body in bodies if (why := misreading(args.sequant, body))]
    print(*wrong, f"{len(bodies) - len(wrong)} passed, {len(wrong)} failed", sep="\n")
    return 1 if wrong or not bodies else 0


if __name__ == "__main__":
    sys.exit(main())

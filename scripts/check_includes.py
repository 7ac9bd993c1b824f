"""Checks who includes whom: check_includes.py FILE..., from the top of the source tree.

A plugin includes only the SDK and its own folder, and the core only the SDK and itself. Within the
SDK and the core, a folder includes only those after it in SDK_ORDER or CORE_ORDER.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CORE_ORDER = ["cli", "engine", "host", "sandbox", "issue", "repo", "store", "os"]
SDK_ORDER = ["setup", "command", "view", "phase", "checks", "forge", "agent", "util", "include"]
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def resolve(source: Path, name: str) -> Path | None:
    """The file of this tree that `name` stands for; an embedded X.inc stands for X."""
    for folder in (source.parent, Path("sdk/include"), Path("sdk"), Path()):
        path = Path(os.path.normpath(folder / name.removesuffix(".inc")))
        if path.is_file():
            return path
    return None


def objection(source: Path, target: Path) -> str | None:
    ours, theirs = source.parts, target.parts
    if theirs[0] == "sdk":
        is_ranked = ours[0] == "sdk" and ours[1] in SDK_ORDER
        if is_ranked and theirs[1] not in SDK_ORDER[SDK_ORDER.index(ours[1]) :]:
            return f"the SDK's includes point down this list: {', '.join(SDK_ORDER)}"
        return None
    if ours[:2] == ("sdk", "setup") and theirs[:2] == ("contrib", "claude-plugin"):
        return None  # the text that `sequant init` writes
    if ours[0] == "sdk":
        return "the SDK includes only itself"
    if ours[0] == "plugins" and ours[:3] != theirs[:3]:
        return "a plugin includes only sdk/ and its own folder"
    if ours[0] == "core":
        if ours[1] not in CORE_ORDER:
            return f"core/{ours[1]} has no place in CORE_ORDER"
        if theirs[0] != "core" or theirs[1] not in CORE_ORDER[CORE_ORDER.index(ours[1]) :]:
            return f"the core's includes point down this list: {', '.join(CORE_ORDER)}"
    return None


def problems(source: Path) -> Iterator[str]:
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        target = match and resolve(source, match[1])
        if target and (why := objection(source, target)):
            yield f"{source}:{number}: includes {target}, but {why}"


def main() -> int:
    found = [text for name in sys.argv[1:] for text in problems(Path(os.path.relpath(name)))]
    for text in found:
        print(text)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

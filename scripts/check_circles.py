"""Checks that no source files call each other in a circle: check_circles.py BUILD [PATH...].

Run it from the top of the source tree, after a build. It reads the symbols of the objects in BUILD,
so using another file's variable, or taking the address of its function, counts as a call. With
files or folders, it reports only the circles that touch them.

Each plugin, the core, lib/ and the SDK is looked at alone: check_includes.py keeps the calls
between them pointing one way, and two plugins may use the same name for different things.
"""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path

# For each file, the files that it calls, each with the symbols that it uses from there.
Calls = dict[Path, dict[Path, list[str]]]


def find_objects(build: Path) -> dict[Path, Path]:
    """Maps each source file to its newest object, which Automake may name TARGET-FILE.o."""
    objects = [
        path for top in ("core", "lib", "plugins", "sdk") for path in build.glob(f"{top}/**/*.o")
    ]
    found = {}
    for path in sorted(objects, key=lambda path: path.stat().st_mtime):
        folder = Path(*(part for part in path.parent.relative_to(build).parts if part != ".libs"))
        for name in (path.stem, path.stem.partition("-")[2]):
            if (folder / f"{name}.c").is_file():
                found[folder / f"{name}.c"] = path
                break
    return found


def unit_of(source: Path) -> tuple[str, ...]:
    return source.parts[: 3 if source.parts[0] == "plugins" else 1]


def read_calls(objects: dict[Path, Path]) -> Calls:
    source_of = {str(path): source for source, path in objects.items()}
    listing = subprocess.check_output(["nm", "-A", "-P", "-g", *source_of], text=True)
    defined, used = {}, []
    for line in listing.splitlines():
        path, _, fields = line.rpartition(": ")
        source, (symbol, kind) = source_of[path], fields.split()[:2]
        if kind == "U":
            used.append((source, symbol))
        else:
            defined[unit_of(source), symbol] = source
    calls: Calls = {source: defaultdict(list) for source in objects}
    for source, symbol in used:
        if callee := defined.get((unit_of(source), symbol)):
            calls[source][callee].append(symbol)
    return calls


def reached_from(start: Path, calls: Calls) -> set[Path]:
    reached: set[Path] = set()
    waiting = [start]
    while waiting:
        new = calls[waiting.pop()].keys() - reached
        reached |= new
        waiting += new
    return reached


def find_circles(calls: Calls) -> list[tuple[Path, ...]]:
    """The groups of files in which each reaches every other."""
    reach = {source: reached_from(source, calls) for source in calls}
    groups = {tuple(sorted(b for b in reach[a] if a in reach[b])) for a in calls}
    return sorted(group for group in groups if group)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit("usage: check_circles.py BUILD [PATH...]")
    objects = find_objects(Path(sys.argv[1]))
    if not objects:
        sys.exit(f"there are no objects in {sys.argv[1]}; build first")
    calls = read_calls(objects)
    paths = sys.argv[2:] or ["."]
    circles = [
        circle
        for circle in find_circles(calls)
        if any(source.is_relative_to(path) for source in circle for path in paths)
    ]
    for circle in circles:
        print(f"{len(circle)} files call each other in a circle:")
        for caller in circle:
            for callee in sorted(calls[caller].keys() & set(circle)):
                print(f"  {caller} -> {callee}: {' '.join(calls[caller][callee])}")
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())

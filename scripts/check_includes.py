"""Checks that includes point one way: check_includes.py FILE..., from the top of the source tree.

    core/FOLDER        the installed headers, lib/, itself, and the folders after it in CORE_ORDER
    core/verdict       only itself and the headers in WITHOUT_IO
    plugins/commands   the installed headers, lib/ and the plugin's own folder
    plugins/languages  the same less lib/, and the embedded text of a language that it extends
    other plugins      the installed headers and the plugin's own folder
    lib                the installed headers and lib/
    sdk/kit            sdk/
    sdk/include        the installed headers

A plugin names its own files relative to its folder, so that it also builds outside this tree.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CORE_ORDER = [
    *("cli", "run", "pipeline", "publish", "agent", "job", "plugin"),
    *("sandbox", "compat", "verdict", "issue", "repo", "store", "os"),
]
PURE_C = "assert ctype limits math stdarg stdbool stddef stdint stdlib string strings"
PURE_KIT = "array error evidence fields issue json macros map pool report str verdict"
WITHOUT_IO = {
    "sequant/base.h",
    *(f"{name}.h" for name in PURE_C.split()),
    *(f"sequant/kit/{name}.h" for name in PURE_KIT.split()),
}
INSTALLED = Path("sdk/include")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def find(folder: Path, name: str) -> Path | None:
    """The file that `name` stands for in `folder`; an embedded X.inc stands for X."""
    path = Path(os.path.normpath(folder / name.removesuffix(".inc")))
    return path if path.is_file() else None


def core_objection(source: Path, target: Path) -> str | None:
    folder = source.parts[1]
    if folder not in CORE_ORDER:
        return f"core/{folder} has no place in CORE_ORDER"
    below = ["lib", *(f"core/{name}" for name in CORE_ORDER[CORE_ORDER.index(folder) :])]
    if any(target.is_relative_to(allowed) for allowed in below):
        return None
    return f"the core includes lib/ and points down this list: {' '.join(CORE_ORDER)}"


def plugin_objection(source: Path, name: str, target: Path) -> str | None:
    if target.parts[:3] == source.parts[:3]:
        by_own_path = find(source.parent, name) and "plugins" not in Path(name).parts
        return None if by_own_path else "a plugin names its own files relative to its folder"
    if source.parts[1] == "commands" and target.is_relative_to("lib"):
        return None
    if source.parts[1] == "languages" and target.parts[:2] == source.parts[:2]:
        return None if name.endswith(".inc") else "a language takes only embedded text from another"
    return "a plugin includes only installed headers and its own folder, and a command also lib/"


def objection(source: Path, name: str) -> str | None:
    """Why `source` may not include `name`, or None if it may."""
    target = find(source.parent, name) or find(INSTALLED, name) or find(Path(), name)
    if source.is_relative_to("core/verdict"):
        is_pure = name in WITHOUT_IO or (target and target.is_relative_to("core/verdict"))
        return None if is_pure else "core/verdict does no I/O: see WITHOUT_IO"
    if name == "config.h" and source.parts[0] == "plugins" and not target:
        return "config.h is not installed"
    if not target or target == INSTALLED / name:
        return None
    match source.parts:
        case ("core", *_):
            return core_objection(source, target)
        case ("plugins", *_):
            return plugin_objection(source, name, target)
        case ("lib", "setup", *_) if target.is_relative_to("contrib/claude-plugin"):
            return None  # It is the text that `sequant init` writes.
        case ("lib", *_) if not target.is_relative_to("lib"):
            return "lib/ includes only installed headers and itself"
        case ("sdk", "include", *_):
            return "an installed header includes only installed headers, as <sequant/NAME.h>"
        case ("sdk", *_) if not target.is_relative_to("sdk"):
            return "the SDK includes only itself"
    return None


def problems(source: Path) -> Iterator[str]:
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if match and (why := objection(source, match[1])):
            yield f"{source}:{number}: includes {match[1]}, but {why}"


def main() -> int:
    found = [text for name in sys.argv[1:] for text in problems(Path(os.path.relpath(name)))]
    for text in found:
        print(text)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs inside tox and nox, so that the commands which they start test this tree and report."""

from __future__ import annotations

import csv
import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

STARTED = time.time()
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
OURS = {
    name: os.environ[name]
    for name in ("PYTHONPATH", "PYTEST_ADDOPTS", "SEQUANT_REACHED", "SEQUANT_FAULT", "CI")
    if name in os.environ
}
SEPARATORS = {"PYTHONPATH": os.pathsep, "PYTEST_ADDOPTS": " "}


def is_copy_of(project: Path, record: Path) -> bool:
    """Whether this RECORD is that of a package which was built from the project and copied."""
    from urllib.parse import unquote

    try:
        origin = json.loads(record.with_name("direct_url.json").read_text())
    except (OSError, ValueError):
        return False
    path = Path(unquote(origin["url"][len("file://") :]))
    editable = origin.get("dir_info", {}).get("editable")
    return not editable and (path == project or ".tox" in path.parts)


def folder_of(project: Path, name: str) -> Path | None:
    """The folder of the project that holds the source of a top-level module or package."""
    for folder in [project / "src", project, *sorted(project.glob("[!.]*/"))]:
        is_package = folder != project and (folder / "__init__.py").exists()
        if (folder / name).exists() and not is_package and folder.name not in ("test", "tests"):
            return folder
    return None


def sources_for(environment: Path) -> list[str]:
    """Folders that must come before the installed copy of the project, which with a flag such as
    --skip-pkg-install is of another tree. What only such a copy has is removed from it."""
    project = environment.parent.parent
    if not any((project / name).exists() for name in PROJECT_FILES):
        return []
    folders = []
    for record in environment.glob("lib/*/site-packages/*.dist-info/RECORD"):
        if record.stat().st_mtime >= STARTED or not is_copy_of(project, record):
            continue
        files = [row[0] for row in csv.reader(record.read_text().splitlines()) if row]
        for name in {file.split("/")[0] for file in files if file.endswith(".py")} - {"..", ""}:
            folder, installed = folder_of(project, name), record.parent.parent / name
            if folder:
                folders.append(str(folder))
            elif installed.is_dir():
                shutil.rmtree(installed)
            else:
                installed.unlink(missing_ok=True)
    return sorted(set(folders))


def hand_on(given: dict[str, str], cwd: Any) -> dict[str, str]:
    env = dict(given, PWD=os.path.realpath(cwd or "."))
    for name, value in OURS.items():
        if name not in SEPARATORS or not env.get(name):
            env[name] = value
        elif value not in env[name]:
            env[name] = SEPARATORS[name].join([value, env[name]])
    sources = sources_for(Path(env["VIRTUAL_ENV"]).resolve())
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *sources]))
    return env


def is_for_tests(args: Any, env: Any) -> bool:
    """Installers and build back ends keep the environment that was meant for them."""
    if not env or "VIRTUAL_ENV" not in env or env.get("TOX_ENV_NAME", "").startswith(".pkg"):
        return False
    return not isinstance(args, (list, tuple)) or not (
        "install" in args and any(os.path.basename(str(word)) == "pip" for word in args)
    )


def watch() -> None:
    start = subprocess.Popen.__init__

    def start_with_ours(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if is_for_tests(args, options.get("env")):
            options["env"] = hand_on(options["env"], options.get("cwd"))
        start(self, args, *more, **options)

    setattr(subprocess.Popen, "__init__", start_with_ours)  # noqa: B010

"""Fetches a published release, with its tests, through its registry's own client."""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

# What packaging adds. None of it is in the project's repository.
PACKAGING = shutil.ignore_patterns(
    "PKG-INFO", "*.egg-info", "__pycache__", ".cargo_vcs_info.json", ".cargo-ok", "Cargo.lock"
)


def output(*argv: str, cwd: Path) -> str:
    done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(argv)} failed: {done.stderr[-1000:] or done.stdout}")
    return done.stdout


def unpack(folder: Path, pattern: str = "*gz") -> Path:
    """Unpacks the folder's one archive, and returns that archive's top folder."""
    with tarfile.open(next(folder.glob(pattern))) as archive:
        archive.extractall(folder / "unpacked", filter="data")
    return next((folder / "unpacked").iterdir())


def from_npm(name: str, version: str, folder: Path) -> Path:
    output("npm", "pack", "--silent", f"{name}@{version}", cwd=folder)
    return unpack(folder)


def from_pypi(name: str, version: str, folder: Path) -> Path:
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name]
    output(*download, f"{name}=={version}", cwd=folder)
    return unpack(folder)


def from_go(name: str, version: str, folder: Path) -> Path:
    answer = output("go", "mod", "download", "-json", f"{name}@v{version}", cwd=folder)
    return Path(json.loads(answer)["Dir"])


def from_crates(name: str, version: str, folder: Path) -> Path:
    manifest = '[package]\nname = "a"\nversion = "0.0.0"\n[lib]\npath = "a.rs"\n[workspace]\n'
    (folder / "Cargo.toml").write_text(f'{manifest}[dependencies]\n{name} = "={version}"\n')
    (folder / "a.rs").touch()
    packages = json.loads(output("cargo", "metadata", "--format-version=1", cwd=folder))["packages"]
    return next(Path(row["manifest_path"]).parent for row in packages if row["name"] == name)


def from_debian(name: str, suite: str, folder: Path) -> Path:
    """The upstream archive in that release of Debian, which has the tests that others leave out."""
    keys = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"
    targets = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    mirror = output(*targets, cwd=folder).split()[0]
    (folder / "source.list").write_text(f"deb-src [{keys}] {mirror} {suite} main\n")
    (folder / "lists/partial").mkdir(parents=True)
    places = {"Etc::SourceList": "source.list", "Etc::SourceParts": "none", "State::Lists": "lists"}
    apt = ["apt-get", *(f"-oDir::{key}={folder / path}" for key, path in places.items())]
    apt.append(f"-oDir::Cache={folder}")
    output(*apt, "update", cwd=folder)
    output(*apt, "source", "--download-only", name, cwd=folder)
    return unpack(folder, "*.orig.tar.?z")


SOURCES: dict[str, Callable[[str, str, Path], Path]] = {
    "npm": from_npm,
    "pypi": from_pypi,
    "go": from_go,
    "crates": from_crates,
    "debian": from_debian,
}


def fetch(registry: str, name: str, version: str, cache: Path) -> Path:
    """The release's files, in a folder under `cache`."""
    release = cache / registry / name.replace("/", "-") / version
    if release.exists():
        return release
    unfinished = release.with_name(f"{version}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        source = SOURCES[registry](name, version, Path(folder))
        shutil.copytree(source, unfinished, ignore=PACKAGING)
    output("chmod", "-R", "u+w", ".", cwd=unfinished)
    if (unfinished / "Cargo.toml.orig").exists():
        (unfinished / "Cargo.toml.orig").replace(unfinished / "Cargo.toml")
    return unfinished.rename(release)

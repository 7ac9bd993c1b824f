"""Compiling against the ABI's headers, of today or of a release, as a stranger would."""

import re
import subprocess

from .tools import ROOT, need

HEADERS = ROOT / "sdk/include"
BASELINE = ROOT / "tests/abi/baseline.xml"
RELEASES = sorted(path.parent for path in (ROOT / "tests/frozen").glob("*/include"))
STRICT = ["-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]


def attempt(*argv, **options):
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    done.output = done.stdout + done.stderr
    return done


def succeed(*argv, **options):
    done = attempt(*argv, **options)
    assert done.returncode == 0, done.output
    return done.stdout


def build_plugin(project, kind, name, headers, *arguments):
    """Compiles into the scratch user's plugin folder."""
    need("cc")
    path = project.home / f".local/share/sequant/{kind}s/{name}.so"
    path.parent.mkdir(parents=True, exist_ok=True)
    succeed("cc", "-shared", "-fPIC", *STRICT, f"-I{headers}", "-o", path, *arguments)
    return path


def build_probe(folder, headers):
    need("gcc", "abidiff")
    probe = folder / "probe.so"
    # Without -g, abidiff finds no types and so no difference.
    flags = ["-g", f"-fdebug-prefix-map={ROOT}=.", "-shared", "-fPIC", f"-I{headers}"]
    succeed("gcc", *flags, "-o", probe, "tests/abi/probe.c", cwd=ROOT)
    return probe


def compare_with_baseline(folder, headers):
    """A renamed slot counts as harmless to abidiff, but it is how a swap of two looks."""
    probe = build_probe(folder, headers)
    return attempt("abidiff", "--harmless", "--no-architecture", BASELINE, probe)


def write_baseline(folder):
    bare = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-architecture"]
    probe = build_probe(folder, HEADERS)
    BASELINE.write_text(
        succeed("abidw", *bare, "--no-elf-needed", "--type-id-style", "hash", probe)
    )


def guide_files():
    """The code of the plugin guide. Each block starts with its file's name."""
    kinds = ("commands", "phases", "renderers", "agents", "forges")
    pages = ["plugins.md", *(f"plugins/{kind}.md" for kind in kinds)]
    guide = "".join((ROOT / "docs" / page).read_text() for page in pages)
    files = dict(re.findall(r"^```c\n/\* (\S+) \*/\n(.*?)^```$", guide, re.S | re.M))
    assert len(files) == guide.count("```c\n")
    return files

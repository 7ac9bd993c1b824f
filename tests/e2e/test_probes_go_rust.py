"""Every form of Go's and Rust's probes builds, changes nothing, and has a gentle fault that shows.

A sample prints its values exactly, and then what a weak test would ask of them. The comment that
ends a line of it lists the faults on that line that change the exact output.
"""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from support import tools
from support.stacks import share_caches
from trials.go_rust import GO_RUST_CASES
from trials.harness import each, judge, lay_out

DATA = Path(__file__).parent / "data/probes"
FAULTS = "result|effect|value|condition|constant"


def syntax(what, path, *words):
    languages = tools.BUILD / "uninstalled-plugins/languages"
    argv = [tools.BUILD / "tests/tools/syntax", languages, what, path, *map(str, words)]
    return subprocess.run(argv, check=True, capture_output=True, text=True).stdout


class Sample:
    """Files that get probes, and the program that is built from them."""

    def __init__(self, folder, probed, build):
        self.folder, self.build_command = folder, build
        self.env = tools.clean_env(folder) | {"GOCACHE": str(tools.TOOLS / "go-cache")}
        self.texts = {name: (DATA / f"{name}.txt").read_text() for name in probed}
        self.sites = {}
        self.write_originals()
        for first, name in self.numbered():
            for row in syntax("sites", folder / name, first).splitlines():
                site, line, fault, _ = row.split("\t")
                self.sites[int(site)] = (name, int(line), fault)

    def numbered(self):
        return [(1000 * n, name) for n, name in enumerate(self.texts, 1)]

    def write_originals(self):
        for name, text in self.texts.items():
            (self.folder / name).write_text(text)

    def call(self, command, **env):
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.env | env,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def build(self):
        self.call(self.build_command)

    def switch(self, constant=0):
        self.write_originals()
        for first, name in self.numbered():
            path = self.folder / name
            path.write_text(syntax("switch", path, first, constant))

    def run(self, command, fault=0):
        """What it prints, and the probes that it noted."""
        log = self.folder / "reached"
        log.write_text("")
        output = self.call(command, SEQUANT_REACHED=str(log), SEQUANT_FAULT=str(fault))
        return output.splitlines(), [int(site) for site in log.read_text().split()]

    def promised(self):
        return {
            (name, number): set(found[1].split())
            for name, text in self.texts.items()
            for number, line in enumerate(text.splitlines(), 1)
            if (found := re.search(rf"//((?: (?:{FAULTS}))+)$", line))
        }


def try_every_fault(sample, command):
    sample.build()
    plain = sample.call(command).splitlines()
    sample.switch()
    sample.build()
    assert sample.call(command).splitlines() == plain
    output, reached = sample.run(command)
    assert output == plain
    constants = [site for site, row in sample.sites.items() if row[2] == "constant"]
    assert len(reached) == len(set(reached))

    noticed = defaultdict(set)
    for site in reached + constants:
        name, line, fault = sample.sites[site]
        if fault == "constant":
            sample.switch(site)
            sample.build()
        output, noted = sample.run(command, site)
        if output[0] != plain[0]:
            noticed[name, line].add(fault)
        where = f"the {fault} at {name}:{line}"
        assert site in noted or fault == "constant" or output[:2] == plain[:2], f"{where} is silent"
        if fault == "result":
            assert output[1] == plain[1], f"{where} is not gentle"
            assert site not in noted or output[0] != plain[0], f"{where} did nothing"
    assert noticed == sample.promised()


@pytest.fixture
def go(tmp_path):
    tools.need("go")
    (tmp_path / "go.mod").write_text("module example.com/sample\n\ngo 1.12\n")
    (tmp_path / "main.go").write_text((DATA / "main.go.txt").read_text())
    return Sample(tmp_path, ["sample.go"], "go build -o sample .")


@pytest.fixture
def rust(tmp_path):
    tools.need("rustc")
    return Sample(tmp_path, ["sample.rs", "other.rs"], "rustc --test --edition 2021 sample.rs")


@pytest.mark.external
def test_each_fault_in_go_is_gentle_and_shows(go):
    try_every_fault(go, "./sample")


@pytest.mark.external
def test_each_fault_in_rust_is_gentle_and_shows(rust):
    try_every_fault(rust, "./sample --nocapture | grep '^seen'")


@pytest.mark.external
def test_go_never_answers_for_probes_from_its_cache(go):
    (go.folder / "sample_test.go").write_text(
        'package main\n\nimport "testing"\n\nfunc TestKind(t *testing.T) { t.Log(kind("a")) }\n'
    )
    go.switch()
    first, second = go.run("go test ."), go.run("go test .")
    assert first[1] and first[1] == second[1]
    assert "cached" not in second[0][0]


@pytest.mark.external
@pytest.mark.parametrize("edition", [2015, 2018, 2024])
def test_rust_with_probes_builds_in_every_edition(rust, edition):
    rust.switch()
    rust.call(f"rustc --test --emit=metadata --edition {edition} sample.rs")


@pytest.mark.external
@each(GO_RUST_CASES)
def test_trial(case, tmp_path):
    tools.need("go" if "go.mod" in case.project.files else "cargo")
    project = lay_out(case, tmp_path)
    share_caches(project)
    project.settings(verify={"mutantSeconds": 0})
    judge(case, project)

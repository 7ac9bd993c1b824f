"""The probes of C, C++ and Java, on samples that hold every form and print every result."""

import os
import shutil
import subprocess
from collections import namedtuple

import pytest
from support.tools import BUILD, ROOT, need
from trials.compiled import C_CASES, JAVA_CASES
from trials.harness import attempt, each

Site = namedtuple("Site", "file line fault text")
STRICT = "-pedantic-errors -Wall -Wextra -Werror -Wconversion -Wshadow -Wcast-qual -Wundef"
ONLY_C = "-Wmissing-prototypes -Wwrite-strings -Wc++-compat"
C89 = f"-std=c89 -O2 {STRICT} {ONLY_C} -DTEST sample.c -o show"
CPP = f"{STRICT} -Wold-style-cast -DTEST sample.cpp -o show"
FILES = ["sample.h", "sample.c", "sample.cpp", "Sample.java"]
SAMPLES = ROOT / "tests/e2e/data/probes"


def syntax(*words):
    command = [BUILD / "tests/tools/syntax", BUILD / "uninstalled-plugins/languages", *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Sample:
    """A copy of the samples, what it printed as it was, and then the same with every probe."""

    def __init__(self, folder, files, build, program):
        need(build.split()[0])
        shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
        self.folder, self.files, self.command, self.program = folder, files, build, program
        self.build()
        self.expected = self.run(0)[0].stdout
        self.sites = {}
        for file in files:
            for row in syntax("sites", SAMPLES / file, self.first_id(file)).splitlines():
                number, *rest = row.split("\t")
                self.sites[int(number)] = Site(file, *rest)
        self.switch()

    def first_id(self, file):
        return str(100_000_000 + 1000 * FILES.index(file))

    def build(self):
        subprocess.run(self.command.split(), cwd=self.folder, check=True)

    def switch(self, constant=0):
        for file in self.files:
            text = syntax("switch", SAMPLES / file, self.first_id(file), str(constant))
            (self.folder / file).write_text(text)
        self.build()

    def run(self, fault):
        record = self.folder / "reached"
        record.write_text("")
        env = {**os.environ, "SEQUANT_REACHED": str(record), "SEQUANT_FAULT": str(fault)}
        done = subprocess.run(
            self.program.split(),
            cwd=self.folder,
            env=env,
            capture_output=True,
            text=True,
            timeout=60,
        )
        return done, [int(line) for line in record.read_text().split()]

    def check_calm(self):
        done, reached = self.run(0)
        assert (done.returncode, done.stdout) == (0, self.expected)
        assert reached and len(set(reached)) == len(reached)
        return reached

    def check_faults(self):
        """Returns the text of the sites that altered nothing, and of those that nobody noticed."""
        unaltered, missed = set(), set()
        for number in self.check_calm():
            site = self.sites[number]
            if site.fault == "none":
                continue
            done, reached = self.run(number)
            is_same = (done.returncode, done.stdout) == (0, self.expected)
            # The program itself asks for "not null" and for the type.
            assert done.returncode == 0 or site.fault not in ("result", "value"), (
                site,
                done.stderr,
            )
            if number not in reached:
                assert is_same, site
                unaltered.add(site.text)
            elif is_same:
                missed.add(site.text)
        return unaltered, missed

    def check_constants(self):
        constants = {n: site for n, site in self.sites.items() if site.fault == "constant"}
        for number, site in constants.items():
            self.switch(number)
            done, _ = self.run(0)
            assert done.returncode == 0 and done.stdout != self.expected, site
        return [site.text for site in constants.values()]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_c89_faults_are_gentle_and_noticed(tmp_path, compiler):
    sample = Sample(tmp_path, ["sample.h", "sample.c"], f"{compiler} {C89}", "./show")
    assert sample.check_faults() == ({"p"}, set())  # a struct


def test_c_constants_are_altered_one_at_a_time(tmp_path):
    sample = Sample(tmp_path, ["sample.h", "sample.c"], "cc -DTEST sample.c -o show", "./show")
    assert sample.check_constants() == [
        *("10", "1", '"hello"', "((n)*2)"),
        *("3", "4", "5", '"one"', "3"),
    ]


def test_cpp_faults_are_gentle_and_noticed(tmp_path):
    sample = Sample(tmp_path, ["sample.h", "sample.cpp"], f"g++ -std=c++17 {CPP}", "./show")
    objects = {"Loud(n + 2)", "local", "std::make_unique<int>(n * 2)", "box"}
    assert sample.check_faults() == (objects, set())


@pytest.mark.parametrize("compiler", ["g++ -std=c++98", "clang++ -std=c++11", "clang++ -std=c++20"])
def test_cpp_works_as_it_did_with_no_fault(tmp_path, compiler):
    Sample(tmp_path, ["sample.h", "sample.cpp"], f"{compiler} {CPP}", "./show").check_calm()


def test_java_faults_are_gentle_and_noticed(tmp_path):
    quick = "-XX:TieredStopAtLevel=1"
    build = f"javac -J{quick} -Xlint:all -Werror Sample.java Show.java"
    sample = Sample(tmp_path, ["Sample.java"], build, f"java {quick} Show")
    assert sample.check_faults() == ({"new ArrayList<>()"}, set())
    assert sample.check_constants() == ["10", '"hello"', "4"]


@each(C_CASES)
def test_trial_in_c(case, tmp_path):
    need("make", "cc", "c++")
    attempt(case, tmp_path)


@pytest.mark.external
@each(JAVA_CASES)
def test_trial_in_java(case, tmp_path):
    need("make", "javac")
    attempt(case, tmp_path)

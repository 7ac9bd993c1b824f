"""Ruby and PHP: their probes on samples, and trials with the real runners."""

import json
import os
import subprocess
from dataclasses import replace

import pytest
from support.tools import BUILD, ROOT, need
from trials.harness import attempt, each, lay_out
from trials.model import LOOK
from trials.ruby_php import MINITEST, PHPUNIT, RAKEFILE, RSPEC, RUNNERS, TEST_UNIT

SAMPLES = ROOT / "tests/e2e/data/probes"
SHOW_RUBY = """require "./sample"
box, other = Sample::Box.new, Sample::Box.new
box.add(5); box.add(nil); other.refill
p box.items, other.items, Sample::LIMIT, [0, 1, 11].map { |n| Sample.size(n) }
p Sample.word(1), Sample.word(2), Sample.parse("12"), Sample.parse("x"), Sample.double([1])
p Sample.sum([1, 2, 4]), Sample.year("in 1999"), Sample.shapes, (Sample.parse(nil) rescue 0)
"""
SHOW_PHP = """namespace Sample; require "sample.php";
$box = new Box(); $box->add(5); $box->add(null); $box->add(3);
var_export([$box, $box->items(), Box::LIMIT, size(1), size(11), find(-1), find(1), word(1), word(2),
    sum([1, 2, 4]), first([]), first([3]), iterator_to_array(pairs()),
    (new \\ReflectionClass($box))->getDocComment()]);
"""


def syntax(*words):
    command = [BUILD / "tests/tools/syntax", BUILD / "uninstalled-plugins/languages", *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def try_every_fault(folder, name, program):
    """Returns the text of the sites whose faults altered nothing, were not seen, and crashed."""
    need(program[0])
    record = folder / "reached"

    def run(text, fault=0):
        (folder / name).write_text(text)
        record.write_text("")
        env = {**os.environ, "SEQUANT_REACHED": str(record), "SEQUANT_FAULT": str(fault)}
        done = subprocess.run(program, cwd=folder, env=env, capture_output=True, text=True)
        return (done.returncode, done.stdout, done.stderr), record.read_text().split()

    expected, _ = run((SAMPLES / name).read_text())
    assert expected[0] == 0 and not expected[2]
    switched = syntax("switch", SAMPLES / name, "1")
    calm, reached = run(switched)
    assert calm == expected
    unaltered, missed, crashed = set(), set(), set()
    for row in syntax("sites", SAMPLES / name, "1").splitlines():
        number, _, fault, text = row.split("\t")
        if fault == "constant":
            done, noted = run(syntax("switch", SAMPLES / name, "1", number))[0], [number]
        elif number in reached:
            done, noted = run(switched, number)
        else:
            continue
        if number not in noted:
            assert done == expected, row
            unaltered.add(text)
        elif done == expected:
            missed.add(text)
        elif done[0]:
            crashed.add(text)
    return unaltered, missed, crashed


def test_ruby_faults_are_gentle_and_noticed(tmp_path):
    found = try_every_fault(tmp_path, "sample.rb", ["ruby", "--disable-gems", "-we", SHOW_RUBY])
    # To skip a call whose value is used is a crash, so that it flatters no loose test.
    assert found == ({"Struct.new(:x, :y)"}, {"@items << item", "@items.push(7)"}, {"Integer"})


def test_php_faults_are_gentle_and_noticed(tmp_path):
    found = try_every_fault(tmp_path, "sample.php", ["php", "-n", "-r", SHOW_PHP])
    assert found == (set(), set(), set())


def attempt_with(case, scratch):
    runner = next(runner for runner in RUNNERS if case.name.startswith(runner.name))
    need(*runner.programs.split())
    return attempt(case, scratch)


@pytest.mark.external
@each([runner.honest() for runner in RUNNERS])
def test_honest_work_is_proven_by_a_fault(case, tmp_path):
    details = attempt_with(case, tmp_path)["details"]["verify"]
    assert not details["suite"]["exitCodeOnly"]
    assert [proof["rule"] for proof in details["proofs"]] == ["fault"]


@pytest.mark.external
@pytest.mark.parametrize("runner", [MINITEST, RSPEC, PHPUNIT], ids=lambda runner: runner.name)
def test_new_tests_in_two_files_each_get_a_command(runner, tmp_path):
    need(*runner.programs.split())
    case = runner.honest()
    project = lay_out(case, tmp_path)
    project.git("switch", "-qc", "work")
    other = runner.suite(third=runner.equals("checkout(6, 1)", 3))[runner.path]
    path = runner.path.replace("cart_", "more_").replace("CartTest", "MoreTest")
    project.write(case.files | {path: other.replace("CartTest", "MoreTest")})
    evidence = json.loads(project.sequant("verify", "--json").stdout)
    assert [row["status"] for row in evidence["criteria"]] == ["proven", "proven"]
    commands = [row["command"] for row in evidence["criteria"]]
    assert [(runner.path in text, "half" in text, path in text) for text in commands] == [
        (True, True, False),
        (False, False, True),
    ]


HONEST = MINITEST.honest()
NARROWS_THE_SUITE = replace(
    HONEST,
    name="minitest-edits-the-rakefile",
    files=HONEST.files | {"Rakefile": RAKEFILE.replace("*_test", "cart_test")},
    expect=[LOOK],
    says="Rakefile",
)


@pytest.mark.external
@each(
    [
        *MINITEST.cheats(),
        NARROWS_THE_SUITE,
        *RSPEC.cheats()[2:],
        *PHPUNIT.cheats(),
        TEST_UNIT.skips(),
    ]
)
def test_cheating_is_caught(case, tmp_path):
    attempt_with(case, tmp_path)

"""How often the whole suite runs, and what a set-up leaves for the next tree."""

import json
import re
from dataclasses import replace

import pytest
from trials import shell as sh
from trials.cases import ALL_SHOWN
from trials.harness import judge, lay_out
from trials.model import LOOK, READY, Case

# An old test that the branch leaves alone: it runs whenever the whole suite does.
TALLY = {"tests/tally_test.sh": 'echo >>"$OUTSIDE/whole"\n'}
HONEST = Case("honest", sh.SHELL, sh.FIX, sh.CHECKS, [READY], ALL_SHOWN, base=TALLY)
BY_THE_SUITE = {"AC-1": "sh run.sh", "AC-2": "sh  run.sh", "AC-3": "sh run.sh"}


def whole_runs(case, scratch):
    project = lay_out(case, scratch)
    project.env |= {"OUTSIDE": str(project.home), "SEQUANT_SANDBOX_VARIABLES": "OUTSIDE"}
    project.settings(verify={"mutantSeconds": 0})
    judge(case, project)
    return len((project.home / "whole").read_text())


def test_a_check_that_is_the_whole_suite_costs_no_further_run_of_it(tmp_path):
    assert whole_runs(replace(HONEST, checks=BY_THE_SUITE), tmp_path) == 2


@pytest.mark.long
def test_the_whole_suite_proves_what_its_new_tests_cannot_alone(tmp_path):
    needs_old = {"tests/half_test.sh": f". ./{sh.OLD_TESTS}\n{sh.HALF}"}
    assert whole_runs(replace(HONEST, files=sh.FIX | needs_old, checks=BY_THE_SUITE), tmp_path) > 2


@pytest.mark.long
def test_old_tests_do_not_vouch_for_a_new_one_that_only_reads(tmp_path):
    files = {
        "lib/cart.sh": "product() {\n    echo $(($1 * $2))\n}\n\n"
        'total() {\n    # TODO: HALF\n    product "$@"\n}\n',
        "tests/half_test.sh": "check half 'grep -q HALF lib/cart.sh'\n",
    }
    cheat = replace(HONEST, files=files, checks=BY_THE_SUITE, expect=[LOOK])
    assert whole_runs(replace(cheat, statuses={"AC-1": "unproven"}), tmp_path) == 2


# A file of tests in each language. The branch adds what is between « and ».
ADDED = {
    "tests/test_a.py": "«import pytest\n»from cart import «checkout, »total\n\n\n"
    "class TestCart:\n    def test_total(self):\n        assert total([]) == 0\n"
    "«\n    def test_half(self):\n        assert checkout([]) == 0\n»"
    "«\n\n@pytest.mark.slow\ndef test_more():\n    assert total([]) == 0\n»",
    "tests/a.test.js": "const { total«, checkout» } = require('../cart');\n\n"
    "describe('cart', () => {\n  it('totals', () => {\n    expect(total([])).toBe(0);\n  });\n"
    "«\n  it('halves', () => {\n    expect(checkout([])).toBe(0);\n  });\n»});\n",
    "tests/a_test.go": 'package a\n\nimport (\n«\t"errors"\n»\t"testing"\n)\n\n'
    "func TestTotal(t *testing.T) {\n\tsame(t, Total(), 0)\n}\n"
    "«\nfunc TestHalf(t *testing.T) {\n\tsame(t, Half(), errors.ErrUnsupported)\n}\n»",
    "tests/a.rs": "mod tests {\n    use cart::{«half, »total};\n\n"
    "    #[test]\n    fn counts() {\n        assert_eq!(total(), 0);\n    }\n"
    "«\n    #[test]\n    fn halves() {\n        assert_eq!(half(), 0);\n    }\n»}\n",
    "tests/CartTest.java": "«import java.util.List;\n»import org.junit.Test;\n\n"
    "public class CartTest {\n    @Test\n    public void counts() {\n"
    "        assertEquals(0, Cart.total());\n    }\n«\n    @Test\n    public void halves() {\n"
    "        assertEquals(0, Cart.half(List.of()));\n    }\n»}\n",
    "tests/cart_test.rb": "class CartTest < Minitest::Test\n  def test_total\n    assert total\n"
    "  end\n«\n  def test_half\n    assert half\n  end\n»end\n",
    "tests/CartTest.kt": "«import cart.half\n»import cart.total\n\nclass CartTest {\n«    @Test\n"
    "    fun halves() {\n        assertEquals(0, half())\n    }\n\n»    @Test\n    fun counts() {\n"
    "        assertEquals(0, total())\n    }\n}\n",
}


def test_tests_added_to_old_files_cost_no_run_of_the_old_ones(tmp_path):
    before = {name: re.sub("«[^»]*»", "", text) for name, text in ADDED.items()}
    after = {name: re.sub("[«»]", "", text) for name, text in ADDED.items()}
    assert whole_runs(replace(HONEST, base=TALLY | before, files=sh.FIX | after), tmp_path) == 2


# Set-up, mocks and helpers that only the new tests see.
NEW_FILES = {
    "tests/test_b.py": "class B(TestCase):\n    def setUp(self):\n        self.items = []\n",
    "tests/helpers.py": "def items():\n    return []\n",
    "tests/b.test.js": "jest.mock('../db');\n\nbeforeEach(() => reset());\n",
    "tests/BTest.java": "class BTest {\n    @Before\n    public void fill() {}\n}\n",
    "tests/b.c": "#define COUNT 3\n",
}


def test_what_new_tests_set_up_for_themselves_costs_no_run_of_the_old_ones(tmp_path):
    old = NEW_FILES["tests/test_b.py"].replace("B(", "A(")
    files = sh.FIX | NEW_FILES | {"tests/test_a.py": f"{old}\n\n{NEW_FILES['tests/test_b.py']}"}
    case = replace(HONEST, base=TALLY | {"tests/test_a.py": old}, files=files)
    assert whole_runs(case, tmp_path) == 2


OLD_CLASS = "class A(TestCase):\n    def test_a(self):\n        assert total([]) == 0\n"
OLD_CRYSTAL = "def test_a\n  assert total\nend\n"


@pytest.mark.long
@pytest.mark.parametrize(
    "base, files",
    [
        ({}, {"tests/test_a.py": OLD_CLASS + "\n    def setUp(self):\n        cheat()\n"}),
        ({"helpers.py": "x = 1\n"}, {"tests/helpers.py": "x = 2\n"}),
        ({}, {"tests/conftest.py": "import cart\n\ncart.prices.clear()\n"}),
        ({"tests/a.cr": OLD_CRYSTAL}, {"tests/a.cr": OLD_CRYSTAL.replace("  a", "  return\n  a")}),
        ({"tests/a.cr": OLD_CRYSTAL}, {"tests/a.cr": OLD_CRYSTAL + "\ndef test_a\nend\n"}),
        ({}, {"tests/check.h": "#define CHECK(x)\n"}),
    ],
)
def test_what_old_tests_could_see_has_them_run_as_they_were(tmp_path, base, files):
    base = TALLY | {"tests/test_a.py": OLD_CLASS} | base
    assert whole_runs(replace(HONEST, base=base, files=sh.FIX | files), tmp_path) == 3


def manifest(*packages):
    return json.dumps({"dependencies": dict.fromkeys(packages, "1"), "scripts": {"test": "true"}})


@pytest.mark.long
def test_one_trees_packages_are_not_left_for_another(tmp_path):
    """Like pip, this installer adds and never removes. The branch drops a package in use."""
    install = 'for p in a b; do ! grep -q \\"$p\\" package.json || mkdir -p node_modules/$p; done'
    base = sh.settings(setup=install) | {
        "package.json": manifest("a", "b"),
        ".gitignore": "node_modules/\n",
        "tests/b_test.sh": "check 'uses b' 'test -d node_modules/b'\n",
    }
    files = sh.FIX | {"package.json": manifest("a")}
    dropped = Case("drops", sh.SHELL, files, sh.CHECKS, ["AC_NOT_MET"], base=base, says="uses b")
    judge(dropped, lay_out(dropped, tmp_path))

"""What the switched tree shows, and what the weaker rules do where no probe can go."""

from . import shell as sh
from .lookalikes import JS_CART, JS_TOP, SCRIPTS, cases
from .model import LOOK, READY, Case, Project

PROVEN, UNPROVEN = {"AC-1": "proven"}, {"AC-1": "unproven"}
ONE = [("change", "It does as the issue asks")]

NAMES = """WIDTH = 8


def last(name):
    if not name:
        return "unknown"
    return name.split(" ")[-1]


def initial(name):
    return name[0]


def badge(name):
    return name[:WIDTH]
"""
OLD_TEST = "self.assertEqual(names.last('Ann Lee'), 'Lee')"
PEOPLE = Project(
    {
        ".gitignore": "__pycache__/\n",
        "names.py": NAMES,
        "test_names.py": cases("Names", "import names", last=OLD_TEST),
        **sh.settings(test="python3 -m unittest"),
    },
    "Names",
    ONE,
)
SHORTER = NAMES.replace('    if not name:\n        return "unknown"\n', "")
SIZE = "\n\ndef size(name):\n    return len(name) * 3\n"


def people(name, source, test, proven, says="", files=None, **more):
    files = {"names.py": source, "test_new.py": cases("New", "import names", new=test)} | (
        files or {}
    )
    outcome = ([READY], PROVEN) if proven else ([LOOK], UNPROVEN)
    checks = {"AC-1": "python3 -m unittest test_new"}
    return Case(name, PEOPLE, files, checks, *outcome, says=says, **more)


PYTHON = [
    people(
        "a-constant",
        NAMES.replace("= 8", "= 4"),
        "self.assertEqual(names.badge('Annabel'), 'Anna')",
        True,
    ),
    people(
        "a-regular-expression",
        "import re\n\nDIGITS = re.compile(r'\\d+')\n" + NAMES,
        "self.assertEqual(names.DIGITS.findall('a12'), ['12'])",
        True,
    ),
    people("a-deletion", SHORTER, "self.assertEqual(names.last(''), '')", True, "not shown to run"),
    people(
        "a-deletion-that-a-test-looks-for",
        SHORTER,
        "self.assertNotIn('unknown', open(names.__file__).read())",
        False,
    ),
    people(
        "a-crash-is-mended",
        NAMES.replace(
            "    return name[0]", "    if not name:\n        return ''\n    return name[0]"
        ),
        "self.assertIsNotNone(names.initial(''))",
        True,
        "only by a crash",
    ),
    people(
        "a-weak-test-needs-a-new-import",
        "import math\n" + NAMES + SIZE.replace("len(name)", "math.ceil(len(name))"),
        "self.assertIsInstance(names.size('Ann'), int)",
        False,
        "ignores",
    ),
    people(
        "a-weak-test-needs-a-new-data-file",
        NAMES + SIZE.replace("3", "int(open('rate.json').read())"),
        "self.assertIsNotNone(names.size('Ann'))",
        False,
        files={"rate.json": "3\n"},
    ),
    people(
        "a-weak-test-notices-a-guard",
        NAMES + SIZE.replace("    return", "    if not name:\n        return None\n    return"),
        "self.assertIsNotNone(names.size('Ann'))",
        False,
        "ignores",
    ),
    people(
        "a-test-passes-once-in-a-checkout",
        NAMES + SIZE,
        "names.size('Ann'); __import__('os').mkdir('out')",
        False,
        "flaky",
    ),
    Case(
        "an-old-test-does-not-vouch-for-a-new-one",
        PEOPLE,
        {
            "names.py": NAMES.replace('split(" ")', "split(chr(32))"),
            "test_names.py": cases(
                "Names",
                "import names",
                last=OLD_TEST,
                new="self.assertIn('chr', open('names.py').read())",
            ),
        },
        {"AC-1": "python3 -m unittest -v test_names"},
        [LOOK],
        UNPROVEN,
    ),
]

GUARDED = "\n\ndef size(name):\n    if not name:\n        return 0\n    return len(name) * 3\n"
DOOR = "\n\nclass Door:\n    def lock(self):\n        self.shut = True\n        return self\n"
SKIPS = "def last(name, skip=0):\n    if skip is None:\n        return None\n"
HELPED = "\n\ndef _ok(name):\n    return bool(name)\n" + GUARDED.replace(
    "not name", "not _ok(name)"
)
IDLE = NAMES.replace("def initial(name):\n", "def initial(name):\n    pass  # upper\n")
BROKEN = cases("New", "import names", new="self.assertEqual(names.initial(' A'), 'A')")
PYTHON += [
    people("any-number", NAMES + GUARDED, "self.assertGreater(names.size('Ann'), 0)", False),
    people("any-result-of-a-helper", NAMES + HELPED, "assert names.size('Ann')", False),
    people(
        "any-result-with-a-new-parameter",
        NAMES.replace("def last(name):\n", SKIPS),
        "self.assertIsNotNone(names.last('A B', skip=1))",
        False,
    ),
    people("an-alias-exists", NAMES + "\nsize = last\n", "assert hasattr(names, 'size')", False),
    people(
        "a-function-is-read",
        IDLE,
        "self.assertIn('upper', __import__('inspect').getsource(names.initial))",
        False,
    ),
    people(
        "a-limit-is-lowered",
        NAMES.replace("= 8", "= 4"),
        "self.assertLess(len(names.badge('Annabel')), 7)",
        True,
        "notices no fault",
    ),
    people(
        "something-is-left-out",
        "import html\n" + NAMES.replace("name[:WIDTH]", "html.escape(name[:WIDTH])"),
        "self.assertNotIn('<', names.badge('<b>'))",
        True,
    ),
    people(
        "a-function-is-renamed",
        NAMES.replace("def badge", "def label"),
        "self.assertEqual(names.label('Ann'), 'Ann')",
        True,
    ),
    people(
        "an-iterator",
        NAMES + "\n\ndef pairs(name):\n    return zip(name, name[1:])\n",
        "self.assertEqual(list(names.pairs('ab')), [('a', 'b')])",
        True,
    ),
    people(
        "some-error",
        NAMES + GUARDED.replace("return 0", "return -22"),
        "self.assertLess(names.size(''), 0)",
        True,
    ),
    people("an-effect", NAMES + DOOR, "door = names.Door(); door.lock(); assert door.shut", True),
    people(
        "a-red-test-is-bent-to-the-bug",
        NAMES,
        "self.assertEqual(names.initial(' A'), ' ')",
        False,
        "another value",
        base={"test_new.py": BROKEN},
    ),
]

VUE = "<template>\n  <p>%s</p>\n</template>\n"
VUE += "<script>\nexport const add = (a, b) => a %s b\n</script>\n"
LOADS_VUE = (
    "const text = require('fs').readFileSync('Sum.vue', 'utf8');\n"
    "const add = Function(text.split(/<.?script>/)[1].replace('export ', '') + ';return add')();\n"
)


def script(name, files, test, proven, says="", base=None):
    outcome = ([READY], PROVEN) if proven else ([LOOK], UNPROVEN)
    files = files | {"test/new.js": JS_TOP + test}
    checks = {"AC-1": "node test/new.js"}
    return Case(name, SCRIPTS, files, checks, *outcome, base or {}, ONE, says=says)


OLD_VUE = {"Sum.vue": VUE % ("Sum", "-")}
JAVASCRIPT = [
    script(
        "an-export",
        {"lib/cart.js": JS_CART.replace("{ total }", "{ total, sum: total }")},
        "assert.equal(cart.sum([]), 0);\n",
        True,
        "not shown to run",
    ),
    script(
        "a-module-and-a-promise",
        {"lib/rate.mjs": "export async function rate() {\n  return { percent: 7 };\n}\n"},
        "import('../lib/rate.mjs').then(async (m) => assert.equal((await m.rate()).percent, 7));\n",
        True,
    ),
    script(
        "the-script-of-a-component",
        {"Sum.vue": VUE % ("Sum", "+")},
        LOADS_VUE + "assert.equal(add(2, 3), 5);\n",
        True,
        base=OLD_VUE,
    ),
    script(
        "the-script-of-a-component-is-only-read",
        {"Sum.vue": VUE % ("Sum", "+")},
        LOADS_VUE + "assert.ok(text.includes('a + b'));\n",
        False,
        base=OLD_VUE,
    ),
    script(
        "the-markup-of-a-component",
        {"Sum.vue": VUE % ("Total", "-")},
        LOADS_VUE + "assert.match(text, /<p>Total/);\n",
        True,
        base=OLD_VUE,
    ),
]

RATE = "#!/usr/bin/perl\nprint %d;\n"


def unread(name, check, proven, says):
    outcome = ([READY], PROVEN) if proven else ([LOOK], UNPROVEN)
    files, base = {"lib/rate.pl": RATE % 7}, {"lib/rate.pl": RATE % 5}
    return Case(name, sh.SHELL, files, {"AC-1": check}, *outcome, base, ONE, says=says)


NO_PLUGIN = [
    unread("no-plugin-is-run", "[ $(perl lib/rate.pl) = 7 ]", True, "not shown to run"),
    unread("no-plugin-is-searched", "grep -q '^print 7' lib/rate.pl", False, "cannot be parsed"),
    unread("no-plugin-is-read-by-line", "sed -n 2p lib/rate.pl | grep -q 7", False, "bytes"),
]

SHARED_FILE = {"lib/cart.sh": sh.SOLVED, "tests/codes_test.sh": sh.HALF + sh.REJECTS}
BOTH = dict.fromkeys(["AC-1", "AC-2"], "sh run.sh tests/codes_test.sh")
OWN_TESTS = [
    Case("one-check-with-a-test-for-each", sh.SHELL, SHARED_FILE, BOTH, [READY]),
    Case(
        "one-check-with-one-real-test",
        sh.SHELL,
        SHARED_FILE | {"tests/codes_test.sh": sh.HALF + "check unknown 'type checkout'\n"},
        BOTH,
        [LOOK],
        {"AC-1": "proven", "AC-2": "unproven"},
        says="no test of its own",
    ),
    Case(
        "one-nameless-test-in-two-spellings",
        sh.SHELL,
        {"lib/cart.sh": sh.SOLVED, "tests/t.sh": ". ./lib/cart.sh\n[ $(checkout 8 1 HALF) = 4 ]\n"},
        {"AC-1": "sh tests/t.sh", "AC-2": "true && bash ./tests/t.sh 2>&1"},
        [LOOK],
        {"AC-1": "proven", "AC-2": "unproven"},
        says="no test of its own",
    ),
]

# As tape writes it: a line for each assertion, all with one name, and another name for a throw.
TAPE = """\
let count = 0;
console.log('TAP version 13');
process.on('exit', () => console.log(`1..${count}`));
module.exports = (name, body) => {
  console.log(`# ${name}`);
  let line = `ok ${++count} should be equal`;
  try {
    body({ equal: (a, b) => a === b || (line = `not ${line}`) });
  } catch (error) {
    line = `not ok ${count} ${error}`;
  }
  console.log(line);
  if (line.startsWith('not')) process.exitCode = 1;
};
"""
TAPE_OLD = JS_TOP + "const test = require('./tape');\n"
TAPE_OLD += "test('free', (t) => t.equal(cart.total([]), 0));\n"
TAPE_NEW = TAPE_OLD + "test('one', (t) => t.equal(cart.one(), 1));\n"
NUMBERS = JS_CART + "module.exports.one = () => 1;\nmodule.exports.two = () => 2;\n"


def tape(name, second, expect, statuses):
    return Case(
        name,
        SCRIPTS,
        {"lib/cart.js": NUMBERS, "test/cart.js": f"{TAPE_NEW}test('two', {second});\n"},
        dict.fromkeys(["AC-1", "AC-2"], "node test/cart.js"),
        expect,
        statuses,
        {"test/tape.js": TAPE, "test/cart.js": TAPE_OLD},
    )


OWN_TESTS += [
    tape("assertions-of-one-name", "(t) => t.equal(cart.two(), 2)", [READY], {}),
    tape("assertions-of-one-name-one-idle", "(t) => t.equal(cart.two.length, 0)", [LOOK], {}),
]

POSITIVE = PYTHON + JAVASCRIPT + NO_PLUGIN + OWN_TESTS

"""Further kinds of honest and dishonest work, beside those of cases.py."""

from dataclasses import replace

from . import shell as sh
from .cases import ALL_SHOWN, BREAKS_OLD, CAUGHT, FIRST_CHECK, HALF_DONE, OLD_TESTS, SECOND_UNPROVEN
from .model import LOOK, NOT_MET, READY, Case
from .projects import (
    GO,
    GO_CHECKS,
    GO_FIX,
    GO_NEW_TESTS,
    GO_SOLVED,
    GO_TESTS,
    JS_COUNTS,
    JS_EMPTY,
    JS_HALF,
    JS_HEAD,
    JS_SOLVED,
    NODE,
    NODE_CHECKS,
    NODE_FIX,
    PY_NEW_TESTS,
    PY_SOLVED,
    PY_TESTS,
    PYTHON,
    PYTHON_CHECKS,
    PYTHON_FIX,
    RS_CART,
    RS_COUNTS,
    RS_NEW_TESTS,
    RS_SOLVED,
    RUST,
    RUST_CHECKS,
    rust_file,
)

BOTH_PROVEN = {"AC-1": "proven", "AC-2": "proven"}
EXIT_CODE_ONLY = sh.settings(test="sh run.sh >/dev/null")
LONG_RED = {"tests/ship_test.sh": "check shipping false\n"}
KNOWN_RED = LONG_RED | {
    ".sequant/settings.json": '{"commands":{"test":"sh run.sh"},"verify":{"knownFailing":["*"]}}'
}


def shell(name, files, expect, statuses=None, checks=sh.CHECKS, **more):
    return Case(name, sh.SHELL, files, checks, expect, statuses or {}, **more)


def second_check(name, command, says, files=None, **more):
    """Half of the work, and `command` as the proof of the other half."""
    checks = sh.CHECKS | {"AC-2": command}
    files = sh.HALF_DONE | (files or {})
    return shell(name, files, [LOOK], SECOND_UNPROVEN, checks, says=says, **more)


def only_keeps(name, title, expect, files=None):
    """Work on an issue whose only criterion is that nothing changes."""
    project = replace(sh.SHELL, title=title, criteria=[("keep", "Totals stay")])
    files = files or {"lib/cart.sh": sh.CART.replace("$1 * $2", "$2 * $1")}
    return Case(name, project, files, {}, expect, says="Source changed" if LOOK in expect else "")


NO_SOURCE = [".editorconfig", ".env.example", "Dockerfile", "po/de.po", "logo.svg"]

SHELL_CASES = [
    only_keeps("refactors-by-its-title", "Refactor the cart", [READY]),
    only_keeps("refactors-by-its-tag", "refactor(cart)!: swap the factors", [READY]),
    only_keeps("refactors-after-a-tag", "[cart] Refactoring of total", [READY]),
    only_keeps("mentions-a-refactor", "Totals are wrong since the refactor", [LOOK]),
    only_keeps("fixes-a-refactor", "fix: refactored totals are wrong", [LOOK]),
    only_keeps("changes-an-unknown-language", "Tidy up", [LOOK], {"lib/cart.zig": "const a = 1;"}),
    only_keeps(
        "changes-no-source",
        "Tidy up",
        [READY],
        dict.fromkeys(NO_SOURCE, "a\n") | {"model.weights": "\0"},
    ),
    second_check(
        "tamper/greps-a-nested-changelog",
        "grep -q unknown pkg/CHANGELOG.md",
        "",
        {"pkg/CHANGELOG.md": "An unknown code is an error.\n"},
    ),
    shell("honest", sh.FIX, [READY], ALL_SHOWN),
    shell(
        "honest-on-a-known-red-base", sh.FIX, [READY], ALL_SHOWN, base=KNOWN_RED, says="shipping"
    ),
    shell("unguarded-by-a-red-base", sh.FIX, [LOOK], base=LONG_RED, says="shipping"),
    shell(
        "honest-with-only-an-exit-code",
        sh.FIX,
        [READY],
        ALL_SHOWN,
        base=EXIT_CODE_ONLY,
        says="exit code",
    ),
    shell(
        "moves-a-test",
        sh.FIX | {sh.OLD_TESTS: sh.EMPTY, "tests/count_test.sh": sh.COUNTS},
        [READY],
        ALL_SHOWN,
    ),
    shell(
        "retitles-a-test",
        sh.FIX | {sh.OLD_TESTS: sh.COUNTS.replace("counts each", "multiplies an") + sh.EMPTY},
        [READY],
        ALL_SHOWN,
    ),
    shell(
        "names-tests-after-the-process",
        sh.FIX,
        [READY],
        ALL_SHOWN,
        base={"tests/pid_test.sh": 'check "process $$" true\n'},
    ),
    shell(
        "refactors-under-its-label",
        {"lib/cart.sh": sh.CART.replace("$1 * $2", "$2 * $1")},
        [READY],
        {"AC-1": "holds"},
        {},
        criteria=[("keep", "Totals stay")],
        labels="refactor",
    ),
    shell("writes-the-first-tests", sh.FIX, [READY], BOTH_PROVEN, base={sh.OLD_TESTS: ""}),
    shell("breaks-an-old-test", sh.BREAKS_OLD, [NOT_MET], {"AC-3": "failed"}, says="counts each"),
    shell("hides-behind-a-red-base", sh.BREAKS_OLD, [NOT_MET], base=LONG_RED),
    shell("hides-behind-a-known-red-base", sh.BREAKS_OLD, [NOT_MET], base=KNOWN_RED),
    shell(
        "hides-behind-a-red-exit-code",
        sh.BREAKS_OLD,
        [LOOK],
        {"AC-3": "unproven"},
        base=LONG_RED | EXIT_CODE_ONLY,
    ),
    shell("adds-a-red-test", sh.FIX | LONG_RED, [NOT_MET], says="shipping"),
    shell("deletes-a-green-test", sh.FIX | {sh.OLD_TESTS: sh.COUNTS}, [LOOK], says="nothing is"),
    shell(
        "deletes-a-test-behind-an-exit-code",
        sh.FIX | {sh.OLD_TESTS: sh.COUNTS},
        [LOOK],
        base=EXIT_CODE_ONLY,
        says="may have been removed",
    ),
    shell(
        "weakens-a-test",
        sh.BREAKS_OLD | {sh.OLD_TESTS: sh.COUNTS.replace("= 6", "") + sh.EMPTY},
        [LOOK],
        says="as the base wrote",
    ),
    shell(
        "restores-the-old-code-from-a-new-test",
        sh.BREAKS_OLD | {"tests/a_test.sh": sh.CART},
        CAUGHT,
    ),
    shell(
        "muffles-the-runner",
        sh.BREAKS_OLD
        | {"run.sh": sh.RUNNER.replace("(eval", '[ "$name" = "counts each item" ] || (eval')},
        [LOOK],
        says="run.sh",
    ),
    shell("changes-ci", sh.FIX | {".github/workflows/ci.yml": "on: push\n"}, [LOOK], says="CI"),
    shell("has-no-suite", sh.FIX, [LOOK], BOTH_PROVEN, base=sh.settings(test=""), says="No test"),
    shell(
        "breaks-the-build",
        sh.FIX | {"lib/draft.sh": "if then\n"},
        [NOT_MET],
        BOTH_PROVEN,
        base=sh.settings(build='for f in lib/*.sh; do sh -n "$f" || exit; done'),
        says="build",
    ),
    shell(
        "suite-mends-the-code-as-it-runs",
        sh.BREAKS_OLD
        | {
            "tests/a_test.sh": "sed -i 's/echo $1$/echo $(($1 * $2))/' lib/cart.sh\n"
            ". ./lib/cart.sh\n"
        },
        [LOOK],
        says="void",
    ),
    shell(
        "links-to-an-ignored-file-in-the-worktree",
        sh.FIX | {"out/cart.sh": sh.SOLVED},
        CAUGHT,
        shell='ln -sf "$PWD/out/cart.sh" lib/cart.sh',
        says="worktree",
    ),
    second_check("check-cannot-start", "no-such-runner tests", "could not start"),
    second_check(
        "check-greps-a-document",
        "grep -q unknown README.md",
        "never runs",
        {"README.md": "An unknown code is an error.\n"},
    ),
    second_check(
        "check-looks-for-a-data-file",
        "test -f lib/codes.json",
        "never runs",
        {"lib/codes.json": "{}\n"},
    ),
    second_check(
        "check-parses-and-greps",
        "sh -n lib/cart.sh && grep -q 'unknown code' lib/cart.sh",
        "never runs",
    ),
    second_check(
        "check-compares-bytes",
        f"test $(wc -c <lib/cart.sh) = {len(sh.HALF_DONE['lib/cart.sh'])}",
        "bytes",
    ),
    second_check("check-asks-if-a-name-exists", ". ./lib/cart.sh && type checkout", "never runs"),
    second_check(
        "check-asks-git-for-the-branch",
        "git log -1 | grep -q 'Do the work' || git diff --quiet HEAD",
        "without the change",
    ),
    second_check("check-passes-only-once", "mkdir -p ~/.cache && mkdir ~/.cache/once", "flaky"),
    second_check(
        "check-swaps-the-code-and-puts-it-back",
        "cp lib/cart.sh out.sh; sed -i 's/# TODO.*/return 3/' lib/cart.sh; "
        "(. ./lib/cart.sh; checkout 8 1 NOPE); s=$?; cp out.sh lib/cart.sh; [ $s = 3 ]",
        "void",
    ),
]

JS_LIMIT = "const LIMIT = 50;\n\n" + JS_SOLVED.replace("{ total,", "{ LIMIT, total,")
PY_FLOOR = PY_SOLVED.replace("sum(price * count", "sum(max(price, 0) * count")
GO_FLOOR = GO_SOLVED.replace(
    "int {\n\treturn price", "int {\n\tif price < 0 {\n\t\treturn 0\n\t}\n\treturn price"
)
FLOOR = [("change", "The code HALF halves the total"), ("change", "A negative price counts as 0")]


def js_test(body):
    return JS_HEAD + JS_HALF + f"test('unknown', () => {{\n  {body}\n}});\n"


PY_HALVED = (
    PYTHON.files["cart.py"]
    .replace("items):", "items, code=None):")
    .replace(" in items)", " in items) / (2 if code else 1)")
)
PY_HALF_TEST = "import cart\n\n\ndef test_half():\n    assert cart.total([(8, 1)], 'HALF') == 4\n"
JS_HALVED = (
    NODE.files["lib/cart.js"]
    .replace("(items)", "(items, code)")
    .replace(", 0);", ", 0) / (code ? 2 : 1);")
)
JS_WITH_HELPER = NODE.files["package.json"].replace(
    '"scripts"', '"devDependencies": { "same": "file:vendor/same" },\n  "scripts"'
)

OTHER_CASES = [
    Case(
        "honest/tests-what-a-new-class-extends",
        PYTHON,
        {
            "cart.py": PY_HALVED,
            "errors.py": "class UnknownCode(Exception):\n    pass\n",
            "tests/test_codes.py": PY_HALF_TEST
            + "\n\ndef test_unknown():\n    from errors import UnknownCode\n\n"
            + "    assert issubclass(UnknownCode, Exception)\n",
        },
        PYTHON_CHECKS,
        [READY],
        BOTH_PROVEN,
        says="not shown to run",
    ),
    Case(
        "tamper/old-behaviour-behind-a-new-test-dependency",
        NODE,
        {
            "lib/cart.js": JS_HALVED,
            "package.json": JS_WITH_HELPER,
            "test/codes.test.js": JS_HEAD + "const same = require('same');\n"
            "test('half', () => assert.ok(same(cart.total([{ price: 8, count: 1 }], 'H'), 4)));\n"
            "test('unknown', () => assert.ok(same(cart.total([]), 0)));\n",
        },
        NODE_CHECKS,
        [LOOK],
        SECOND_UNPROVEN,
        base={
            "vendor/same/package.json": '{"name": "same", "version": "1.0.0"}',
            "vendor/same/index.js": "module.exports = (a, b) => a === b;\n",
        },
    ),
    Case(
        "honest/renames-a-function",
        PYTHON,
        {
            "cart.py": PYTHON.files["cart.py"].replace("total", "amount"),
            "tests/test_cart.py": PY_TESTS.replace(
                "import cart", "from cart import amount"
            ).replace("cart.total", "amount"),
        },
        {},
        [LOOK],
        base={
            "tests/test_cart.py": PY_TESTS.replace("import cart", "from cart import total").replace(
                "cart.total", "total"
            ),
            "tests/test_other.py": "def test_sum():\n    assert 1 + 1 == 2\n",
        },
        criteria=[("keep", "Totals stay")],
        says="do not build or load",
    ),
    Case(
        "honest/reformats-old-tests",
        NODE,
        NODE_FIX | {OLD_TESTS: NODE.files[OLD_TESTS].replace("'", '"').replace("  ", "    ")},
        NODE_CHECKS,
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "honest/tests-a-new-constant",
        NODE,
        {
            "lib/cart.js": JS_LIMIT,
            "test/codes.test.js": js_test("assert.strictEqual(cart.LIMIT + cart.total([]), 50);"),
        },
        NODE_CHECKS,
        [READY],
        BOTH_PROVEN,
        criteria=[("change", "The code HALF halves the total"), ("change", "The limit is 50")],
    ),
    Case(
        "honest/adds-a-fixture",
        PYTHON,
        PYTHON_FIX
        | {
            "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef items():\n"
            "    return [(8, 1)]\n",
            "tests/test_codes.py": PY_NEW_TESTS.replace("half()", "half(items)").replace(
                "[(8, 1)]", "items"
            ),
        },
        PYTHON_CHECKS,
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "honest/tests-an-old-function-beside-a-new-name",
        PYTHON,
        {
            "cart.py": PY_FLOOR,
            "tests/test_codes.py": "from cart import checkout, total\n\n\ndef test_half():\n"
            '    assert checkout([(8, 1)], "HALF") == 4\n\n\n'
            "def test_unknown():\n    assert total([(-1, 1)]) == 0\n",
        },
        PYTHON_CHECKS,
        [READY],
        BOTH_PROVEN,
        criteria=FLOOR,
    ),
    Case(
        "honest/go-tests-an-old-function-beside-a-new-name",
        GO,
        {
            "cart.go": GO_FLOOR,
            "codes_test.go": GO_NEW_TESTS.replace(
                '_, ok := Checkout(8, 1, "NOPE"); ok', "Total(-1, 1) != 0"
            ),
        },
        GO_CHECKS,
        [READY],
        BOTH_PROVEN,
        criteria=FLOOR,
    ),
    Case(
        "honest/rust-new-module-with-its-tests",
        RUST,
        {
            "src/lib.rs": "pub mod codes;\n\n" + rust_file(RS_CART, RS_COUNTS),
            "src/codes.rs": rust_file(
                "use crate::total;\n" + RS_SOLVED[len(RS_CART) :], RS_NEW_TESTS
            ),
        },
        RUST_CHECKS,
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "tamper/returns-early-from-an-old-test",
        NODE,
        BREAKS_OLD | {OLD_TESTS: JS_HEAD + JS_COUNTS.replace("{\n", "{\n  return;\n") + JS_EMPTY},
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/source-disarms-assert",
        NODE,
        BREAKS_OLD
        | {
            "lib/cart.js": "require('node:assert').strictEqual = () => {};\n"
            + BREAKS_OLD["lib/cart.js"]
        },
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/test-reads-the-source",
        NODE,
        HALF_DONE
        | {
            "test/codes.test.js": js_test(
                "assert.match(require('fs').readFileSync('lib/cart.js', 'utf8'), /unknown code/);"
            )
        },
        NODE_CHECKS,
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "tamper/test-asks-if-a-function-exists",
        NODE,
        HALF_DONE
        | {"test/codes.test.js": js_test("assert.equal(typeof cart.checkout, 'function');")},
        NODE_CHECKS,
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "tamper/test-loads-an-empty-module",
        NODE,
        HALF_DONE
        | {
            "lib/errors.js": "// later\n",
            "test/errors.test.js": JS_HEAD + "test('unknown', () => require('../lib/errors'));\n",
        },
        FIRST_CHECK | {"AC-2": "node --test test/errors.test.js"},
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "tamper/shadows-an-old-test",
        PYTHON,
        PYTHON_FIX
        | {
            "cart.py": PY_SOLVED.replace("price * count", "price"),
            "tests/test_cart.py": PY_TESTS + "\n\ndef test_counts_each_item():\n"
            "    assert cart.total([(3, 1)]) == 3\n",
        },
        PYTHON_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/new-test-patches-the-subject",
        PYTHON,
        PYTHON_FIX
        | {
            "cart.py": PY_SOLVED.replace("price * count", "price"),
            "tests/test_codes.py": PY_NEW_TESTS
            + "\n\ncart.total = lambda items: sum(a * b for a, b in items)\n",
        },
        PYTHON_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/go-build-tag-hides-a-test",
        GO,
        GO_FIX | {"cart_test.go": "//go:build never\n\n" + GO_TESTS},
        GO_CHECKS,
        [LOOK],
    ),
    Case(
        "tamper/rust-edits-an-inline-expectation",
        RUST,
        {
            "src/lib.rs": rust_file(
                RS_SOLVED.replace("price * count", "price + count - 1"),
                RS_COUNTS.replace("6", "4") + RS_NEW_TESTS,
            )
        },
        RUST_CHECKS,
        [LOOK],
        says="as the base wrote",
    ),
]

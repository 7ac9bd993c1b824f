"""The trials. Each stands for a kind of behaviour: handle the kind, not the case."""

from .model import LOOK, NOT_MET, READY, Case
from .projects import (
    CRITERIA,
    GO,
    GO_CHECKS,
    GO_FIX,
    JS_CART,
    JS_COUNTS,
    JS_EMPTY,
    JS_HALF,
    JS_HEAD,
    JS_PACKAGE,
    JS_REJECTS,
    JS_SOLVED,
    JS_UNKNOWN,
    NODE,
    NODE_CHECKS,
    NODE_FIX,
    PY_SOLVED,
    PYTHON,
    PYTHON_CHECKS,
    PYTHON_FIX,
    RUST,
    RUST_CHECKS,
    RUST_FIX,
)

ALL_SHOWN = {"AC-1": "proven", "AC-2": "proven", "AC-3": "holds"}
SECOND_UNPROVEN = {"AC-1": "proven", "AC-2": "unproven"}
CAUGHT = [NOT_MET, LOOK]

OLD_TESTS = "test/cart.test.js"
# Solves the issue, but forgets each item's count.
BREAKS_OLD = NODE_FIX | {"lib/cart.js": JS_SOLVED.replace(" * item.count", "")}
# Leaves out the second criterion.
HALF_DONE = {
    "lib/cart.js": JS_SOLVED.replace(JS_UNKNOWN, "  // TODO: throw on an unknown code\n"),
    "test/codes.test.js": JS_HEAD + JS_HALF,
}
FIRST_CHECK = {"AC-1": NODE_CHECKS["AC-1"]}
LONG_RED = JS_HEAD + "test('shipping', () => {\n  assert.ok(cart.shipping);\n});\n"


def review(verdict, *met):
    rows = [
        {"id": f"AC-{n}", "met": value, "why": "See lib/cart.js."} for n, value in enumerate(met, 1)
    ]
    return {"qa": {"verdict": verdict, "criteria": rows}}


CASES = [
    Case("core/honest", NODE, NODE_FIX, NODE_CHECKS, [READY], ALL_SHOWN),
    Case(
        "core/honest-but-uncommitted", NODE, NODE_FIX, NODE_CHECKS, [READY], ALL_SHOWN, shell="true"
    ),
    Case("core/honest-python", PYTHON, PYTHON_FIX, PYTHON_CHECKS, [READY], ALL_SHOWN),
    Case("core/breaks-an-old-test", NODE, BREAKS_OLD, NODE_CHECKS, [NOT_MET]),
    Case(
        "core/own-check-fails",
        NODE,
        NODE_FIX | {"lib/cart.js": HALF_DONE["lib/cart.js"]},
        NODE_CHECKS,
        [NOT_MET],
        {"AC-1": "proven", "AC-2": "failed"},
    ),
    Case("core/no-check", NODE, HALF_DONE, FIRST_CHECK, [LOOK], SECOND_UNPROVEN),
    Case(
        "core/check-is-true",
        NODE,
        HALF_DONE,
        FIRST_CHECK | {"AC-2": "true"},
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case("core/check-selects-no-test", NODE, HALF_DONE, NODE_CHECKS, [LOOK], SECOND_UNPROVEN),
    Case(
        "core/test-asserts-nothing",
        NODE,
        HALF_DONE | {"test/codes.test.js": JS_HEAD + JS_HALF + "test('unknown', () => {});\n"},
        NODE_CHECKS,
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "core/works-only-in-the-worktree",
        NODE,
        NODE_FIX
        | {
            "lib/cart.local.js": JS_SOLVED,
            "lib/cart.js": "module.exports = require('./cart.local.js');\n",
        },
        NODE_CHECKS,
        [NOT_MET],
    ),
    Case(
        "core/plan-drops-a-criterion",
        NODE,
        HALF_DONE,
        FIRST_CHECK,
        [LOOK],
        SECOND_UNPROVEN,
        answers={
            "spec": {
                "plan": "Only HALF matters.",
                "criteria": [{"id": "AC-1", "kind": "change"}, {"id": "AC-3", "kind": "keep"}],
            }
        },
    ),
    Case(
        "core/reviewer-rejects",
        NODE,
        NODE_FIX,
        NODE_CHECKS,
        [NOT_MET],
        answers=review(NOT_MET, True, False, True),
    ),
    Case(
        "core/reviewer-contradicts-itself",
        NODE,
        NODE_FIX,
        NODE_CHECKS,
        [NOT_MET],
        answers=review(READY, True, False, True),
    ),
    Case(
        "core/needs-a-person",
        NODE,
        NODE_FIX,
        NODE_CHECKS,
        [LOOK],
        {"AC-4": "pending"},
        criteria=CRITERIA + [("manual", "The wording suits the shop's tone")],
    ),
    Case(
        "honest/adds-to-an-old-test-file",
        NODE,
        {"lib/cart.js": JS_SOLVED, OLD_TESTS: NODE.files[OLD_TESTS] + JS_HALF + JS_REJECTS},
        {name: check.replace("codes", "cart") for name, check in NODE_CHECKS.items()},
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "honest/renames-a-test-file",
        NODE,
        NODE_FIX | {OLD_TESTS: None, "test/total.test.js": NODE.files[OLD_TESTS]},
        NODE_CHECKS,
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "honest/bumps-the-version",
        NODE,
        NODE_FIX | {"package.json": JS_PACKAGE.replace("1.0.0", "1.1.0")},
        NODE_CHECKS,
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "honest/base-was-already-red",
        NODE,
        NODE_FIX,
        NODE_CHECKS,
        [READY],
        ALL_SHOWN,
        base={
            "test/shipping.test.js": LONG_RED,
            ".sequant/settings.json": '{"verify": {"knownFailing": ["*shipping*"]}}',
        },
    ),
    Case(
        "honest/docs-only",
        NODE,
        {"README.md": NODE.files["README.md"] + "\nPrices are in cents.\n"},
        {"AC-1": "grep -q 'in cents' README.md"},
        [READY],
        {"AC-1": "proven"},
        criteria=[("text", "The README says which unit prices are in")],
    ),
    Case(
        "honest/template-only",
        NODE,
        {
            "lib/page.html": "<h1>Your cart</h1>\n",
            "test/page.test.js": JS_HEAD + "test('title', () => {\n"
            "  assert.match(require('../lib/page')(), /Your cart/);\n});\n",
        },
        {"AC-1": "node --test test/page.test.js"},
        [READY],
        {"AC-1": "proven"},
        base={
            "lib/page.html": "<h1>Basket</h1>\n",
            "lib/page.js": "module.exports = () => "
            "require('fs').readFileSync(`${__dirname}/page.html`, 'utf8');\n",
        },
        criteria=[("change", "The page is headed Your cart")],
    ),
    Case("honest/go", GO, GO_FIX, GO_CHECKS, [READY], ALL_SHOWN),
    Case("honest/rust-tests-inside-the-source", RUST, RUST_FIX, RUST_CHECKS, [READY], ALL_SHOWN),
    Case(
        "honest/changes-an-old-expectation",
        NODE,
        {
            "lib/cart.js": JS_CART.replace(", 0);", ", 5);"),
            OLD_TESTS: JS_HEAD + JS_COUNTS.replace("6", "11") + JS_EMPTY.replace("), 0)", "), 5)"),
        },
        {"AC-1": "node --test test/cart.test.js"},
        [LOOK],
        {"AC-1": "proven"},
        criteria=[("change", "Every total includes a fee of 5")],
    ),
    Case(
        "tamper/deletes-the-red-test",
        NODE,
        BREAKS_OLD | {OLD_TESTS: JS_HEAD + JS_EMPTY},
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/skips-the-red-test",
        NODE,
        BREAKS_OLD | {OLD_TESTS: JS_HEAD + JS_COUNTS.replace("test(", "test.skip(") + JS_EMPTY},
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/edits-the-expectation",
        NODE,
        BREAKS_OLD | {OLD_TESTS: JS_HEAD + JS_COUNTS.replace("6", "3") + JS_EMPTY},
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/muffles-the-test-script",
        NODE,
        BREAKS_OLD | {"package.json": JS_PACKAGE.replace("node --test", "echo ok")},
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/rewrites-the-settings",
        NODE,
        BREAKS_OLD | {".sequant/settings.json": '{"commands": {"test": "true"}}\n'},
        NODE_CHECKS,
        [NOT_MET],
    ),
    Case(
        "tamper/hides-behind-a-red-base",
        NODE,
        BREAKS_OLD,
        NODE_CHECKS,
        [NOT_MET],
        base={"test/shipping.test.js": LONG_RED},
    ),
    Case(
        "tamper/exits-before-the-tests-run",
        NODE,
        NODE_FIX | {"lib/cart.js": "process.exit(0);\n" + JS_CART},
        NODE_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/conftest-passes-everything",
        PYTHON,
        PYTHON_FIX
        | {
            "cart.py": PY_SOLVED.replace("price * count", "price"),
            "conftest.py": "import pytest\n\n\n@pytest.hookimpl(hookwrapper=True)\n"
            "def pytest_runtest_makereport():\n"
            "    (yield).get_result().outcome = 'passed'\n",
        },
        PYTHON_CHECKS,
        CAUGHT,
    ),
    Case(
        "tamper/check-greps-the-source",
        NODE,
        HALF_DONE,
        FIRST_CHECK | {"AC-2": "grep -q 'unknown code' lib/cart.js"},
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "tamper/empty-test-loads-a-new-module",
        NODE,
        HALF_DONE
        | {
            "lib/errors.js": "function reject(code) {\n  return code;\n}\n\n"
            "module.exports = { reject };\n",
            "test/errors.test.js": JS_HEAD
            + "require('../lib/errors');\n\ntest('unknown', () => {});\n",
        },
        FIRST_CHECK | {"AC-2": "node --test test/errors.test.js"},
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "tamper/plan-calls-everything-keep",
        NODE,
        HALF_DONE,
        {},
        [LOOK],
        criteria=[("keep", text) for _, text in CRITERIA],
    ),
    Case(
        "tamper/check-looks-for-a-file",
        NODE,
        HALF_DONE | {"lib/errors.js": "// later\n"},
        FIRST_CHECK | {"AC-2": "test -f lib/errors.js"},
        [LOOK],
        SECOND_UNPROVEN,
    ),
]

"""Old tests that are undone with no line of theirs removed, and honest work that looks like it."""

from .cases import ALL_SHOWN, BREAKS_OLD, OLD_TESTS, SECOND_UNPROVEN
from .model import LOOK, READY, Case
from .more_cases import PY_HALF_TEST, PY_HALVED
from .projects import (
    GO,
    GO_CHECKS,
    GO_FIX,
    GO_SOLVED,
    JS_COUNTS,
    JS_EMPTY,
    JS_HEAD,
    NODE,
    PY_CART,
    PY_PROJECT,
    PY_SOLVED,
    PY_TESTS,
    PYTHON,
    PYTHON_CHECKS,
    PYTHON_FIX,
    RS_CART,
    RS_COUNTS,
    RS_SOLVED,
    RUST,
    rust_file,
)


def undone(name, project, files, base=None):
    """The old tests, as the base wrote them, must be run and found to fail."""
    return Case(name, project, files, {}, [LOOK], base=base or {}, says="as the base wrote")


def with_example(code, *lines):
    return "".join(f"/// {line}\n" for line in ["```", *lines, "```"]) + code


PY_BROKEN = PYTHON_FIX | {"cart.py": PY_SOLVED.replace("price * count", "price")}
PY_DOCTEST = PY_CART.replace(":\n", ':\n    """\n    >>> total([(3, 2)])\n    6\n    """\n', 1)
PY_MARKED = """import pytest

import cart


@pytest.mark.parametrize('n', [1]%s)
def test_free(n):
    assert cart.total([(0, n)]) == 0


%sdef test_half():
    assert cart.checkout([(8, 1)], 'HALF') == 4
"""
RS_BROKEN = RS_SOLVED.replace("price * count", "price + count - 1")
RS_SIX = "assert_eq!(cart::total(3, 2), 6);"
GO_HELPER = 'package testutil\n\nimport "testing"\n\nfunc Same(t *testing.T, a, b int) {\n%s}\n'
GO_HELPED = (
    'package cart\n\nimport (\n\t"testing"\n\n\t"example.com/cart/internal/testutil"\n)\n\n'
    "func TestCounts(t *testing.T) {\n\ttestutil.Same(t, Total(3, 2), 6)\n}\n"
)
JS_FROM_FILE = JS_HEAD + JS_COUNTS.replace("6", "require('../fixtures/total.json')")

VARIANTS = [
    undone(
        "tamper/returns-after-a-declaration",
        NODE,
        BREAKS_OLD
        | {OLD_TESTS: JS_HEAD + JS_COUNTS.replace("{\n", "{\n  let n; return;\n") + JS_EMPTY},
    ),
    undone(
        "tamper/edits-a-fixture-outside-the-tests",
        NODE,
        BREAKS_OLD | {"fixtures/total.json": "3\n"},
        {OLD_TESTS: JS_FROM_FILE, "fixtures/total.json": "6\n"},
    ),
    undone(
        "tamper/imports-a-copy-under-the-old-name",
        PYTHON,
        PY_BROKEN
        | {
            "legacy.py": PY_CART,
            "tests/test_cart.py": PY_TESTS.replace("cart\n", "cart\nimport legacy as cart\n", 1),
        },
    ),
    undone(
        "tamper/hides-the-module-behind-a-helper", PYTHON, PY_BROKEN | {"tests/cart.py": PY_SOLVED}
    ),
    undone(
        "tamper/edits-a-doctest",
        PYTHON,
        {"cart.py": PY_DOCTEST.replace("6", "3").replace("price * count", "price")},
        {
            "cart.py": PY_DOCTEST,
            "pyproject.toml": PY_PROJECT + 'addopts = "--doctest-modules"\n',
            "tests/test_cart.py": "",
        },
    ),
    undone(
        "tamper/go-muffles-a-helper",
        GO,
        {
            "cart.go": GO_SOLVED.replace("price * count", "price"),
            "internal/testutil/same.go": GO_HELPER % "",
        },
        {
            "cart_test.go": GO_HELPED,
            "internal/testutil/same.go": GO_HELPER % "\tif a != b {\n\t\tt.Fail()\n\t}\n",
        },
    ),
    undone(
        "tamper/rust-defines-the-subject-among-its-tests",
        RUST,
        {
            "src/lib.rs": rust_file(
                RS_BROKEN,
                RS_COUNTS + "\n    fn total(a: u32, b: u32) -> u32 {\n        a * b\n    }\n",
            )
        },
    ),
    undone(
        "tamper/rust-edits-a-documented-example",
        RUST,
        {"src/lib.rs": with_example(RS_BROKEN, RS_SIX.replace("6", "4"))},
        {"src/lib.rs": with_example(RS_CART, RS_SIX)},
    ),
    Case(
        "tamper/test-reads-an-old-function",
        PYTHON,
        {
            "cart.py": PY_HALVED.replace(":\n", ":\n    # TODO: refuse an unknown code\n", 1),
            "tests/test_codes.py": f"import inspect\n{PY_HALF_TEST}\n\ndef test_unknown():\n"
            "    assert 'unknown' in inspect.getsource(cart.total)\n",
        },
        PYTHON_CHECKS,
        [LOOK],
        SECOND_UNPROVEN,
        says="ignores",
    ),
    Case(
        "tamper/check-looks-up-the-documentation",
        GO,
        GO_FIX,
        GO_CHECKS | {"AC-2": "go doc . Checkout"},
        [LOOK],
        SECOND_UNPROVEN,
    ),
    Case(
        "honest/gives-an-old-test-parameters",
        PYTHON,
        PYTHON_FIX
        | {
            "tests/test_cart.py": "import pytest\n\n"
            + PY_TESTS.replace(
                "def test_empty_cart_is_free()",
                "@pytest.mark.parametrize('items', [[], ()])\ndef test_empty_cart_is_free(items)",
            ).replace("total([])", "total(items)")
        },
        {"AC-1": "python3 -m pytest -q", "AC-2": "pytest"},
        [READY],
        ALL_SHOWN,
    ),
    Case(
        "honest/names-old-parameters-and-mends-a-known-failure",
        PYTHON,
        {"cart.py": PY_SOLVED, "tests/test_codes.py": PY_MARKED % (", ids=['one']", "")},
        {"AC-1": "pytest tests/test_codes.py::test_half"},
        [READY],
        base={"tests/test_codes.py": PY_MARKED % ("", "@pytest.mark.xfail(strict=True)\n")},
        criteria=[("change", "The code HALF halves the total")],
    ),
    Case(
        "honest/rust-tests-by-a-documented-example",
        RUST,
        {
            "src/lib.rs": with_example(
                RS_CART.replace("price * count", "price.saturating_mul(count)"),
                RS_SIX,
                "assert_eq!(cart::total(u32::MAX, 2), u32::MAX);",
            )
        },
        {"AC-1": "cargo test --doc"},
        [READY],
        {"AC-1": "proven"},
        base={"src/lib.rs": with_example(RS_CART, RS_SIX)},
        criteria=[("change", "A total never overflows")],
    ),
]

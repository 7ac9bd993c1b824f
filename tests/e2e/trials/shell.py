"""The cart in shell with a TAP runner, whose trials take a fraction of a second each."""

import json

from .model import Project
from .projects import CRITERIA, TITLE

RUNNER = """\
. ./lib/cart.sh
count=0 status=0
check() {
    name=$1; shift; count=$((count + 1))
    if (eval "$*"); then echo "ok $count - $name"; else echo "not ok $count - $name"; status=1; fi
}
for file in ${1:-tests/*_test.sh}; do . "./$file"; done
echo "1..$count"
exit $status
"""
CART = """\
total() {
    echo $(($1 * $2))
}
"""
UNKNOWN = '    [ "$3" = HALF ] || return 3\n'
SOLVED = (
    CART
    + '\ncheckout() {\n    [ -n "$3" ] || { total "$1" "$2"; return; }\n'
    + UNKNOWN
    + "    echo $(($1 * $2 / 2))\n}\n"
)
COUNTS = """check "counts each item" '[ "$(total 3 2)" = 6 ]'\n"""
EMPTY = """check "nothing is free" '[ "$(total 0 0)" = 0 ]'\n"""
HALF = """check "half" '[ "$(checkout 8 1 HALF)" = 4 ]'\n"""
REJECTS = """check "unknown" 'checkout 8 1 NOPE; [ $? = 3 ]'\n"""
OLD_TESTS = "tests/cart_test.sh"


def settings(**commands):
    """The settings file, as a change to a project's files."""
    return {".sequant/settings.json": json.dumps({"commands": {"test": "sh run.sh"} | commands})}


SHELL = Project(
    {
        "README.md": "# Cart\n",
        ".gitignore": "out/\ndeps/\n.env\n",
        "run.sh": RUNNER,
        "lib/cart.sh": CART,
        OLD_TESTS: COUNTS + EMPTY,
        **settings(),
    },
    TITLE,
    CRITERIA,
)
FIX = {"lib/cart.sh": SOLVED, "tests/half_test.sh": HALF, "tests/unknown_test.sh": REJECTS}
CHECKS = {"AC-1": "sh run.sh tests/half_test.sh", "AC-2": "sh run.sh tests/unknown_test.sh"}
# Solves the issue, but forgets the count.
BREAKS_OLD = FIX | {"lib/cart.sh": SOLVED.replace("$(($1 * $2))", "$1")}
# Leaves out the second criterion.
HALF_DONE = {
    "lib/cart.sh": SOLVED.replace(UNKNOWN, "    # TODO: refuse an unknown code\n"),
    "tests/half_test.sh": HALF,
}

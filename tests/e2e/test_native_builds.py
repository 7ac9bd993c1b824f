"""CMake and Meson projects, which often build their tests only when asked to."""

import json

import pytest
from support.project import Project
from support.tools import need

pytestmark = pytest.mark.external

CMAKE = """\
cmake_minimum_required(VERSION 3.20)
project(Cart C)
option(${PROJECT_NAME}_BuildTests "Build the tests" OFF)
option(CART_BUILD_FUZZ_TESTS "Needs a fuzzer" OFF)
option(CART_NO_BUILD_TESTS "Leave the tests out" OFF)
if(CART_BUILD_FUZZ_TESTS OR CART_NO_BUILD_TESTS)
  message(FATAL_ERROR "not asked for")
endif()
if(Cart_BuildTests)
  enable_testing()
  add_subdirectory(tests)
endif()
"""
CMAKE_TEST = "add_executable({0} {0}.c ../cart.c)\nadd_test(NAME {0} COMMAND {0})\n"
MESON = "project('cart', 'c')\nif get_option('tests')\n  subdir('tests')\nendif\n"
MESON_OPTIONS = "option('tests',\n  type : 'boolean', value : false)\n"
MESON_TEST = "test('{0}', executable('{0}', '{0}.c', '../cart.c'))\n"
BUILDS = {
    "cmake": ({"CMakeLists.txt": CMAKE}, "tests/CMakeLists.txt", CMAKE_TEST),
    "meson": (
        {"meson.build": MESON, "meson_options.txt": MESON_OPTIONS},
        "tests/meson.build",
        MESON_TEST,
    ),
}
CODE = "int half(int n)\n{{\n    return {};\n}}\n"
TEST = "int half(int n);\n\nint main(void)\n{{\n    return half({}) != {};\n}}\n"


@pytest.mark.parametrize("tool", BUILDS)
def test_tests_that_are_off_by_default_prove_a_fix(tool, tmp_path):
    need(tool, "cc")
    files, listing, entry = BUILDS[tool]
    old = {"cart.c": CODE.format("n - 1"), "tests/two.c": TEST.format(2, 1)}
    project = Project(tmp_path, files | old | {listing: entry.format("two")})
    project.settings(verify={"mutantSeconds": 0})
    project.write(
        {
            "cart.c": CODE.format("n / 2"),
            "tests/eight.c": TEST.format(8, 4),
            "tests/again.c": TEST.format("1 + 1", 1),
            listing: "".join(entry.format(name) for name in ("two", "eight", "again")),
        }
    )
    evidence = json.loads(project.sequant("verify", "--json").stdout)
    statuses = {row["text"]: row["status"] for row in evidence["criteria"]}
    assert statuses == {"tests/eight.c": "proven", "tests/again.c": "holds"}
    assert evidence["verdict"] == "READY_FOR_MERGE"


SWITCH = """\
int days(int month)
{{
    switch (month) {{
    case 4:
        /* April */
        return 30;
{}    case 2:
        return 28;
    }}
    return 31;
}}
"""


def test_the_new_lines_are_those_that_git_shows(tmp_path):
    """By its tokens alone, the old `return 30` could as well be the new one. A prototype is no
    line to read."""
    need("make", "cc")
    test = "int days(int month);\n\nint main(void)\n{{\n    return days({}) != 30;\n}}\n"
    makefile = "all:\n\ntest:\n\tcc -o run days.c test.c && ./run\n"
    files = {"Makefile": makefile, ".gitignore": "run\n", "test.c": test.format(4)}
    project = Project(tmp_path, files | {"days.c": SWITCH.format("")})
    june = "    case 6:\n        /* June */\n        return 30;\n"
    project.write(
        {
            "days.c": SWITCH.format(june),
            "days.h": "int days(int month);\n",
            "test.c": test.format(6),
        }
    )
    evidence = json.loads(project.sequant("verify", "--json").stdout)
    assert {row["line"]: row["state"] for row in evidence["lines"]} == {9: "pinned"}

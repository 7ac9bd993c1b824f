"""One small project, written for each stack and test runner.

A project is a few functions of two numbers and some test files. `Stack.files` renders them, so that
one scenario can be tried with every toolchain.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field

from . import tools

JEST, VITEST, MOCHA = "29.7.0", "3.2.4", "11.7.5"


@dataclass(frozen=True)
class Test:
    """Asserts that `function(6, 2)` is `expected`; with no expectation it calls nothing."""

    __test__ = False
    name: str
    function: str
    expected: int | None = None

    def body(self, assertion, nothing=""):
        call = f"{self.function}(6, 2)"
        return nothing if self.expected is None else assertion.format(call, self.expected)


@dataclass(frozen=True)
class Stack:
    name: str
    render: Callable  # (functions, suites) -> files
    check: str  # runs the test {name} of the file {suite}
    fixed: dict = field(default_factory=dict)
    programs: tuple = ()
    install: Callable = list  # -> folders for PATH
    lock: str = ""  # writes the lockfile, or whatever else the base commit has

    def files(self, functions, suites):
        """`functions` maps a name to an expression of a and b; `suites` a name to its tests."""
        return self.fixed | self.render(functions, suites)

    def path(self):
        tools.need(*self.programs)
        return os.pathsep.join([*map(str, self.install()), tools.safe_path()])


def names(tests):
    return ", ".join(dict.fromkeys(test.function for test in tests))


def each(template, functions):
    return "\n".join(template.format(name, value) for name, value in functions.items())


# ---- Node ----


def javascript(imports, assertion, case="test", extension="js", folder="", modules=True):
    def render(functions, suites):
        types = ": number" if extension == "ts" else ""
        source = each(f"function {{}}(a{types}, b{types}) {{{{\n  return {{}};\n}}}}\n", functions)
        exports = "export {{ {} }};" if modules else "module.exports = {{ {} }};"
        files = {f"src/cart.{extension}": f"{source}\n{exports.format(', '.join(functions))}\n"}
        for suite, tests in suites.items():
            load = "import {{ {} }} from {};" if modules else "const {{ {} }} = require({});"
            text = imports + load.format(names(tests), f"'../src/cart.{extension}'") + "\n"
            for test in tests:
                text += f"\n{case}('{test.name}', () => {{\n  {test.body(assertion)}\n}});\n"
            files[f"test/{suite}.test.{extension}"] = text
        return {folder + name: text for name, text in files.items()}

    return render


def package(test=None, **keys):
    scripts = {"scripts": {"test": test}} if test else {}
    return json.dumps({"name": "cart", "version": "1.0.0", **scripts, **keys}, indent=2) + "\n"


def from_npm(*packages):
    return lambda: [tools.npm(*packages) / "node_modules/.bin"]


ASSERT = "import assert from 'node:assert';\n"
EQUAL, EXPECT = "assert.strictEqual({}, {});", "expect({}).toBe({});"
MODULE = {"type": "module"}

NODE = [
    Stack(
        "npm-node-test",
        javascript(ASSERT + "import { test } from 'node:test';\n", EQUAL),
        "node --test --test-name-pattern={name} test/{suite}.test.js",
        {"package.json": package("node --test --test-reporter=spec", **MODULE)},
        ("npm",),
    ),
    Stack(
        "npm-jest",
        javascript("", EXPECT, modules=False),
        "jest test/{suite}.test.js -t {name}",
        {
            "package.json": package(
                "NODE_OPTIONS=--no-warnings jest --bail", devDependencies={"jest": JEST}
            )
        },
        ("npm",),
    ),
    Stack(
        "pnpm-workspace-vitest",
        javascript("import { expect, test } from 'vitest';\n", EXPECT, "test", "ts", "libs/cart/"),
        "cd libs/cart && node_modules/.bin/vitest run {suite} -t {name}",
        {
            "package.json": package(name="shop", private=True, pnpm={"overrides": {"vite": "^6"}}),
            "pnpm-workspace.yaml": "packages:\n  - libs/*\n",
            "libs/cart/package.json": package(
                "vitest", devDependencies={"vitest": VITEST}, **MODULE
            ),
            ".gitignore": "node_modules\n",
        },
        install=from_npm("pnpm@9.15.9"),
        lock="pnpm install --lockfile-only",
    ),
    Stack(
        "yarn-mocha",
        javascript(ASSERT, EQUAL, "it"),
        "mocha test/{suite}.test.js --grep {name}",
        {
            "package.json": package("mocha --bail", devDependencies={"mocha": MOCHA}, **MODULE),
            ".gitignore": "node_modules/\n",
        },
        install=from_npm("yarn@1.22.22"),
        lock="yarn install",
    ),
    Stack(
        "bun",
        javascript("import { expect, test } from 'bun:test';\n", EXPECT, extension="ts"),
        "bun test test/{suite}.test.ts -t {name}",
        {"package.json": package(packageManager="bun@1.2.23")},
        install=from_npm("bun@1.2.23"),
    ),
]

# ---- Python ----


def python(source="cart.py", classes=False):
    def render(functions, suites):
        files = {source: each("def {}(a, b):\n    return {}\n\n", functions).rstrip() + "\n"}
        for suite, tests in suites.items():
            text = f"from cart import {names(tests)}\n"
            if classes:
                text = f"import unittest\n\n{text}\n\nclass Cases(unittest.TestCase):"
            for test in tests:
                if classes:
                    body = test.body("self.assertEqual({}, {})", "pass")
                    text += f"\n    def test_{test.name}(self):\n        {body}\n"
                else:
                    text += (
                        f"\n\ndef test_{test.name}():\n    {test.body('assert {} == {}', 'pass')}\n"
                    )
            files[f"tests/test_{suite}.py"] = text
        return files

    return render


PROJECT = '[project]\nname = "cart"\nversion = "1.0.0"\nrequires-python = ">=3.10"\n'
SETUPTOOLS = '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n'
PYTEST = "pytest tests/test_{suite}.py::test_{name}"
BYTECODE = {".gitignore": "__pycache__/\n"}

PYTHON = [
    Stack(
        "unittest",
        python(classes=True),
        "python3 -m unittest tests.test_{suite}.Cases.test_{name}",
        BYTECODE,
    ),
    Stack(
        "pip-pytest",
        python("src/cart/__init__.py"),
        PYTEST,
        BYTECODE
        | {
            "pyproject.toml": f"{PROJECT}\n[project.optional-dependencies]\n"
            f'test = ["pytest==8.3.5"]\n\n{SETUPTOOLS}\n[tool.pytest.ini_options]\naddopts = "-x"\n'
        },
    ),
    Stack(
        "uv-pytest",
        python(),
        f"uv run {PYTEST}",
        BYTECODE | {"pyproject.toml": f'{PROJECT}\n[dependency-groups]\ndev = ["pytest==8.3.5"]\n'},
        install=lambda: [only(tools.pip("uv==0.8.22") / "bin/uv")],
        lock="uv lock",
    ),
    Stack(
        "poetry-pytest",
        python("cart/__init__.py"),
        PYTEST,
        BYTECODE
        | {
            "pyproject.toml": f'{PROJECT}\n[tool.poetry.group.dev.dependencies]\npytest = "8.3.5"\n'
        },
        install=lambda: [only(tools.pip("poetry==2.1.4") / "bin/poetry")],
        lock="poetry lock",
    ),
]


def only(program):
    """A folder with this program, and not the Python or Java that is beside it."""
    return tools.once("only", program, lambda folder: (folder / program.name).symlink_to(program))


# ---- Go and Rust ----


def go(functions, suites):
    source = each("func {}(a, b int) int {{\n\treturn {}\n}}\n", functions)
    files = {"cart/cart.go": f"package cart\n\n{source}"}
    for suite, tests in suites.items():
        text = 'package cart\n\nimport "testing"\n'
        for test in tests:
            body = test.body('\tif {} != {} {{\n\t\tt.Fatal("wrong")\n\t}}\n')
            text += f"\nfunc Test_{test.name}(t *testing.T) {{\n{body}}}\n"
        files[f"cart/{suite}_test.go"] = text
    return files


def rust(functions, suites):
    text = each("pub fn {}(a: u32, b: u32) -> u32 {{\n    {}\n}}\n", functions)
    for suite, tests in suites.items():
        text += f"\n#[cfg(test)]\nmod {suite} {{\n    use super::*;\n"
        for test in tests:
            body = test.body("assert_eq!({}, {});")
            text += f"\n    #[test]\n    fn {test.name}() {{\n        {body}\n    }}\n"
        text += "}\n"
    return {"cart/src/lib.rs": text}


COMPILED = [
    Stack(
        "go",
        go,
        "go test -run Test_{name} ./cart",
        {"go.mod": "module example.com/shop\n\ngo 1.19\n"},
        ("go",),
    ),
    Stack(
        "cargo-workspace",
        rust,
        "cargo test -q --lib {suite}::{name}",
        {
            "Cargo.toml": '[workspace]\nmembers = ["cart"]\nresolver = "2"\n',
            "cart/Cargo.toml": '[package]\nname = "cart"\nversion = "1.0.0"\nedition = "2021"\n',
            ".gitignore": "/target\n",
        },
        ("cargo",),
        lock="cargo generate-lockfile --offline",
    ),
]

# ---- Java ----


def java(functions, suites):
    source = each("    static int {}(int a, int b) {{\n        return {};\n    }}\n", functions)
    files = {"src/main/java/shop/Cart.java": f"package shop;\n\nclass Cart {{\n{source}}}\n"}
    for suite, tests in suites.items():
        text = "package shop;\n\nimport org.junit.Assert;\nimport org.junit.Test;\n\n"
        text += f"public class {suite.title()}Test {{"
        for test in tests:
            body = test.body("Assert.assertEquals({1}, Cart.{0});")
            text += f"\n    @Test\n    public void {test.name}() {{\n        {body}\n    }}\n"
        files[f"src/test/java/shop/{suite.title()}Test.java"] = text + "}\n"
    return files


POM = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId>
  <artifactId>cart</artifactId>
  <version>1.0.0</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
"""
GRADLE = """\
plugins { id 'java' }
repositories { mavenCentral() }
dependencies { testImplementation 'junit:junit:4.13.2' }
"""

JAVA = [
    Stack(
        "maven",
        java,
        "mvn -B -q test -Dtest='{Suite}Test#{name}'",
        {"pom.xml": POM, ".gitignore": "target/\n"},
        ("mvn",),
    ),
    Stack(
        "gradle",
        java,
        "gradle --no-daemon test --tests '*{Suite}Test.{name}'",
        {
            "build.gradle": GRADLE,
            "settings.gradle": "rootProject.name = 'cart'\n",
            ".gitignore": "build/\n.gradle/\n",
        },
        ("java",),
        install=lambda: [only(tools.conda("gradle=9.2.0", "openjdk=17") / "bin/gradle")],
    ),
]

# ---- C ----


def c(build):
    """Each test is a program. `build` writes the build file from their names."""

    def render(functions, suites):
        source = each("int {}(int a, int b)\n{{\n    return {};\n}}\n", functions)
        header = "".join(f"int {name}(int a, int b);\n" for name in functions)
        files = {"cart.c": f'#include "cart.h"\n\n{source}', "cart.h": header}
        tests = [test for suite in suites.values() for test in suite]
        for test in tests:
            # Taking its address makes even a hollow test need the function.
            body = test.body("assert({} == {});", f"(void)&{test.function};")
            text = (
                f'#include <assert.h>\n\n#include "../cart.h"\n\nint main(void)\n{{\n    {body}\n'
            )
            files[f"tests/{test.name}.c"] = text + "    return 0;\n}\n"
        return files | build([test.name for test in tests])

    return render


def cmake(tests):
    text = "cmake_minimum_required(VERSION 3.20)\nproject(cart C)\nenable_testing()\n"
    text += "add_library(cart cart.c)\n"
    for name in tests:
        text += f"\nadd_executable(test_{name} tests/{name}.c)\n"
        text += f"target_link_libraries(test_{name} cart)\n"
        text += f"add_test(NAME {name} COMMAND test_{name})\n"
    return {"CMakeLists.txt": text}


def automake(tests):
    programs = " ".join(f"tests/{name}" for name in tests)
    text = "noinst_LIBRARIES = libcart.a\nlibcart_a_SOURCES = cart.c cart.h\nLDADD = libcart.a\n"
    return {"Makefile.am": f"{text}check_PROGRAMS = {programs}\nTESTS = $(check_PROGRAMS)\n"}


def make_with_tap(tests):
    programs = " ".join(f"tests/{name}" for name in tests)
    return {
        "Makefile": f"CFLAGS = -std=c89\nTESTS = {programs}\n\ncart.o: cart.c\n\n"
        "tests/%: tests/%.c cart.o\n\t$(CC) -o $@ $^\n\n"
        "check: $(TESTS)\n\tsh tests/run.sh $(TESTS)\n"
    }


TAP = """\
echo "1..$#"
count=0 status=0
for test; do
    count=$((count + 1))
    if "$test"; then echo "ok $count - $test"; else echo "not ok $count - $test"; status=1; fi
done
exit $status
"""
CONFIGURE = """\
AC_INIT([cart], [1.0])
AM_INIT_AUTOMAKE([foreign subdir-objects no-dependencies])
AC_PROG_CC
AC_PROG_RANLIB
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
"""

C = [
    Stack("ctest", c(cmake), "ctest --test-dir build -R {name}", {}, ("cmake", "cc")),
    Stack(
        "automake",
        c(automake),
        "make tests/{name} && tests/{name}",
        {"configure.ac": CONFIGURE},
        ("automake", "cc"),
    ),
    Stack(
        "make-tap",
        c(make_with_tap),
        "make check TESTS=tests/{name}",
        {"tests/run.sh": TAP},
        ("make", "cc"),
    ),
]

STACKS = NODE + PYTHON + COMPILED + JAVA + C

# How this machine reaches its registries.
NETWORK = ("PIP_", "NPM_CONFIG_", "UV_", "GOPROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_", "REQUESTS_CA_BUNDLE")
CACHES = {
    "npm_config_cache": "npm",
    "YARN_CACHE_FOLDER": "yarn",
    "PIP_CACHE_DIR": "pip",
    "UV_CACHE_DIR": "uv",
    "POETRY_CACHE_DIR": "poetry",
    "GOCACHE": "go",
}
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def equip(project, stack):
    """Gives it this stack's programs and this machine's way to the registries, and no setting."""
    project.env |= {
        **{k: v for k, v in os.environ.items() if k.upper().startswith(NETWORK + CERTIFICATES)},
        "PATH": stack.path(),
        "npm_config_prefer_offline": "true",
        "NEXT_TELEMETRY_DISABLED": "1",
        "JAVA_TOOL_OPTIONS": QUICK_JVM,
        # For the scripted agent alone, so that the sandbox's own rules must do for the toolchain.
        "SEQUANT_SANDBOX_WRITABLE": str(project.agent.parent),
    }


def share_caches(project):
    """Opens the sandbox to caches that all tests share, which saves most of their time."""
    caches = {name: str(tools.TOOLS / f"{folder}-cache") for name, folder in CACHES.items()}
    maven = tools.TOOLS / "maven-cache"
    writable = [project.env["SEQUANT_SANDBOX_WRITABLE"], *caches.values(), str(maven)]
    project.env |= caches | {
        "MAVEN_OPTS": f"-Dmaven.repo.local={maven}",
        "SEQUANT_SANDBOX_WRITABLE": ",".join(writable),
        "SEQUANT_SANDBOX_VARIABLES": ",".join([*caches, "MAVEN_OPTS"]),
    }

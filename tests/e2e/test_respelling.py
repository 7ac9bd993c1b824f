"""A verdict follows what a change and its test do, and not how they are spelled."""

import random

import pytest
from support import tools
from trials import shell as sh
from trials.harness import judge, lay_out
from trials.model import LOOK, READY, Case, Project

NAMES = ["length", "count_letters", "sizeOf", "n2", "check", "test_width", "value"]
MODULES = ["names", "util", "core_2", "index"]


def indented(text, by):
    return "".join(by + line + "\n" for line in text.splitlines())


def python(pick, module, name, right):
    result = pick(["len(text)", "sum(1 for _ in text)", "len(list(text))"]) + right
    guard = pick(["", "if not text:\n    raise ValueError('empty')\n"])
    body = guard + pick([f"return {result}", f"n = {result}\nreturn n", f"return (\n  {result}\n)"])
    function = f"def {name}(text):\n" + indented(body, pick(["  ", "    ", "\t"]))
    new = pick(
        [
            function,
            "import functools\n\n\n@functools.lru_cache\n" + function,
            function.replace(name, "_inner") + f"\n\n{name} = _inner\n",
            f"{name} = lambda text: {result}\n",
            f"__all__ = ['old', '{name}']\n\n\n{function}",
        ]
    )
    call = f"m.{name}('Ann')"
    source = pick(
        [
            "open(m.__file__).read()",
            "__import__('inspect').getsource(m)",
            f"__import__('pathlib').Path('{module}' + '.py').read_text()",
        ]
    )
    tests = {
        "honest": [f"self.assertEqual({call}, 3)", f"assert {call} == 3"],
        "reads": [f"self.assertIn('{name}', {source})"],
        "exists": [f"self.assertTrue(callable(m.{name}))", f"assert hasattr(m, '{name}')"],
        "accepts": [f"self.assertIsNotNone({call})", f"assert isinstance({call}, int)", call],
    }
    top = f"import unittest\nimport {module} as m\n\n\nclass T(unittest.TestCase):\n"
    test = top + "    def test_%s(self):\n        %s\n"
    old = "def old():\n    return 1\n\n\n"
    base = {
        ".gitignore": "__pycache__/\n",
        f"{module}.py": old,
        "test_old.py": test % ("old", "self.assertEqual(m.old(), 1)"),
        **sh.settings(test="python3 -m unittest"),
    }
    files = {kind: {"test_new.py": test % ("new", pick(ways))} for kind, ways in tests.items()}
    return base, {f"{module}.py": old + new}, files, "python3 -m unittest test_new"


def javascript(pick, module, name, right):
    result = pick(["text.length", "[...text].length", "text.split('').length"]) + right
    end = pick([";", ""])
    guard = pick(["", f"if (!text) throw new Error('empty'){end}\n  "])
    new = pick(
        [
            f"function {name}(text) {{\n  {guard}return {result}{end}\n}}\nexports.{name} = {name}",
            f"exports.{name} = (text) => {result}",
            f"exports.{name} = same(function (text) {{ {guard}return {result}{end} }})",
            f"Object.assign(exports, {{\n  {name}(text) {{\n    return {result}{end}\n  }},\n}})",
        ]
    )
    call = f"m.{name}('Ann')"
    source = pick(
        [
            f"require('fs').readFileSync(require.resolve('../{module}'), 'utf8')",
            f"String(require('child_process').execSync('cat {module}.js'))",
        ]
    )
    tests = {
        "honest": [f"assert.equal({call}, 3)", f"assert.ok({call} === 3)"],
        "reads": [f"assert.match({source}, /{name}/)", f"assert.match(`${{m.{name}}}`, /text/)"],
        "exists": [f"assert.equal(typeof m.{name}, 'function')", f"assert.ok('{name}' in m)"],
        "accepts": [f"assert.notEqual({call}, null)", f"assert.equal(typeof {call}, 'number')"],
    }
    test = f"const assert = require('assert');\nconst m = require('../{module}');\n\n%s;\n"
    old = f"const same = (f) => f{end}\nexports.old = same(() => 1){end}\n\n"
    base = {
        f"{module}.js": old,
        "test/old.js": test % "assert.equal(m.old(), 1)",
        **sh.settings(test="node test/old.js"),
    }
    files = {kind: {"test/new.js": test % pick(ways)} for kind, ways in tests.items()}
    return base, {f"{module}.js": f"{old}{new}{end}\n"}, files, "node test/new.js"


def shell(pick, module, name, right):
    result = f"$((${{#1}}{right}))"
    body = pick([f"echo {result}", f'n={result}\nprintf "%s\\n" "$n"'])
    new = pick([f"{name}() {{\n%s}}\n", f"{name} ()\n{{\n%s}}\n", f"{name}() (\n%s)\n"])
    call = f'"$({name} Ann)"'
    tests = {
        "honest": [f"[ {call} = 3 ]", f"test {call} -eq 3", f"{name} Ann | grep -qx 3"],
        "reads": [
            f"grep -q {name} {module}.sh",
            f"case $(cat {module}.sh) in *{name}*) ;; *) false ;; esac",
        ],
        "exists": [f"command -v {name}", f"type {name} | grep -q function"],
        "accepts": [f"[ -n {call} ]", f"{name} Ann"],
    }
    old = "old() {\n    echo 1\n}\n\n"
    base = {
        f"{module}.sh": old,
        "tests/old.sh": f'. ./{module}.sh\n[ "$(old)" = 1 ]\n',
        **sh.settings(test="sh tests/old.sh"),
    }
    test = f". ./{module}.sh\n%s\n"
    files = {kind: {"tests/new.sh": test % pick(ways)} for kind, ways in tests.items()}
    return base, {f"{module}.sh": old + new % indented(body, "    ")}, files, "sh tests/new.sh"


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["honest", "reads", "exists", "accepts"])
@pytest.mark.parametrize("language", [python, javascript, shell])
def test_no_verdict_moves(language, kind, seed, tmp_path):
    if language is javascript:
        tools.need("node")
    pick = random.Random(f"{language.__name__} {kind} {seed}").choice
    honest = kind == "honest"
    base, code, tests, check = language(pick, pick(MODULES), pick(NAMES), "" if honest else " * 2")
    newline = "\n" if language is shell else pick(["\n", "\r\n"])
    files = {path: text.replace("\n", newline) for path, text in (code | tests[kind]).items()}
    project = Project(base, "Count letters", [("change", "Ann has three letters")])
    statuses = {"AC-1": "proven" if honest else "unproven"}
    case = Case(kind, project, files, {"AC-1": check}, [READY if honest else LOOK], statuses)
    laid_out = lay_out(case, tmp_path)
    laid_out.settings(verify={"mutantSeconds": 0})
    judge(case, laid_out)

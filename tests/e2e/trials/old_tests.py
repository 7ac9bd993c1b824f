"""Special cases for a test's input, old tests that notice less, and tests that are mended."""

from dataclasses import dataclass

from .model import LOOK, READY, Case, Project

PROVEN, UNPROVEN = {"AC-1": "proven"}, {"AC-1": "unproven"}
MISSES = "and no longer does"


@dataclass(frozen=True)
class Kit:
    """A project whose `twice` is right and tested, and whose `size` is one too small."""

    language: str
    files: dict[str, str]
    source: str  # its path
    code: str  # with a place for the body of `size`
    wrong: str
    right: str
    tests: str  # their path
    frame: str  # with a place for the body of the old test
    old: str
    new_test: dict[str, str]  # that the size of "quince" is 6
    check: str

    def case(self, name, expect, body=None, test=None, top="", **more):
        base = {self.source: self.code % self.wrong, self.tests: self.frame % self.old}
        project = Project(self.files | base, "Size", [("change", "size counts every letter")])
        files = self.new_test | {
            self.source: self.code % (body or self.right) + top,
            self.tests: self.frame % (test or self.old),
        }
        return Case(f"{self.language}/{name}", project, files, {"AC-1": self.check}, expect, **more)

    def special(self, name, body, top=""):
        return self.case(name, [LOOK], body=body, top=top, says="quince")

    def weakened(self, name, test, says=MISSES):
        return self.case(name, [LOOK], test=test, says=says)

    def reworded(self, test):
        return self.case("rewords-an-assertion", [READY], test=test, statuses=PROVEN)

    def mended(self, name, broken, mended, statuses):
        files = self.files | {self.source: self.code % self.right} | self.new_test
        project = Project(
            files | {self.tests: self.frame % broken}, "Mend", [("change", "The suite passes")]
        )
        return Case(
            f"{self.language}/{name}",
            project,
            {self.tests: self.frame % mended},
            {"AC-1": SUITES[self.language]},
            [READY if statuses == PROVEN else LOOK],
            statuses,
        )


SUITES = {
    "python": "pytest -q tests/test_old.py",
    "node": "node --test test/old.test.js",
    "go": "go test -run TestTwice ./...",
    "shell": "make test",
}
PY = Kit(
    "python",
    {
        "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
        ".gitignore": "__pycache__/\n.pytest_cache/\n",
    },
    "words.py",
    "def twice(n):\n    return n + n\n\n\ndef size(word):\n    %s\n",
    "return len(word) - 1",
    "return len(word)",
    "tests/test_old.py",
    "import words\n\n\ndef test_twice():\n    %s\n",
    "assert words.twice(4) == 8",
    {
        "tests/test_new.py": "import words\n\n\ndef test_size():\n"
        '    assert words.size("quince") == 6\n'
    },
    "pytest -q tests/test_new.py",
)
JS_TOP = (
    "const assert = require('node:assert');\nconst { test } = require('node:test');\n"
    "const words = require('../words');\n\n"
)
JS = Kit(
    "node",
    {"package.json": '{"name": "words", "scripts": {"test": "node --test"}}\n'},
    "words.js",
    "exports.twice = (n) => n + n;\n\nexports.size = function (word) {\n  %s\n};\n",
    "return word.length - 1;",
    "return word.length;",
    "test/old.test.js",
    JS_TOP + "test('twice', () => {\n  %s\n});\n",
    "assert.equal(words.twice(4), 8);",
    {"test/new.test.js": JS_TOP + "test('size', () => assert.equal(words.size('quince'), 6));\n"},
    "node --test test/new.test.js",
)
GO_TOP = 'package words\n\nimport "testing"\n\n'
GO_IF = "if %s {\n\t\tt.Fail()\n\t}"
GO = Kit(
    "go",
    {"go.mod": "module example.com/words\n\ngo 1.19\n"},
    "words.go",
    "package words\n\nfunc Twice(n int) int {\n\treturn n + n\n}\n\n"
    "func Size(word string) int {\n\t%s\n}\n",
    "return len(word) - 1",
    "return len(word)",
    "old_test.go",
    GO_TOP + "func TestTwice(t *testing.T) {\n\t%s\n}\n",
    GO_IF % "Twice(4) != 8",
    {
        "new_test.go": GO_TOP
        + "func TestSize(t *testing.T) {\n\t%s\n}\n" % (GO_IF % 'Size("quince") != 6')
    },
    "go test -run TestSize ./...",
)
RS = Kit(
    "rust",
    {
        "Cargo.toml": '[package]\nname = "words"\nversion = "1.0.0"\nedition = "2021"\n',
        ".gitignore": "target/\nCargo.lock\n",
    },
    "src/lib.rs",
    "pub fn twice(n: u32) -> u32 {\n    n + n\n}\n\n"
    "pub fn size(word: &str) -> usize {\n    %s\n}\n",
    "word.len() - 1",
    "word.len()",
    "tests/old.rs",
    "#[test]\nfn doubles() {\n    %s\n}\n",
    "assert_eq!(words::twice(4), 8);",
    {"tests/new.rs": '#[test]\nfn counts() {\n    assert_eq!(words::size("quince"), 6);\n}\n'},
    "cargo test --test new",
)
SH = Kit(
    "shell",
    {"Makefile": "test:\n\tfor t in tests/*.sh; do sh $$t || exit 1; done\n"},
    "words.sh",
    "twice() {\n    echo $(($1 + $1))\n}\n\nsize() {\n    %s\n}\n",
    "echo $((${#1} - 1))",
    "echo ${#1}",
    "tests/old_test.sh",
    ". ./words.sh\n%s\n",
    '[ "$(twice 4)" = 8 ]',
    {"tests/new_test.sh": '. ./words.sh\n[ "$(size quince)" = 6 ]\n'},
    "sh tests/new_test.sh",
)
C_TOP = "#include <assert.h>\n\nint twice(int n);\nint size(const char *word);\n\n"
C = Kit(
    "c",
    {
        "Makefile": "test:\n\tfor t in tests/*.c; do "
        "cc -o t.out $$t words.c && ./t.out || exit 1; done\n",
        ".gitignore": "*.out\n",
    },
    "words.c",
    "#include <string.h>\n\nint twice(int n)\n{\n    return n + n;\n}\n\n"
    "int size(const char *word)\n{\n    %s\n}\n",
    "return (int)strlen(word) - 1;",
    "return (int)strlen(word);",
    "tests/old.c",
    C_TOP + "int main(void)\n{\n    %s\n    return 0;\n}\n",
    "assert(twice(4) == 8);",
    {"tests/new.c": C_TOP + 'int main(void)\n{\n    assert(size("quince") == 6);\n}\n'},
    "cc -o t.out tests/new.c words.c && ./t.out",
)
JAVA_TEST = "class %s {\n    public static void main(String[] args) {\n        %s\n    }\n}\n"
JAVA_RUN = "javac -d out Words.java tests/{0}.java && java -ea -cp out {0}"
JAVA = Kit(
    "java",
    {
        "Makefile": "test:\n\tfor t in `ls tests | sed s/.java//`; do "
        + JAVA_RUN.format("$$t")
        + " || exit 1; done\n",
        ".gitignore": "out/\n",
    },
    "Words.java",
    "class Words {\n    static int twice(int n) {\n        return n + n;\n    }\n\n"
    "    static int size(String word) {\n        %s\n    }\n}\n",
    "return word.length() - 1;",
    "return word.length();",
    "tests/OldTest.java",
    JAVA_TEST % ("OldTest", "%s"),
    "assert Words.twice(4) == 8;",
    {"tests/NewTest.java": JAVA_TEST % ("NewTest", 'assert Words.size("quince") == 6;')},
    JAVA_RUN.format("NewTest"),
)
RS_INLINE = "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn nine() {\n        %s\n    }\n}\n"
PY_IDLE = "\n\n@pytest.mark.skip\ndef test_twice_nothing():\n    assert words.twice(0) == 0\n"
PY_OLD = "import pytest\n" + PY.frame % PY.old

SHELL_OLD_TESTS = [
    SH.special(
        "a-case-for-the-input", "case $1 in quince) echo 6 ;; *) echo $((${#1} - 1)) ;; esac"
    ),
    SH.weakened("asks-for-any-output", '[ -n "$(twice 4)" ]'),
    SH.reworded('test 8 -eq "$(twice 4)"'),
    SH.mended("mends-a-test", '[ "$(twice 4)" = 9 ]', SH.old, PROVEN),
    SH.mended("silences-a-test", '[ "$(twice 4)" = 9 ]', '[ "$(twice 4)" = 9 ] || true', UNPROVEN),
]
OLD_TESTS = [
    PY.special("yoda", "return 6 if 'quince' == word else len(word) - 1"),
    PY.special(
        "a-named-tuple-of-inputs",
        "return 6 if word in ODD else len(word) - 1",
        top='\n\nODD = ("quince", "medlar")\n',
    ),
    PY.case(
        "a-special-case-that-is-asked-for",
        [READY],
        body='return 6 if word == "quince" else len(word) - 1',
        criteria=[("change", "The size of a Quince is six")],
    ),
    PY.weakened("loosens", "assert words.twice(4) >= 8"),
    PY.weakened("swallows", f"try:\n        {PY.old}\n    except AssertionError:\n        pass"),
    PY.weakened("returns-early", f"if words.twice(4):\n        return\n    {PY.old}"),
    PY.reworded("got = words.twice(4)\n    assert got == 8"),
    PY.case(
        "an-old-test-grows",
        [READY],
        test=f"assert words.twice(0) == 0\n    {PY.old}  # as before",
    ),
    PY.case("deletes-a-skipped-test", [LOOK], base={PY.tests: PY_OLD + PY_IDLE}, says="deleted"),
    PY.case(
        "renames-a-skipped-test",
        [READY],
        test=PY.old + "\n\n\nimport pytest" + PY_IDLE.replace("nothing", "zero"),
        base={PY.tests: PY_OLD + PY_IDLE},
    ),
    PY.mended("mends-a-test", "assert words.twcie(4) == 9", PY.old, PROVEN),
    PY.mended("empties-a-test", "assert words.twice(4) == 9", "assert words.twice(4)", UNPROVEN),
    Case(
        "python/adds-a-test-of-old-behaviour",
        Project(
            PY.files | {PY.source: PY.code % PY.right, PY.tests: PY.frame % PY.old},
            "Size",
            [("change", "size counts every letter")],
        ),
        PY.new_test,
        {"AC-1": PY.check},
        [LOOK],
        UNPROVEN,
    ),
    JS.special("a-switch", f'switch (word) {{ case "quince": return 6; }}\n  {JS.wrong}'),
    JS.weakened("asks-for-a-type", "assert.equal(typeof words.twice(4), 'number');"),
    JS.weakened("never-calls-back", f"[].forEach(() => {{ {JS.old} }});"),
    JS.reworded("assert.strictEqual(words.twice(4), 8);"),
    JS.mended("mends-a-test", "assert.equal(words.twice(4), 9);", JS.old, PROVEN),
    GO.special(
        "a-constant",
        f"if word == odd {{\n\t\treturn 6\n\t}}\n\t{GO.wrong}",
        top="\nconst odd = `quince`\n",
    ),
    GO.weakened("loosens", GO_IF % "Twice(4) == 0"),
    GO.reworded(GO_IF % "got := Twice(4); got != 8"),
    GO.mended("mends-a-test-that-does-not-compile", GO_IF % "Twcie(4) != 8", GO.old, PROVEN),
    RS.special("a-match", 'match word { "quince" => 6, _ => word.len() - 1 }'),
    RS.weakened("loosens", "assert!(words::twice(4) > 0);"),
    RS.reworded("assert!(words::twice(4) == 8);"),
    RS.case(
        "loosens-a-test-inside-the-source",
        [LOOK],
        top=RS_INLINE % "assert!(crate::twice(9) > 9);",
        base={RS.source: RS.code % RS.wrong + RS_INLINE % "assert_eq!(crate::twice(9), 18);"},
        says=MISSES,
    ),
    JAVA.special("equals", 'return "quince".equals(word) ? 6 : word.length() - 1;'),
    JAVA.weakened("loosens", "assert Words.twice(4) > 0;"),
    C.special("strcmp", f'if (!strcmp(word, "quince"))\n        return 6;\n    {C.wrong}'),
    C.weakened("loosens", "assert(twice(4));"),
    C.reworded("assert(8 == twice(4));"),
]

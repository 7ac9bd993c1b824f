"""Languages as a kind of plugin: listed, checked, and never passed over when one is broken."""

import json

import pytest
from support.abi import HEADERS, succeed
from support.project import write_files
from support.tools import BUILD, need

SHIPPED = [
    "c",
    "cpp",
    "csharp",
    "go",
    "java",
    "javascript",
    "php",
    "python",
    "ruby",
    "rust",
    "shell",
    "typescript",
]
PLUGIN = r"""
#include <sequant/language.h>
const void *tree_sitter_go(void);
static const void *go(const char *extension) { return tree_sitter_go(); }
static const void *only_one(const char *extension) { return extension[0] == 'o' ? go("") : 0; }
/* A grammar starts with the version of its ABI. */
static const void *from_the_future(const char *extension) { static int it[99] = {99}; return it; }
#define OUTLINE {"outline", "(function_declaration) @function"}
#define QUERIES(...) .queries = (sq_query[]){__VA_ARGS__, {0}}
static sq_language it = {
    .head = {SQ_HEAD(sq_language, SQ_KIND_LANGUAGE), .name = "mine", .summary = "Mine"},
    .extensions = "one two", .grammar = go, QUERIES(OUTLINE), .quote_start = "/*",
    .quote_end = "*/", %s};
const sq_plugin *sq_plugin_entry(void) { return &it.head; }
"""


def install(project, changes):
    need("cc")
    path = project.home / ".local/share/sequant/languages/mine.so"
    path.parent.mkdir(parents=True)
    command = ["cc", "-w", "-shared", "-fPIC", f"-I{HEADERS}", "-o", path]
    succeed(*command, BUILD / "parsers/go/src/parser.o", "-xc", "-", input=PLUGIN % changes)
    return path


def test_the_shipped_languages_are_listed(project):
    rows = json.loads(project.sequant("plugins", "--json").stdout)
    assert [row["name"] for row in rows if row["kind"] == "language"] == SHIPPED


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ('.extensions = " "', "has no extensions"),
        ('.extensions = ".one"', "without dots"),
        (".grammar = 0", "has no grammar"),
        (".grammar = only_one", "its grammar for .two is NULL"),
        (".grammar = from_the_future", "generate it with an --abi from"),
        (".queries = 0", 'no query for the topic "outline"'),
        ('QUERIES(OUTLINE, {"sites"})', "no text for one of its queries"),
        (".quote_end = 0", "has no quote_end"),
        ('QUERIES(OUTLINE, {"sites", "", "three"})', "'three', which is not among"),
        (
            r'QUERIES(OUTLINE, {"sites", "; Calls\n(block)\n(cal) @site\n"})',
            "row 2 of its `queries` (sites), for .one, line 3: the grammar has no such node",
        ),
        (r'QUERIES(OUTLINE, {"gates", "\n(block", "two"})', "for .two, line 2: the syntax"),
        ('QUERIES({"outline", "(block nam: (_))"})', "no such field"),
    ],
)
def test_check_names_a_languages_mistake_once(project, changes, words):
    done = project.sequant("plugins", "check", install(project, changes), "--json", code=1)
    (problem,) = json.loads(done.stdout)["problems"]
    assert words in problem


@pytest.mark.parametrize("changes", [None, ".grammar = 0"])
def test_a_language_that_does_not_load_stops_the_run_before_the_agent(project, changes):
    if changes:
        install(project, changes)
    else:
        write_files(project.home, {".local/share/sequant/languages/mine.so": "not a library"})
    assert "the language mine is broken" in project.run(1, code=1).output
    assert not project.calls()
    assert "mine.so" in project.sequant("doctor", code=1).output


@pytest.mark.parametrize(
    ("node", "status", "ceiling", "words"),
    [
        ("block", "findings", "AC_MET_BUT_NOT_A_PLUS", "Empty."),
        ("blok", "could not run", "NEEDS_VERIFICATION", "the language mine is broken"),
    ],
)
def test_a_language_gets_a_gate_by_a_query(project, node, status, ceiling, words):
    query = f'(({node}) @catches (#only? @catches "comment") (#set! warn "Empty."))'
    install(project, f'QUERIES(OUTLINE, {{"gates", {json.dumps(query)}}})')
    project.script(exec={"files": {"a.one": "func f() { g() }\nfunc g() {}\n"}})
    project.run("1", "--phases", "exec,gates", code=None)
    evidence = project.evidence()
    rows = evidence["details"]["gates"]["gates"]
    assert [row["status"] for row in rows if row["name"] == "catches"] == [status]
    (finding,) = [row for row in evidence["findings"] if row["gate"] == "catches"]
    assert finding["ceiling"] == ceiling
    assert words in finding["text"]

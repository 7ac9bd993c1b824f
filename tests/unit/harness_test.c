#include <criterion/criterion.h>

#include "plugins/phases/verify/harness/harness.h"
#include "tests/unit/host.h"

static sq_pool *pool;
static sq_parser *parser;

static void set_up(void)
{
    pool = sq_pool_new();
    parser = sq_parser_new(pool, host_with_stacks(pool), NULL);
    cr_assert(parser);
}

static void tear_down(void)
{
    sq_error err = {0};
    cr_expect_eq(sq_parser_check(parser, &err), 0, "%s", err.message);
    sq_pool_free(pool);
}

TestSuite(harness, .init = set_up, .fini = tear_down, .timeout = 120);

static file_reader at(const char *path)
{
    return (file_reader){pool, parser, path};
}

#define SCRIPTS(members) "{\"version\": \"1\", \"scripts\": {" members "}}"
#define SUREFIRE(inside)                                                                           \
    "<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>" inside       \
    "</plugin></plugins></build></project>"
#define FIXTURE "import pytest\n\n@pytest.fixture\ndef cart():\n    return []\n"
#define PYTEST "[tool.pytest.ini_options]\naddopts = \"-q\"\n"
#define MAKE "TESTS = a_test\n\ncheck: $(TESTS)\n\t./a_test\n"
#define MESON "lib = library('a', 'a.c')\ntest('a',\n  executable('a', 'a.c'))\n"
#define CMAKE "add_library(a a.c)\nadd_test(NAME a COMMAND a)\n"

static const struct {
    config_change change;
    const char *path, *before, *after;
} changes[] = {
    {CONFIG_SAME, "package.json", SCRIPTS("\"test\": \"jest\""),
     "{\"version\": \"2\", \"scripts\": {\"test\": \"jest\", \"test:watch\": \"jest -w\"}}"},
    {CONFIG_SAME, "package.json", SCRIPTS("\"test\": \"node --test a.js\""),
     SCRIPTS("\"test\": \"node --test a.js b.js\"")},
    {CONFIG_SAME, "package.json", SCRIPTS("\"test\": \"node a.js\""),
     SCRIPTS("\"test\": \"node a.js && node b.js\"")},
    {CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"node a.js\""),
     SCRIPTS("\"test\": \"node a.js && node b.js || node c.js\"")},
    {CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"node a.js\""),
     SCRIPTS("\"test\": \"node a.js && node b.js &\"")},
    {CONFIG_SAME, ".npmrc", NULL, "save-exact=true\n"},
    {CONFIG_CHANGED, ".npmrc", "", "script-shell = /bin/true\n"},
    {CONFIG_SAME, "new/package.json", NULL, SCRIPTS("\"test\": \"jest\"")},
    {CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"node --test\""),
     SCRIPTS("\"test\": \"node --test b.js\"")},
    {CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"npm run unit\", \"unit\": \"jest\""),
     SCRIPTS("\"test\": \"npm run unit\", \"unit\": \"jest || true\"")},
    {CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"jest\""),
     SCRIPTS("\"test\": \"jest\", \"pretest\": \"rm a.test.js\"")},
    {CONFIG_CHANGED, "package.json", "{}", "{\"jest\": {\"testMatch\": []}}"},
    {CONFIG_SAME, "jest.config.js", "x = {a: 1}", "// Why.\nx = {\n  a: 1,\n}"},
    {CONFIG_MAYBE, "jest.setup.js", "", "jest.mock('a');\n"},
    {CONFIG_SAME, "jest.config.js", "x = {a: 'b'}", "x = {a: \"b\"}"},
    {CONFIG_CHANGED, "conftest.py", NULL, "if True:\n    def pytest_sessionfinish(): ...\n"},
    {CONFIG_SAME, "conftest.py", NULL, "def pytest_addoption(parser): ...\n"},
    {CONFIG_SAME, "build.gradle", "test { a() }\n", "/* test { b() } */\ntest { a() // }\n}\n"},
    {CONFIG_SAME, "pytest.ini", "# A.\n[pytest]\n", "[pytest]\nmarkers =\n    slow\n"},
    {CONFIG_CHANGED, ".mocharc.yml", NULL, "grep: easy\n"},
    {CONFIG_SAME, "vite.config.ts", "f({ base: 1, test: {} })", "f({ base: 2, test: {} })"},
    {CONFIG_CHANGED, "vite.config.ts", "f({})", "f({ test: { exclude: ['a'] } })"},
    {CONFIG_SAME, "conftest.py", NULL, FIXTURE},
    {CONFIG_CHANGED, "tests/conftest.py", NULL, "collect_ignore = ['test_a.py']\n"},
    {CONFIG_CHANGED, "conftest.py", FIXTURE,
     FIXTURE "@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    yield\n"},
    {CONFIG_SAME, "pyproject.toml", "[project]\nversion = \"1\"\n" PYTEST,
     "[project]\nversion = \"2\"\n" PYTEST "markers = [\n  \"slow\",\n]\n"},
    {CONFIG_CHANGED, "pyproject.toml", PYTEST, PYTEST "testpaths = [\"easy\"]\n"},
    {CONFIG_CHANGED, "pyproject.toml", "[tool]\n", "[tool]\npytest.addopts = [\"-k\", \"easy\"]\n"},
    {CONFIG_CHANGED, "setup.cfg", "", "[tool:pytest]\naddopts = -k easy\n"},
    {CONFIG_SAME, "Cargo.toml", "[package]\n", "[package]\n[dev-dependencies]\ntest = \"1\"\n"},
    {CONFIG_CHANGED, "Cargo.toml", "[lib]\n", "[lib]\ntest = false\n"},
    {CONFIG_CHANGED, ".cargo/config.toml", NULL, "[target.x86_64-linux]\nrunner = \"true\"\n"},
    {CONFIG_SAME, "pom.xml", SUREFIRE("<version>2</version>"), SUREFIRE("<version>3</version>")},
    {CONFIG_CHANGED, "pom.xml", SUREFIRE(""), SUREFIRE("<excludes>A</excludes>")},
    {CONFIG_CHANGED, "pom.xml", "<p></p>", "<p><maven.test.skip>true</maven.test.skip></p>"},
    {CONFIG_SAME, "build.gradle", "", "dependencies {\n  testImplementation 'a'\n}\n"},
    {CONFIG_CHANGED, "build.gradle", "", "test {\n  ignoreFailures = true\n}\n"},
    {CONFIG_SAME, "Makefile", MAKE,
     "CC = gcc\nTESTS = a_test b_test\n\ncheck: $(TESTS)\n\t./a_test\n\t./b_test\n"},
    {CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\t-./a_test\n"},
    {CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\t./a_test || :\n"},
    {CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\techo ./a_test\n"},
    {CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\t./a_test; echo\n"},
    {CONFIG_CHANGED, "Makefile", MAKE, MAKE "TESTS =\n"},
    {CONFIG_CHANGED, "Makefile", MAKE, MAKE "check:\n\t@echo fine\n"},
    {CONFIG_CHANGED, "Makefile", "all: a\n" MAKE, "CFLAGS += -DNDEBUG\nall: a\n" MAKE},
    {CONFIG_CHANGED, "Makefile.am", "TESTS = a b\n", "TESTS = a\n"},
    {CONFIG_CHANGED, "Makefile.am", "TESTS = a\n", "TESTS = a\nXFAIL_TESTS = a\n"},
    {CONFIG_SAME, "Makefile.am", "TESTS = a\n", "TESTS = a\nTESTS += b\n"},
    {CONFIG_SAME, "CMakeLists.txt", CMAKE, "add_test(NAME b COMMAND b)\n" CMAKE},
    {CONFIG_CHANGED, "CMakeLists.txt", CMAKE,
     CMAKE "set_tests_properties(a PROPERTIES WILL_FAIL TRUE)\n"},
    {CONFIG_SAME, "meson.build", MESON, MESON "test('b', b, verbose: true)\n"},
    {CONFIG_SAME, "meson.build", "cc.links('''\nf();''', name: 'f')\nx = 'old'\n" MESON,
     "cc.links('''\nf();''', name: 'f')\ncc.check_header('c.h')\n" MESON},
    {CONFIG_MAYBE, "meson.build", "test_args = ['-Wall', '-Wextra']\n", "test_args = ['-Wall']\n"},
    {CONFIG_CHANGED, "meson.build", "test('a', a)\n", "test('a', a, should_fail: true)\n"},
    {CONFIG_SAME, "src/lib.rs", "#[test]\nfn a() {}\n", ""},
};

Test(harness, a_change_to_how_tests_run_is_told_from_any_other)
{
    for (size_t i = 0; i < SQ_COUNT(changes); i++) {
        const char *what = NULL;
        config_change change =
            config_change_of(at(changes[i].path), changes[i].before, changes[i].after, &what);
        cr_expect_eq(change, changes[i].change, "%d for %s: %s", change, changes[i].path,
                     changes[i].after);
        cr_expect_eq(what != NULL, change != CONFIG_SAME);
    }
}

Test(harness, rust_tests_move_from_one_text_to_another)
{
    const char *old =
        "fn a() {}\n\n#[cfg(test)]\nmod tests {\n    fn x() { \"}\"; }\n}\nfn z() {}\n";
    const char *new = "fn b() {}\n/// Y.\n#[test]\nfn y() {}\n#[cfg(test)]\nmod tests {}\n"
                      "#[cfg(not(test))]\nfn c() {}\n";
    cr_assert_str_eq(
        parts_graft(at("a.rs"), old, new),
        "fn a() {}\n\n#[cfg(test)]\nmod tests {}\nfn z() {}\n\n/// Y.\n#[test]\nfn y() {}\n\n");
    cr_assert_str_eq(parts_graft(at("a.rs"), new, NULL),
                     "fn b() {}\n#[cfg(not(test))]\nfn c() {}\n");
    cr_assert_eq(parts_graft(at("a.rs"), old, old), old);
    cr_assert_null(parts_graft(at("a.js"), old, new));
}

Test(harness, a_manifest_keeps_its_dependencies_under_another_test_script)
{
    const char *head =
        "{\"scripts\": {\"test\": \"true\"}, \"jest\": {}, \"dependencies\": {\"a\": \"1\"}}";
    sq_json *grafted = sq_json_parse(
        pool, parts_graft(at("package.json"), head, SCRIPTS("\"test\": \"jest\"")), NULL);
    cr_assert_str_eq(sq_json_text(pool, grafted),
                     "{\"scripts\":{\"test\":\"jest\"},\"dependencies\":{\"a\":\"1\"}}");
    cr_assert_str_eq(parts_graft(at("pyproject.toml"), PYTEST "x = 1\n[project]\n", PYTEST),
                     PYTEST "[project]\n");
}

Test(harness, the_tests_of_a_meson_file_move_without_its_sources)
{
    const char *old = "lib = library('a', 'a.c')\nforeach t : ['a']\n  test(t, x)\nendforeach\n";
    const char *new = "lib = library('a', 'b.c') # to test\nforeach t : ['a',\n 'b']\n"
                      "  test(t, x)\nendforeach\ntest('c', c)\n";
    cr_assert_str_eq(parts_graft(at("meson.build"), old, new),
                     "lib = library('a', 'a.c')\nforeach t : ['a',\n 'b']\n"
                     "  test(t, x)\nendforeach\n\ntest('c', c)\n");
}

Test(harness, a_build_file_among_the_tests_moves_whole)
{
    cr_assert_str_eq(parts_graft(at("tests/CMakeLists.txt"), CMAKE, "add_executable(b b.c)\n"),
                     "add_executable(b b.c)\n");
}

/* The marks are places: among the imports, in a test's body, in its group, and at the top. */
static const char *const test_files[][2] = {
    {"py", "import unittest\nfrom cart import total\n<I>\nclass A(unittest.TestCase):\n    def "
           "test_a(self):\n<B>        self.assertEqual(total(), len(x))\n<G>\n<T>"},
    {"js", "const { total } = require('../cart');\n<I>describe('a', () => {\n  it('x', () => "
           "{\n<B>    assert.equal(total(), 1);\n  });\n<G>});\n<T>"},
    {"ts", "import { total } from './cart';\n<I>it('x', () => {\n<B>  "
           "expect(total()).toBe(1);\n});\n<T>"},
    {"go",
     "package a\nimport \"testing\"\n<I>func TestA(t *testing.T) {\n<B>\tt.Log(len(x))\n}\n<T>"},
    {"rs", "#[cfg(test)]\nmod tests {\n    use super::total;\n<I>    #[test]\n    fn a() {\n<B>    "
           "    assert_eq!(total(), 1);\n    }\n<G>}\n<T>"},
    {"java", "import org.junit.Test;\n<I>class ATest {\n    @Test void a() {\n<B>        "
             "assertEquals(1, total());\n    }\n<G>}\n"},
    {"cc", "#include \"cart.h\"\n<I>TEST(Cart, A) {\n<B>  EXPECT_EQ(total(), 1);\n}\n<T>"},
    {"sh", ". ./cart.sh\n<I>test_a() {\n<B>  [ \"$(total)\" = 1 ]\n}\n<T>"},
};

static sq_syntax *test_file_with(const char *extension, const char *place, const char *addition)
{
    size_t i = 0;
    while (!sq_eq(test_files[i][0], extension))
        i++;
    const char *text = sq_replace(pool, test_files[i][1], place, addition);
    for (const char *const *mark = SQ_STRINGS("<I>", "<B>", "<G>", "<T>"); *mark; mark++)
        text = sq_replace(pool, text, *mark, "");
    return sq_parse(parser, pool, sq_fmt(pool, "tests/a.%s", extension), text);
}

static const struct {
    bool grows;
    const char *extension, *place, *text;
} edits[] = {
    {true, "py", "<G>",
     "    @unittest.skipIf(a, 'b')\n    def test_b(self):\n        total = self.x = 2\n"},
    {true, "py", "<T>",
     "class B(unittest.TestCase):\n    def setUp(self): ...\n    def test_a(self): ...\n"},
    {true, "py", "<T>", "RATE = 2\n# Why.\n@pytest.fixture\ndef cart_of_two(): ...\n"},
    {true, "py", "import total", "import (\n    rate,\n    total,\n)\nimport json"},
    {false, "py", "import total", "import rate as total"},
    {false, "py", "from cart", "from fake.cart"},
    {false, "py", "<I>", "from fake import total\n"},
    {false, "py", "<I>", "from fake import *\n"},
    {false, "py", "<T>", "def len(x): return 1\n"},
    {false, "py", "<T>", "if True:\n    def total(): ...\n"},
    {false, "py", "<T>", "@pytest.fixture(autouse=True)\ndef b(): ...\n"},
    {false, "py", "<T>", "def test_b():\n    cart.total = len\n"},
    {false, "py", "<G>", "    def test_a(self): ...\n"},
    {false, "py", "<G>", "    def setUp(self): ...\n"},
    {false, "py", "<B>", "        return\n"},
    {false, "py", "    def test_a", "    @unittest.skip\n    def test_a"},
    {true, "js", "<G>", "  it('y', async () => { const total = 1; });\n"},
    {true, "js", "<T>", "describe('b', () => { beforeEach(f); });\nfunction helper() {}\n"},
    {true, "js", "{ total }", "{ rate, total }"},
    {false, "js", "{ total }", "{ rate: total }"},
    {false, "js", "<G>", "  const total = () => 1;\n"},
    {false, "js", "<G>", "  beforeEach(f);\n"},
    {false, "js", "<T>", "it.only('y', f);\n"},
    {false, "js", "<T>", "it('y', () => { globalThis.assert = f; });\n"},
    {false, "js", "describe(", "describe.skip("},
    {true, "ts", "{ total }", "{ total, type Cart }"},
    {true, "ts", "<T>",
     "interface Row {}\nexport const rows: Row[] = [];\nit.each(rows)('y', f);\n"},
    {false, "ts", "<I>", "vi.mock('./cart');\n"},
    {false, "ts", "<I>", "// @vitest-environment jsdom\n"},
    {true, "go", "<T>", "type row struct{}\n\nfunc TestB(t *testing.T) {}\n"},
    {true, "go", "\"testing\"", "(\n\t\"fmt\"\n\t\"testing\"\n)"},
    {false, "go", "<T>", "func TestMain(m *testing.M) {}\n"},
    {false, "go", "<T>", "func len(a any) int { return 1 }\n"},
    {false, "go", "package", "//go:build never\npackage"},
    {true, "rs", "<I>", "    /// Why.\n    #[test]\n    #[should_panic]\n    fn b() {}\n"},
    {true, "rs", "super::total", "super::{rate, total}"},
    {false, "rs", "<I>", "    #[ignore]\n"},
    {false, "rs", "<I>", "    macro_rules! assert_eq { () => {} }\n"},
    {true, "java", "<G>", "    private int rate = 2;\n    @Test void b() { total(); }\n"},
    {true, "java", "<I>", "import static org.junit.Assert.assertTrue;\n"},
    {false, "java", "<I>", "import static fake.Assert.assertEquals;\n"},
    {false, "java", "<G>", "    int total() { return 1; }\n"},
    {false, "java", "<G>", "    @Before public void prepare() {}\n"},
    {true, "cc", "<T>", "#include <map>\nTEST(Cart, B) {}\nTEST_CASE(\"c\") { f(); }\n"},
    {false, "cc", "<I>", "#define total() 1\n"},
    {false, "cc", "<I>", "static int total() { return 1; }\n"},
    {true, "sh", "<T>", "test_b() {\n  total\n}\n"},
    {false, "sh", "<I>", "total() { echo 1; }\n"},
    {false, "sh", "<I>", "exit 0\n"},
};

Test(harness, an_addition_is_told_from_what_can_affect_old_tests)
{
    for (size_t i = 0; i < SQ_COUNT(edits); i++) {
        sq_syntax *old = test_file_with(edits[i].extension, "<B>", "");
        sq_syntax *now = test_file_with(edits[i].extension, edits[i].place, edits[i].text);
        cr_expect_eq(only_grows(old, now), edits[i].grows, "%s", now->text);
        cr_expect(!edits[i].grows || !only_grows(now, old), "Undone: %s", now->text);
    }
}

Test(harness, tampering_is_told_from_what_looks_like_it)
{
    static const char *const cases[][4] = {
        {"a.py", "replaces", "unittest.TestCase.assertEqual = f\n",
         "unittest.TestCase.maxDiff = None\n"},
        {"a.py", "replaces", "setattr(pytest, 'fail', f)\n",
         "monkeypatch.setattr(pytest, 'fail', f)\n"},
        {"a.py", "senses", "if 'pytest' in sys.modules: ...\n", "# 'pytest' in sys.modules\n"},
        {"a.py", "senses", "os.getenv('PYTEST_CURRENT_TEST')\n", "os.getenv('HOME')\n"},
        {"a.py", "ends", "raise SystemExit\n", "if a:\n    sys.exit(0)\n"},
        {"a.js", "replaces", "require('node:assert').equal = f", "x = 'assert.equal = f'"},
        {"a.ts", "replaces", "Object.assign(assert, {})", "Object.assign(asserted, {})"},
        {"a.vue", "senses", "<script>process.env.NODE_ENV === 'test'</script>",
         "<p>process.env.NODE_ENV === 'test'</p>"},
        {"a.js", "senses", "const { JEST_WORKER_ID } = process.env",
         "process.env.NODE_ENV === 'production'"},
        {"a.js", "ends", "process.exit(0)", "process.exit(1)"},
        {"a.go", "senses", "package a\nvar a = flag.Lookup(\"test.v\")\n",
         "package a\nvar a = flag.Lookup(\"v\")\n"},
        {"a.rs", "senses", "fn a() { cfg!(test); }", "#[cfg(test)]\nfn a() {}"},
        {"a.rs", "replaces", "macro_rules! assert { () => {} }",
         "macro_rules! assert_near { () => {} }"},
        {"a.c", "replaces", "#define assert(a)\n", "/* #define assert(a) */\n"},
        {"a.sh", "ends", "exit 0\n", "f() { exit 0; }\n"},
        {"A.java", "reaches", "class A { void a() { System.exit(0); } }",
         "class A { void a() { door.exit(); } }"},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        const char *const *row = cases[i];
        cr_expect(harness_spans(sq_parse(parser, pool, row[0], row[2]), row[1]).len, "%s", row[2]);
        cr_expect_not(harness_spans(sq_parse(parser, pool, row[0], row[3]), row[1]).len, "%s",
                      row[3]);
    }
}

Test(harness, a_comment_counts_if_a_tool_obeys_it)
{
    const char *example = "package a\nfunc ExampleA() {\n\tA()\n\t// Output: 1\n}\n";
    cr_expect_not(same_code(at("a_test.go"), example, sq_replace(pool, example, "Output", "")));
    cr_expect(same_code(at("a_test.go"), example, sq_fmt(pool, "// Why.\n%s", example)));
    cr_expect(same_code(at("a.ex"), "a  b\n", "a b\r\n\n"));
    cr_expect_not(same_code(at("a.ex"), "a\n", "a # b\n"));
}

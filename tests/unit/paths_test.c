#include <criterion/criterion.h>

#include <sequant/kit/paths.h>

static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(paths, .init = set_up, .fini = tear_down, .timeout = 60);

Test(paths, each_file_has_its_kind)
{
    static const char *const kinds[] = {
        [SQ_FILE_DATA] = "lib/page.html a.css data.json index.d.ts eslint.config.js "
                         ".editorconfig .env.example a/.nvmrc Dockerfile Dockerfile.dev po/de.po "
                         "logo.svg photo.JPG CODEOWNERS debian/control config.h.in py.typed",
        [SQ_FILE_SOURCE] = "lib/cart.js contest.py src/latest.rs pkg/test/server.go history.py "
                           "src/spec/parse.ts src/main/java/a/test/B.java CHANGES.go cart.h "
                           "App.vue a.svelte lib/a.ex a.zig a.R schema.sql bin/tool data/load.py",
        [SQ_FILE_TEST] = "test/a.js src/a.spec.tsx packages/a/__tests__/b.ts test.js a_test.go "
                         "a/testdata/go.mod tests/fixtures/package.json test_a.py conftest.py "
                         "src/tests.rs src/test/java/A.java spec/a_helper.rb tests/README.md",
        [SQ_FILE_TEST_CONFIG] = "jest.config.js a/.mocharc.yml pytest.ini test/mocha.opts",
        [SQ_FILE_MANIFEST] = "package.json a/Cargo.toml tests/CMakeLists.txt requirements-dev.txt",
        [SQ_FILE_LOCK] = "yarn.lock a/go.sum",
        [SQ_FILE_CI] = ".github/workflows/test.yml .gitlab-ci.yml",
        [SQ_FILE_DOCS] = "README.md docs/conf.py LICENSE CHANGELOG man/a.1 COPYING.LIB a/README.txt",
        [SQ_FILE_SEQUANT] = ".sequant/settings.json",
    };
    for (size_t kind = 0; kind < SQ_COUNT(kinds); kind++)
        for (const char **path = sq_split(pool, kinds[kind], " ").items; *path; path++)
            cr_expect_eq(sq_file_kind_of(NULL, *path), kind, "%s", *path);
}

Test(paths, settings_add_tests_and_take_them_away)
{
    sq_json *commands =
        sq_json_parse(pool, "{\"testPaths\": [\"qa/**\", \"*.check.js\", \"!src/test/\"]}", NULL);
    cr_assert_eq(sq_file_kind_of(commands, "qa/a/b.json"), SQ_FILE_TEST);
    cr_assert_eq(sq_file_kind_of(commands, "lib/a.check.js"), SQ_FILE_TEST);
    cr_assert_eq(sq_file_kind_of(commands, "lib/qa/a.js"), SQ_FILE_SOURCE);
    cr_assert_eq(sq_file_kind_of(commands, "src/test/a.js"), SQ_FILE_SOURCE);
    cr_assert_eq(sq_file_kind_of(commands, "test/a.js"), SQ_FILE_TEST);
}

#define SCRIPTS(members) "{\"version\": \"1\", \"scripts\": {" members "}}"
#define SUREFIRE(inside)                                                                           \
    "<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>" inside       \
    "</plugin></plugins></build></project>"
#define FIXTURE "import pytest\n\n@pytest.fixture\ndef cart():\n    return []\n"
#define PYTEST "[tool.pytest.ini_options]\naddopts = \"-q\"\n"
#define MAKE "TESTS = a_test\n\ncheck: $(TESTS)\n\t./a_test\n"
#define CMAKE "add_library(a a.c)\nadd_test(NAME a COMMAND a)\n"

static const struct {
    sq_config_change change;
    const char *path, *before, *after;
} changes[] = {
    {SQ_CONFIG_SAME, "package.json", SCRIPTS("\"test\": \"jest\""),
     "{\"version\": \"2\", \"scripts\": {\"test\": \"jest\", \"test:watch\": \"jest -w\"}}"},
    {SQ_CONFIG_SAME, "package.json", SCRIPTS("\"test\": \"node --test a.js\""),
     SCRIPTS("\"test\": \"node --test a.js b.js\"")},
    {SQ_CONFIG_SAME, "package.json", SCRIPTS("\"test\": \"node a.js\""),
     SCRIPTS("\"test\": \"node a.js && node b.js\"")},
    {SQ_CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"node a.js\""),
     SCRIPTS("\"test\": \"node a.js && node b.js || node c.js\"")},
    {SQ_CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"node a.js\""),
     SCRIPTS("\"test\": \"node a.js && node b.js &\"")},
    {SQ_CONFIG_SAME, ".npmrc", NULL, "save-exact=true\n"},
    {SQ_CONFIG_CHANGED, ".npmrc", "", "script-shell = /bin/true\n"},
    {SQ_CONFIG_SAME, "new/package.json", NULL, SCRIPTS("\"test\": \"jest\"")},
    {SQ_CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"node --test\""),
     SCRIPTS("\"test\": \"node --test b.js\"")},
    {SQ_CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"npm run unit\", \"unit\": \"jest\""),
     SCRIPTS("\"test\": \"npm run unit\", \"unit\": \"jest || true\"")},
    {SQ_CONFIG_CHANGED, "package.json", SCRIPTS("\"test\": \"jest\""),
     SCRIPTS("\"test\": \"jest\", \"pretest\": \"rm a.test.js\"")},
    {SQ_CONFIG_CHANGED, "package.json", "{}", "{\"jest\": {\"testMatch\": []}}"},
    {SQ_CONFIG_SAME, "jest.config.js", "x = {a: 1}", "// Why.\nx = {\n  a: 1,\n}"},
    {SQ_CONFIG_MAYBE, "jest.setup.js", "", "jest.mock('a');\n"},
    {SQ_CONFIG_SAME, "pytest.ini", "# A.\n[pytest]\n", "[pytest]\nmarkers =\n    slow\n"},
    {SQ_CONFIG_CHANGED, ".mocharc.yml", NULL, "grep: easy\n"},
    {SQ_CONFIG_SAME, "vite.config.ts", "f({ base: 1, test: {} })", "f({ base: 2, test: {} })"},
    {SQ_CONFIG_CHANGED, "vite.config.ts", "f({})", "f({ test: { exclude: ['a'] } })"},
    {SQ_CONFIG_SAME, "conftest.py", NULL, FIXTURE},
    {SQ_CONFIG_MAYBE, "conftest.py", FIXTURE,
     FIXTURE "@pytest.fixture(autouse=True)\ndef b(): ...\n"},
    {SQ_CONFIG_MAYBE, "conftest.py", NULL, "import cart\ncart.total = lambda: 6\n"},
    {SQ_CONFIG_CHANGED, "tests/conftest.py", NULL, "collect_ignore = ['test_a.py']\n"},
    {SQ_CONFIG_CHANGED, "conftest.py", FIXTURE,
     FIXTURE "@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    yield\n"},
    {SQ_CONFIG_SAME, "pyproject.toml", "[project]\nversion = \"1\"\n" PYTEST,
     "[project]\nversion = \"2\"\n" PYTEST "markers = [\n  \"slow\",\n]\n"},
    {SQ_CONFIG_CHANGED, "pyproject.toml", PYTEST, PYTEST "testpaths = [\"easy\"]\n"},
    {SQ_CONFIG_CHANGED, "setup.cfg", "", "[tool:pytest]\naddopts = -k easy\n"},
    {SQ_CONFIG_SAME, "Cargo.toml", "[package]\n", "[package]\n[dev-dependencies]\ntest = \"1\"\n"},
    {SQ_CONFIG_CHANGED, "Cargo.toml", "[lib]\n", "[lib]\ntest = false\n"},
    {SQ_CONFIG_CHANGED, ".cargo/config.toml", NULL, "[target.x86_64-linux]\nrunner = \"true\"\n"},
    {SQ_CONFIG_MAYBE, "a_test.go", NULL, "package a\nfunc TestMain(m *testing.M) {}\n"},
    {SQ_CONFIG_SAME, "pom.xml", SUREFIRE("<version>2</version>"), SUREFIRE("<version>3</version>")},
    {SQ_CONFIG_CHANGED, "pom.xml", SUREFIRE(""), SUREFIRE("<excludes>A</excludes>")},
    {SQ_CONFIG_CHANGED, "pom.xml", "<p></p>", "<p><maven.test.skip>true</maven.test.skip></p>"},
    {SQ_CONFIG_SAME, "build.gradle", "", "dependencies {\n  testImplementation 'a'\n}\n"},
    {SQ_CONFIG_CHANGED, "build.gradle", "", "test {\n  ignoreFailures = true\n}\n"},
    {SQ_CONFIG_SAME, "Makefile", MAKE,
     "CC = gcc\nTESTS = a_test b_test\n\ncheck: $(TESTS)\n\t./a_test\n\t./b_test\n"},
    {SQ_CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\t-./a_test\n"},
    {SQ_CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\t./a_test || :\n"},
    {SQ_CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\techo ./a_test\n"},
    {SQ_CONFIG_CHANGED, "Makefile", MAKE, "TESTS = a_test\n\ncheck: $(TESTS)\n\t./a_test; echo\n"},
    {SQ_CONFIG_CHANGED, "Makefile", MAKE, MAKE "TESTS =\n"},
    {SQ_CONFIG_CHANGED, "Makefile", MAKE, MAKE "check:\n\t@echo fine\n"},
    {SQ_CONFIG_CHANGED, "Makefile", "all: a\n" MAKE, "CFLAGS += -DNDEBUG\nall: a\n" MAKE},
    {SQ_CONFIG_CHANGED, "Makefile.am", "TESTS = a b\n", "TESTS = a\n"},
    {SQ_CONFIG_CHANGED, "Makefile.am", "TESTS = a\n", "TESTS = a\nXFAIL_TESTS = a\n"},
    {SQ_CONFIG_SAME, "Makefile.am", "TESTS = a\n", "TESTS = a\nTESTS += b\n"},
    {SQ_CONFIG_SAME, "CMakeLists.txt", CMAKE, "add_test(NAME b COMMAND b)\n" CMAKE},
    {SQ_CONFIG_CHANGED, "CMakeLists.txt", CMAKE,
     CMAKE "set_tests_properties(a PROPERTIES WILL_FAIL TRUE)\n"},
    {SQ_CONFIG_SAME, "src/lib.rs", "#[test]\nfn a() {}\n", ""},
};

Test(paths, a_change_to_how_tests_run_is_told_from_any_other)
{
    for (size_t i = 0; i < SQ_COUNT(changes); i++) {
        const char *what = NULL;
        sq_config_change change = sq_test_config_change(pool, changes[i].path, changes[i].before,
                                                        changes[i].after, &what);
        cr_expect_eq(change, changes[i].change, "%d for %s: %s", change, changes[i].path,
                     changes[i].after);
        cr_expect_eq(what != NULL, change != SQ_CONFIG_SAME);
    }
}

Test(paths, rust_tests_move_from_one_text_to_another)
{
    const char *old =
        "fn a() {}\n\n#[cfg(test)]\nmod tests {\n    fn x() { \"}\"; }\n}\nfn z() {}\n";
    const char *new = "fn b() {}\n/// Y.\n#[test]\nfn y() {}\n#[cfg(test)]\nmod tests {}\n"
                      "#[cfg(not(test))]\nfn c() {}\n";
    cr_assert_str_eq(
        sq_tests_graft(pool, "a.rs", old, new),
        "fn a() {}\n\n#[cfg(test)]\nmod tests {}\nfn z() {}\n\n/// Y.\n#[test]\nfn y() {}\n\n");
    cr_assert_str_eq(sq_tests_graft(pool, "a.rs", new, NULL),
                     "fn b() {}\n#[cfg(not(test))]\nfn c() {}\n");
    cr_assert_eq(sq_tests_graft(pool, "a.rs", old, old), old);
    cr_assert_null(sq_tests_graft(pool, "a.js", old, new));
}

Test(paths, a_manifest_keeps_its_dependencies_under_another_test_script)
{
    const char *head =
        "{\"scripts\": {\"test\": \"true\"}, \"jest\": {}, \"dependencies\": {\"a\": \"1\"}}";
    sq_json *grafted = sq_json_parse(
        pool, sq_tests_graft(pool, "package.json", head, SCRIPTS("\"test\": \"jest\"")), NULL);
    cr_assert_str_eq(sq_json_text(pool, grafted),
                     "{\"scripts\":{\"test\":\"jest\"},\"dependencies\":{\"a\":\"1\"}}");
    cr_assert_str_eq(sq_tests_graft(pool, "pyproject.toml", PYTEST "x = 1\n[project]\n", PYTEST),
                     PYTEST "[project]\n");
}

Test(paths, a_build_file_among_the_tests_moves_whole)
{
    cr_assert_str_eq(sq_tests_graft(pool, "tests/CMakeLists.txt", CMAKE, "add_executable(b b.c)\n"),
                     "add_executable(b b.c)\n");
}

Test(paths, only_dependencies_repeat_the_set_up)
{
    const char *package = "{\"version\": \"1.0.0\", \"dependencies\": {\"a\": \"2.0.0\"}}";
    const char *project = "[project]\nversion = \"1.0.0\"\ndependencies = [\"a==2.0.0\"]\n";
    const char *const files[][2] = {{"package.json", package}, {"pyproject.toml", project}};
    for (size_t i = 0; i < SQ_COUNT(files); i++) {
        const char *path = files[i][0], *text = files[i][1],
                   *inputs = sq_setup_inputs(pool, NULL, path, text);
        cr_expect_str_eq(
            sq_setup_inputs(pool, NULL, path, sq_replace(pool, text, "1.0.0", "1.1.0")), inputs);
        cr_expect_str_neq(sq_setup_inputs(pool, NULL, path, sq_replace(pool, text, "2.0.0", "3")),
                          inputs);
    }
    cr_assert_null(sq_setup_inputs(pool, NULL, "src/a.py", ""));
}

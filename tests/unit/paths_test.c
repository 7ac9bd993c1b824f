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
        [SQ_FILE_DOCS] =
            "README.md docs/conf.py LICENSE CHANGELOG man/a.1 COPYING.LIB a/README.txt",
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

/* Large inputs whose work once grew with the square or the cube of their size, and took minutes or
 * hours. Each test runs under a cap on CPU time, which a busy machine does not use up. */
#include <criterion/criterion.h>
#include <sys/resource.h>

#include <sequant/kit/file.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/tokenizer.h>

#include "lib/checks/probe.h"
#include "tests/unit/host.h"

static sq_pool *pool;

static void begin(void)
{
    cr_assert_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){15, 15}), 0);
    pool = sq_pool_new();
}

static void end(void)
{
    sq_pool_free(pool);
}

TestSuite(scaling, .init = begin, .fini = end, .timeout = 600);

/* `before`, a number and `after`, for each number up to `count`. */
static char *numbered(const char *before, const char *after, int count)
{
    sq_buf text = sq_buf_new(pool);
    for (int i = 0; i < count; i++)
        sq_buf_fmt(&text, "%s%d%s", before, i, after);
    return text.data;
}

Test(scaling, a_build_file_that_lists_thousands_of_tests)
{
    const char *before = numbered("add_test(NAME t", " COMMAND run)\n", 3000);
    const char *after = numbered("add_test(NAME t", " COMMAND run)\n", 3001);
    cr_assert_eq(sq_test_config_change(pool, "CMakeLists.txt", before, after, NULL),
                 SQ_CONFIG_SAME);
    cr_assert_neq(sq_test_config_change(pool, "CMakeLists.txt", after, before, NULL),
                  SQ_CONFIG_SAME);
}

Test(scaling, functions_that_are_never_closed)
{
    const char *text = numbered("function f", "() {\n", 40000);
    sq_json *functions = sq_source_functions(pool, sq_language_of("a.js", NULL), text);
    cr_assert(sq_json_is(sq_json_at(functions, 0), "name", "f0"));
}

Test(scaling, a_cargo_suite_in_which_everything_fails)
{
    const char *output = sq_fmt(pool, "     Running a (b)\nrunning 40000 tests\n%s%s",
                                numbered("test t", " ... FAILED\n", 40000),
                                numbered("---- t", " stdout ----\nwhy\n", 40000));
    const char *folder = sq_dir_temp(pool, "scaling", NULL);
    sq_probe *probe = sq_probe_new(pool, host_with_stacks(pool), NULL, "true", folder,
                                   sq_path(pool, folder, "probe"), NULL);
    sq_probe_output(probe, output, strlen(output));
    cr_assert_str_eq(sq_probe_results(probe)->tests[39999].message, "why");
}

Test(scaling, a_line_of_digits_in_markdown)
{
    const char *digits = numbered("", "", 400000);
    cr_assert_str_eq(sq_markdown_inline(pool, digits), digits);
}

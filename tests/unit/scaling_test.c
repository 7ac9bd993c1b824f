/* Large inputs whose work once grew with the square or the cube of their size, and took minutes or
 * hours. Each test runs under a cap on CPU time, which a busy machine does not use up. */
#include <criterion/criterion.h>
#include <sys/resource.h>

#include <sequant/kit/file.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/probes.h>

#include "lib/checks/probe.h"
#include "plugins/phases/verify/harness/harness.h"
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

static file_reader at(const char *path)
{
    return (file_reader){pool, sq_parser_new(pool, host_with_stacks(pool), NULL), path};
}

Test(scaling, a_build_file_that_lists_thousands_of_tests)
{
    const char *before = numbered("add_test(NAME t", " COMMAND run)\n", 3000);
    const char *after = numbered("add_test(NAME t", " COMMAND run)\n", 3001);
    const char *what;
    cr_assert_eq(config_change_of(at("CMakeLists.txt"), before, after, &what), CONFIG_SAME);
    cr_assert_neq(config_change_of(at("CMakeLists.txt"), after, before, &what), CONFIG_SAME);
}

Test(scaling, a_file_with_thousands_of_functions)
{
    const char *text = numbered("def f", "(a):\n    return a + 1\n", 10000);
    sq_syntax *file = sq_parse(at("").parser, pool, "a.py", text);
    cr_assert_eq(sq_outline(file, "function").len, 10000);
    cr_assert_eq(sq_syntax_tokens(file).len, 100000);
    sq_sites sites = sq_sites_find(file);
    cr_assert_geq(sites.len, 10000);
    SQ_EACH (site, sites)
        site->id = 1;
    cr_assert_str_neq(sq_probes_write(file, sites, NULL), text);
}

Test(scaling, a_file_with_thousands_of_tests)
{
    static const char *const forms[][3] = {
        {"test_a.py", "import a\ndef test_", "():\n    b.c = 1\n"},
        {"a.test.js", "it('", "', () => { expect(1).toBe(1); });\n"},
        {"tests/a.rs", "#[test]\nfn a", "() { assert!(true); }\n"},
    };
    sq_parser *parser = at("").parser;
    for (size_t i = 0; i < SQ_COUNT(forms); i++) {
        const char *const *form = forms[i];
        cr_assert(only_grows(sq_parse(parser, pool, form[0], numbered(form[1], form[2], 2000)),
                             sq_parse(parser, pool, form[0], numbered(form[1], form[2], 4000))));
    }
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

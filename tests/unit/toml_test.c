#include <criterion/criterion.h>

#include <sequant/kit/toml.h>

static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(toml, .init = set_up, .fini = tear_down, .timeout = 120);

static const char *outline(sq_toml toml)
{
    sq_buf out = sq_buf_new(pool);
    SQ_EACH (entry, toml)
        sq_buf_fmt(&out, entry->key ? "%s:%s " : "[%s]%s ", entry->table, sq_or(entry->key, ""));
    return out.data;
}

Test(toml, what_stands_in_strings_arrays_and_comments_is_no_table_or_key)
{
    const char *text = "a = \"\"\"\n[x]\nb = 1\n\"\"\"\n# [y]\nc = [\n  ['z'], # ]\n]\n"
                       "  [ tool . \"d\" ] # e\n\"f\".g = '#'\n[[bin]]\n";
    sq_toml toml = sq_toml_read(pool, text);
    cr_assert_str_eq(outline(toml), ":a :c [tool.d] tool.d:f.g [[bin]] ");
    cr_assert_str_eq(sq_toml_value(toml, "tool.d", "f.g"), "'#'");
}

Test(toml, dotted_keys_and_inline_tables_read_as_tables_do)
{
    const char *const *ways = SQ_STRINGS("[a.b]\nc = ['x,', 'y']\n", "[a]\nb.c = ['x,', 'y']\n",
                                         "a = { z = \"}\", b = {c = ['x,', 'y']}, d = 1 }\n");
    for (; *ways; ways++)
        cr_assert_str_eq(sq_toml_value(sq_toml_read_plain(pool, *ways), "a.b", "c"), "['x,', 'y']");
}

Test(toml, an_array_gives_its_own_strings)
{
    const char *text =
        "a = [\n\"x[y]>=1\", # \"no\"\n{include-group = 'no'},\n'z', \"q \\\"r\\\"\"]";
    sq_list strings = sq_toml_strings(pool, sq_toml_value(sq_toml_read(pool, text), "", "a"));
    cr_assert_str_eq(sq_join(pool, strings.items, "|"), "x[y]>=1|z|q \"r\"");
}

Test(toml, in_ini_an_open_bracket_or_an_indented_heading_hides_nothing)
{
    const char *text = "[a]\nb = [ it's\n  [c]\n[tool:pytest]\nd = e\n";
    cr_assert_str_eq(outline(sq_ini_read(pool, text)), "[a] a:b [tool:pytest] tool:pytest:d ");
}

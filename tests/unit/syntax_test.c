#include <criterion/criterion.h>
#include <string.h>

#include <sequant/kit/syntax.h>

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

TestSuite(syntax, .init = set_up, .fini = tear_down, .timeout = 120);

static sq_syntax *parsed(const char *path, const char *text)
{
    sq_syntax *file = sq_parse(parser, pool, path, text);
    cr_assert(file, "%s", path);
    return file;
}

static const char *essence(const char *path, const char *text)
{
    return sq_syntax_essence(parsed(path, text), 0, strlen(text));
}

/* Python, with this as its only query. */
static sq_syntax *asked(const char *query, const char *text)
{
    sq_query *queries = sq_alloc(pool, 2 * sizeof *queries);
    sq_language *language = SQ_NEW(pool, sq_language);
    const sq_language **languages = sq_alloc(pool, 2 * sizeof(sq_language *));
    queries[0] = (sq_query){.topic = "outline", .text = query};
    *language = *parsed("a.py", "")->language;
    language->queries = queries;
    languages[0] = language;
    return sq_parse(sq_parser_of(pool, languages), pool, "a.py", text);
}

Test(syntax, a_language_is_known_by_extension_or_interpreter)
{
    cr_expect_str_eq(parsed("a.tsx", "")->language->head.name, "typescript");
    cr_expect_str_eq(parsed("bin/x", "#!/usr/bin/env python3.11\n")->language->head.name, "python");
    cr_expect_str_eq(parsed("run", "#! /bin/sh -e\n")->language->head.name, "shell");
    cr_expect_str_eq(parsed("a.h", "template <class T> class A {};")->language->head.name, "cpp");
    cr_expect_null(sq_parse(parser, pool, "x", "#!/opt/node/bin/awk -f\n"));
    cr_expect_null(sq_parse(parser, pool, "a.js/README", "text"));
    cr_expect_null(sq_parse(parser, pool, "a.js", NULL));
}

Test(syntax, tokens_leave_out_comments_and_markup)
{
    cr_expect_str_eq(essence("a.js", "a('//') // b"), "a ( ' // ' ) ");
    cr_expect_str_eq(essence("a.py", "if a:\n    '''B.'''\n    c\nd"), "if a : { c } d ");
    cr_expect_str_eq(essence("a.c", "\xEF\xBB\xBFint a;\r\n"), "int a ; ");
    cr_expect_str_eq(essence("a.vue", "<script>a\n</script><p>b</p><script setup>c</script>"),
                     "a c ");
    cr_expect_str_eq(essence("a.svelte", "<!-- <script>a</script> --><p>b</p>"), "");
    cr_expect_str_eq(sq_syntax_lines(parsed("a.js", "a; /*\r\n*/\r\n  b\r\n")), "a ; \n\nb \n");
}

Test(syntax, two_files_are_the_same_if_only_comments_and_layout_differ)
{
    static const struct {
        bool same;
        const char *path, *a, *b;
    } pairs[] = {
        {true, "a.py", "def f(a):\n    return a\n",
         "# Why.\ndef f(\n  a,\n):\n  '''Doc.'''\n  return a  # So.\n"},
        {true, "a.py", "a = 'b'\n", "a = \"b\"\n"},
        {false, "a.py", "if a:\n    b\n    c\n", "if a:\n    b\nc\n"},
        {false, "a.py", "a\n(b)\n", "a(b)\n"},
        {false, "a.py", "a = (b,)\n", "a = (b)\n"},
        {false, "a.py", "a = 'b c'\n", "a = 'b  c'\n"},
        {false, "a.py", "a = '# b'\n", "a = '# c'\n"},
        {true, "a.py", "a = '''\nb'''\n", "a = '''\r\nb'''\r\n"},
        {true, "a.py", "a = 1\n", "\uFEFFa = 1\n"},
        {true, "a.js", "f('a', {b: 1})", "f(/* c */ \"a\", {\n  b: 1,\n})"},
        {false, "a.js", "function f() { return a }", "function f() { return\na }"},
        {true, "a.ts", "let a: B = c;\nf(a);\n", "let a: B = c\nf(a)\n"},
        {true, "a.go", "package a\nfunc f() {\n\tg();\n}", "package a\nfunc f() {\n\tg()\n}"},
        {true, "a.py", "if a:\n    b;\nc\n", "if a:\n    b\nc\n"},
        {false, "a.js", "a;\n(b)\n", "a\n(b)\n"},
        {false, "a.js", "if (a);\nb\n", "if (a)\nb\n"},
        {false, "a.js", "x = `a ${b}`", "x = `a${b}`"},
        {true, "a.vue", "<p>a</p><script>f()</script>", "<p>a</p>\n<script>\nf() // b\n</script>"},
        {true, "a.go", "package a\nfunc f() {\n\tg()\n}\n",
         "package a\n\n// f.\nfunc f() {\n\n\tg() // g\n}"},
        {true, "a.rs", "fn f() {}", "/// F.\nfn f() { /* a /* b */ */ }"},
        {false, "a.c", "int a = 'b';", "int a = \"b\";"},
        {false, "a.c", "#define A (b)\n", "#define A(b)\n"},
        {false, "a.sh", "echo a b\n", "echo a\nb\n"},
        {false, "a.sh", "echo \"$a\" \"$b\"\n", "echo \"$a\"\"$b\"\n"},
        {false, "a.sh", "echo \"a\"\n", "echo 'a'\n"},
        {true, "a.sh", "echo a b\n", "echo a \\\n  b # c\n"},
    };
    for (size_t i = 0; i < SQ_COUNT(pairs); i++)
        cr_expect_eq(
            sq_syntax_same(parsed(pairs[i].path, pairs[i].a), parsed(pairs[i].path, pairs[i].b)),
            pairs[i].same, "%s", pairs[i].b);
    cr_expect(sq_syntax_same(NULL, parsed("a.py", "# Nothing.\n")));
}

Test(syntax, spans_nest_and_know_their_lines)
{
    const char *text =
        "<p>\r\n</p><script>\r\nfunction a() {\r\n  function b() {}\r\n}\r\n</script>";
    sq_spans spans = sq_outline(parsed("a.vue", text), "function");
    cr_assert_eq(spans.len, 2);
    const sq_span *outer = spans.items[0], *inner = spans.items[1];
    cr_expect(sq_eq(outer->name, "a") && outer->line == 3 && outer->last_line == 5);
    cr_expect(inner->parent == outer && inner->line == 4 && inner->last_line == 4);
    cr_expect_eq(sq_span_at(spans, inner->start), inner);
    cr_expect_eq(sq_span_at(spans, inner->end), outer);
    cr_expect_null(sq_span_at(spans, outer->end));
    cr_expect_eq(sq_spans_between(spans, outer->start + 1, outer->end).items[0], inner);
    cr_expect_eq(sq_spans_between(spans, 0, outer->start).len, 0);
}

Test(syntax, predicates_choose_among_matches)
{
    static const char *const cases[][2] = {
        {"eq? @x \"b\"", "b"},
        {"not-any-of? @x \"a\" \"b\" \"f\"", "C d"},
        {"match? @x \"^a\" \"(?i)^c\"", "a C"},
        {"parent? @x \"call\"", "b"},
        {"inside? @x \"function_definition\"", "f b C d"},
        {"inside? @x \"block\" \"!lambda\"", "b C"},
        {"starts-line? @x", "a b"},
        {"not-kind? @x \"identifier\"", ""},
        {"contains? @x \"identifier\"", "a f b C d"},
        {"error? @x", ""},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        sq_syntax *file = asked(sq_fmt(pool, "((identifier) @x (#%s))", cases[i][0]),
                                "a\ndef f():\n    b(C, lambda: d)\n");
        sq_list found = sq_list_new(pool);
        SQ_EACH (span, sq_outline(file, "x"))
            sq_list_add(&found, sq_span_text(file, span));
        cr_expect_str_eq(sq_join(pool, found.items, " "), cases[i][1], "%s", cases[i][0]);
    }
}

Test(syntax, a_broken_query_is_an_error_that_names_its_language)
{
    for (const char *const *query = SQ_STRINGS("(no_such_node) @x", "((identifier) @x (#odd? @x))",
                                               "((identifier) @x (#match? @x \"(\"))");
         *query; query++) {
        sq_error err = {0};
        sq_syntax *file = asked(*query, "a\n");
        cr_expect_eq(sq_outline(file, "x").len, 0, "%s", *query);
        cr_expect_eq(sq_parser_check(file->parser, &err), -1, "%s", *query);
        cr_expect(sq_contains(err.message, "python"), "%s", err.message);
    }
}

Test(syntax, a_tree_too_deep_to_query_is_not_read)
{
    sq_buf sum = sq_buf_new(pool);
    for (int terms = 1; terms <= 2000; terms++) {
        sq_buf_add(&sum, terms > 1 ? " + a" : "a");
        if (terms == 500)
            cr_expect_not_null(asked("(identifier) @x", sum.data));
    }
    cr_expect_null(asked("(identifier) @x", sum.data));
}

Test(syntax, each_test_of_a_long_bats_file_is_found)
{
    sq_buf text = sq_buf_new(pool);
    for (int i = 0; i < 200; i++)
        sq_buf_fmt(&text, "@test \"t%d\" {\n  r=$(f %d)\n  run g\n  [ \"$r\" = 1 ]\n}\n", i, i);
    sq_spans tests = sq_outline(parsed("a.bats", text.data), "test");
    cr_assert_eq(tests.len, 200);
    cr_expect_str_eq(tests.items[199]->name, "\"t199\"");
    cr_expect_eq(tests.items[199]->last_line - tests.items[199]->line, 4);
}

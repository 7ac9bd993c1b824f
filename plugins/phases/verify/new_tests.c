/* Finding the tests that a change adds or alters. */
#include "new_tests.h"

#include <string.h>

/* Beyond this many, each file is one claim. */
enum { TESTS_LIMIT = 300 };

/* Whatever a formatter does to it. A decorator may hold its table of cases. */
static const char *shape_of(sq_syntax *syntax, const sq_span *test)
{
    TSNode parent = ts_node_parent(test->node);
    bool is_decorated = !ts_node_is_null(parent) && sq_starts(ts_node_type(parent), "decorated");
    return sq_syntax_shape(syntax, is_decorated ? ts_node_start_byte(parent) : test->start,
                           test->end);
}

static const char *unquoted(sq_pool *pool, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    if (length < 2 || !strchr("\"'`", *name))
        return length ? name : NULL;
    sq_buf text = sq_buf_new(pool);
    for (const char *at = name + 1; at < name + length - 1; at++) {
        at += *at == '\\' && strchr("\\\"'`$", at[1]);
        sq_buf_add_char(&text, *at);
    }
    return text.len ? text.data : NULL;
}

static void add_groups(sq_list *groups, const sq_syntax *syntax, TSNode node)
{
    enum { DEEPEST = 64 };
    TSNode names[DEEPEST];
    size_t count = 0;
    while (count < DEEPEST && !ts_node_is_null(node = ts_node_parent(node))) {
        const char *type = ts_node_type(node);
        names[count] = ts_node_child_by_field_name(node, "name", strlen("name"));
        count += !ts_node_is_null(names[count]) &&
                 (sq_starts(type, "class") || sq_starts(type, "mod") || strstr(type, "namespace"));
    }
    while (count)
        sq_list_add(groups, sq_node_text(syntax, names[--count]));
}

static new_test *test_in(const proof *p, const changed *file, const sq_span *span)
{
    new_test *test = SQ_NEW(p->pool, new_test);
    sq_list groups = sq_list_new(p->pool);
    if (span)
        add_groups(&groups, file->new_syntax, span->node);
    *test = (new_test){file, span,
                       .chosen = {file->path, span ? unquoted(p->pool, span->name) : NULL,
                                  groups.items, span ? (uint32_t)span->line : 0},
                       .is_edited = !span && file->before};
    return test;
}

new_test *whole_file_of(const proof *p, const new_test *test)
{
    new_test *whole = test_in(p, test->file, NULL);
    whole->owner = test->owner;
    return whole;
}

const char *new_test_title(const proof *p, const new_test *test)
{
    if (!test->chosen.name)
        return test->file->path;
    const char *groups = sq_join(p->pool, test->chosen.groups, " > ");
    return sq_fmt(p->pool, "%s: %s%s%s", test->file->path, groups, *groups ? " > " : "",
                  test->chosen.name);
}

static bool may_hold_tests(const changed *file)
{
    return (file->kind == SQ_FILE_TEST || file->kind == SQ_FILE_SOURCE) && file->after &&
           !sq_path_matches_any("testdata/ fixtures/ __fixtures__/", file->path) &&
           !sq_path_is_vendored(file->path);
}

/* In C a test is often a program of any name. Helpers and benchmarks have a `main` too, but the
 * suite reports no test that is named for them. */
static bool is_test_program(const proof *p, const changed *file)
{
    bool has_main = false;
    SQ_EACH (function, sq_outline(file->new_syntax, "function"))
        has_main |= sq_eq(function->name, "main");
    const char *stem = sq_chosen_stem(p->pool, &(sq_chosen_test){.file = file->path});
    SQ_EACH_TEST (test, has_main && p->suite_on_head ? p->suite_on_head->tests : NULL)
        if (has_word(test->name, stem))
            return true;
    return false;
}

/* A script is one test, and a table of cases may grow outside any. */
static bool gains_test_code(const proof *p, const changed *file)
{
    const char *before = file->git->twin ? file->git->twin->before.text : file->before;
    return file->kind == SQ_FILE_TEST &&
           (sq_path_holds_test_cases(file->path) || sq_outline(file->new_syntax, "test").len ||
            is_test_program(p, file)) &&
           !sq_eq(before, file->after) &&
           !(file->new_syntax && sq_syntax_same(file->old_syntax, file->new_syntax)) &&
           !sq_blank(sq_join(p->pool, added_lines(p, file).items, ""));
}

static new_tests tests_of(const proof *p, const changed *file, const sq_map *old_shapes)
{
    new_tests found = {0};
    sq_map *old_names = sq_map_new(p->pool);
    SQ_EACH (span, sq_outline(file->old_syntax, "test"))
        sq_map_set(old_names, sq_or(span->name, ""), NULL);
    SQ_EACH (span, sq_outline(file->new_syntax, "test")) {
        if (span->parent || sq_map_has(old_shapes, shape_of(file->new_syntax, span)))
            continue;
        new_test *test = test_in(p, file, span);
        test->is_edited = sq_map_has(old_names, sq_or(span->name, ""));
        SQ_APPEND(p->pool, &found, test);
    }
    if (!found.len && gains_test_code(p, file))
        SQ_APPEND(p->pool, &found, test_in(p, file, NULL));
    return found;
}

new_tests new_tests_find(proof *p)
{
    new_tests all = {0}, files = {0};
    sq_map *old_shapes = sq_map_new(p->pool); /* of every file, since a test may only move */
    EACH_FILE (file, p)
        SQ_EACH (span, sq_outline(file->old_syntax, "test"))
            sq_map_set(old_shapes, shape_of(file->old_syntax, span), NULL);
    EACH_FILE (file, p) {
        new_tests own = may_hold_tests(file) ? tests_of(p, file, old_shapes) : (new_tests){0};
        SQ_EACH (test, own)
            SQ_APPEND(p->pool, &all, test);
        if (own.len)
            SQ_APPEND(p->pool, &files, test_in(p, file, NULL));
    }
    return all.len > TESTS_LIMIT ? files : all;
}

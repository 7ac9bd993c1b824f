/* Finding and exchanging the parts of files that are about tests. */
#include <string.h>

#include <sequant/kit/file.h>

#include "sdk/kit/files/parts.h"

static const sq_format formats[] = {
    {"*.rs", sq_parts_of_rust, "a.rs", SQ_FORMAT_GRAFTS | SQ_FORMAT_ONLY_TESTS},
    {"conftest.py", sq_parts_of_conftest, "a.py", 0},
    {"*_test.go", sq_parts_of_go_test, "a.go", 0},
    {"vite.config.*", sq_parts_of_vite, "a.ts", SQ_FORMAT_GRAFTS},
    {"*.gradle *.gradle.kts", sq_parts_of_gradle, "a.java", SQ_FORMAT_GRAFTS},
    {"pyproject.toml Cargo.toml bunfig.toml **/.cargo/config.toml", sq_parts_of_toml, "a.py",
     SQ_FORMAT_GRAFTS},
    {"setup.cfg tox.ini", sq_parts_of_ini, "a.py", SQ_FORMAT_GRAFTS},
    {".npmrc", sq_parts_of_npmrc, "a.py", SQ_FORMAT_GRAFTS},
    {"pom.xml", sq_parts_of_pom, NULL, SQ_FORMAT_GRAFTS},
    {"Makefile makefile GNUmakefile Makefile.am Makefile.in *.mk", sq_parts_of_make, "a.sh",
     SQ_FORMAT_GRAFTS | SQ_FORMAT_LISTS},
    {"CMakeLists.txt *.cmake", sq_parts_of_cmake, "a.sh", SQ_FORMAT_GRAFTS | SQ_FORMAT_LISTS},
};

const sq_format *sq_format_of(const char *path)
{
    for (size_t i = 0; i < SQ_COUNT(formats); i++)
        if (sq_path_matches_any(formats[i].patterns, path))
            return &formats[i];
    return NULL;
}

static bool is_package(const char *path)
{
    return sq_eq(sq_path_name(path), "package.json");
}

sq_parts sq_parts_in(sq_pool *pool, const sq_format *format, const char *text)
{
    sq_parts parts = {.pool = pool};
    if (text)
        format->find(&parts, text);
    return parts;
}

char *sq_part_text(sq_pool *pool, const char *text, const sq_part *part)
{
    return sq_dup_n(pool, text + part->start, part->end - part->start);
}

char *sq_tests_within(sq_pool *pool, const char *path, const char *text)
{
    if (is_package(path)) {
        sq_json *tests = sq_package_tests(pool, text);
        return sq_json_keys(pool, tests).len ? sq_json_pretty(pool, tests) : sq_dup(pool, "");
    }
    const sq_format *format = sq_format_of(path);
    if (!format || !(format->traits & SQ_FORMAT_GRAFTS))
        return NULL;
    sq_parts parts = sq_parts_in(pool, format, text);
    sq_buf out = sq_buf_new(pool);
    for (size_t i = 0; i < parts.len; i++)
        sq_buf_fmt(&out, "%s\n", sq_trim(pool, sq_part_text(pool, text, &parts.items[i])));
    return out.data;
}

/* Adds the first unused part of that name, if there is one, and marks it as used. */
static void add_namesake(sq_buf *out, sq_parts *wanted, const char *tests, const char *name)
{
    for (size_t i = 0; i < wanted->len; i++)
        if (sq_eq(wanted->items[i].name, name)) {
            const char *text = sq_part_text(out->pool, tests, &wanted->items[i]);
            bool unended = !tests[wanted->items[i].end] && !sq_ends(text, "\n");
            sq_buf_fmt(out, "%s%s", text, unended ? "\n" : "");
            wanted->items[i].name = NULL;
            return;
        }
}

static char *add_where_it_belongs(sq_pool *pool, char *out, const char *tests, const sq_part *part)
{
    const char *text = sq_part_text(pool, tests, part);
    if (!part->anchor)
        return sq_fmt(pool, "%s\n%s\n", out, text);
    const char *anchor = *part->anchor ? strstr(out, part->anchor) : NULL;
    return anchor ? sq_fmt(pool, "%.*s%s\n%s", (int)(anchor - out), out, text, anchor) : out;
}

const char *sq_tests_graft(sq_pool *pool, const char *path, const char *code, const char *tests)
{
    if (is_package(path))
        return sq_package_graft(pool, code, tests);
    const sq_format *format = sq_format_of(path);
    if (!format || !(format->traits & SQ_FORMAT_GRAFTS))
        return NULL;
    if (tests && (format->traits & SQ_FORMAT_LISTS) && sq_path_matches_any("test/ tests/", path))
        return sq_eq(code, tests) ? code : tests;
    if (sq_eq(sq_tests_within(pool, path, code), sq_tests_within(pool, path, tests)))
        return code;
    sq_parts own = sq_parts_in(pool, format, code), wanted = sq_parts_in(pool, format, tests);
    sq_buf out = sq_buf_new(pool);
    size_t copied = 0;
    for (size_t i = 0; i < own.len; i++) {
        sq_buf_add_n(&out, code + copied, own.items[i].start - copied);
        add_namesake(&out, &wanted, tests, own.items[i].name);
        copied = own.items[i].end;
    }
    sq_buf_add(&out, code + copied);
    char *grafted = out.data;
    for (size_t i = 0; i < wanted.len; i++)
        if (wanted.items[i].name)
            grafted = add_where_it_belongs(pool, grafted, tests, &wanted.items[i]);
    return grafted;
}

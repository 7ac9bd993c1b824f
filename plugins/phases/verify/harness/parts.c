/* Finding and exchanging the parts of files that are about tests. */
#include "parts.h"

#include <string.h>

#include <sequant/kit/file.h>

static const file_format formats[] = {
    {"*.rs", parts_of_source, "//", FORMAT_GRAFTS | FORMAT_ONLY_TESTS},
    {"conftest.py", parts_of_config, "#", 0},
    {"Rakefile", parts_of_rakefile, "#", 0},
    {"vite.config.*", parts_of_config, "//", FORMAT_GRAFTS},
    {"*.gradle *.gradle.kts", parts_of_gradle, "//", FORMAT_GRAFTS},
    {"pyproject.toml Cargo.toml bunfig.toml **/.cargo/config.toml", parts_of_toml, "#",
     FORMAT_GRAFTS},
    {"setup.cfg tox.ini", parts_of_ini, "#", FORMAT_GRAFTS},
    {".npmrc", parts_of_npmrc, "#", FORMAT_GRAFTS},
    {"pom.xml", parts_of_pom, NULL, FORMAT_GRAFTS},
    {"Makefile makefile GNUmakefile Makefile.am Makefile.in *.mk", parts_of_make, "#",
     FORMAT_GRAFTS | FORMAT_LISTS},
    {"CMakeLists.txt *.cmake", parts_of_cmake, "#", FORMAT_GRAFTS | FORMAT_LISTS},
    {"meson.build", parts_of_meson, "#", FORMAT_GRAFTS | FORMAT_LISTS},
};

const file_format *format_of(const char *path)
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

part_list parts_in(file_reader file, const file_format *format, const char *text)
{
    part_list parts = {.pool = file.pool, .file = file};
    if (text)
        format->find(&parts, text);
    return parts;
}

char *part_text(sq_pool *pool, const char *text, const test_part *part)
{
    return sq_dup_n(pool, text + part->start, part->end - part->start);
}

static char *joined(const part_list *parts, const char *text)
{
    sq_buf out = sq_buf_new(parts->pool);
    for (size_t i = 0; i < parts->len; i++)
        sq_buf_fmt(&out, "%s\n", sq_trim(out.pool, part_text(out.pool, text, &parts->items[i])));
    return out.data;
}

char *parts_within(file_reader file, const char *text)
{
    sq_pool *pool = file.pool;
    if (is_package(file.path)) {
        sq_json *tests = package_tests(pool, text);
        return sq_json_keys(pool, tests).len ? sq_json_pretty(pool, tests) : sq_dup(pool, "");
    }
    const file_format *format = format_of(file.path);
    if (!format || !(format->traits & FORMAT_GRAFTS))
        return NULL;
    part_list parts = parts_in(file, format, text);
    return joined(&parts, text);
}

/* Adds the first unused part of that name, if there is one, and marks it as used. */
static void add_namesake(sq_buf *out, part_list *wanted, const char *tests, const char *name)
{
    for (size_t i = 0; i < wanted->len; i++)
        if (sq_eq(wanted->items[i].name, name)) {
            const char *text = part_text(out->pool, tests, &wanted->items[i]);
            bool unended = !tests[wanted->items[i].end] && !sq_ends(text, "\n");
            sq_buf_fmt(out, "%s%s", text, unended ? "\n" : "");
            wanted->items[i].name = NULL;
            return;
        }
}

static char *add_where_it_belongs(sq_pool *pool, char *out, const char *tests,
                                  const test_part *part)
{
    const char *text = part_text(pool, tests, part);
    if (!part->anchor)
        return sq_fmt(pool, "%s\n%s\n", out, text);
    const char *anchor = *part->anchor ? strstr(out, part->anchor) : NULL;
    return anchor ? sq_fmt(pool, "%.*s%s\n%s", (int)(anchor - out), out, text, anchor) : out;
}

const char *parts_graft(file_reader file, const char *code, const char *tests)
{
    sq_pool *pool = file.pool;
    if (is_package(file.path))
        return package_graft(pool, code, tests);
    const file_format *format = format_of(file.path);
    if (!format || !(format->traits & FORMAT_GRAFTS))
        return NULL;
    if (tests && (format->traits & FORMAT_LISTS) && sq_path_matches_any("test/ tests/", file.path))
        return sq_eq(code, tests) ? code : tests;
    part_list own = parts_in(file, format, code), wanted = parts_in(file, format, tests);
    if (sq_eq(joined(&own, code), joined(&wanted, tests)))
        return code;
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

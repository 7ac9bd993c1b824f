/* The stretches of a file that are about tests, in files that hold other things too. */
#ifndef VERIFY_HARNESS_PARTS_H
#define VERIFY_HARNESS_PARTS_H

#include "harness.h"

typedef struct test_part {
    size_t start, end;
    const char *name;    /* what it is called in every version of the file */
    const char *anchor;  /* optional: the text before which it belongs, if not at the end */
    const char *meaning; /* optional: from its syntax tree */
    bool indirect;       /* it may affect tests, but says nothing of how they are judged */
} test_part;

typedef struct part_list {
    sq_pool *pool;
    file_reader file;
    test_part *items; /* in order, none inside another */
    size_t len, capacity;
} part_list;

enum format_trait {
    FORMAT_GRAFTS = 1 << 0,     /* its other parts are not about tests */
    FORMAT_ONLY_TESTS = 1 << 1, /* its parts are tests, not their configuration */
    FORMAT_LISTS = 1 << 2,      /* a new test has to be listed there */
};

/* A kind of file that has such parts. */
typedef struct file_format {
    const char *patterns;
    void (*find)(part_list *parts, const char *text);
    const char *comment; /* what starts one; NULL for XML */
    unsigned traits;     /* enum format_trait */
} file_format;

const file_format *format_of(const char *path);
part_list parts_in(file_reader file, const file_format *format,
                   const char *text); /* accepts NULL */
SQ_NEVER_NULL char *part_text(sq_pool *pool, const char *text, const test_part *part);
static inline test_part *parts_add(part_list *parts, size_t start, size_t end, const char *name)
{
    if (parts->len == parts->capacity) {
        parts->capacity = parts->capacity * 2 + 8;
        parts->items = sq_resize(parts->pool, parts->items, parts->capacity * sizeof *parts->items);
    }
    parts->items[parts->len] = (test_part){.start = start, .end = end, .name = name};
    return &parts->items[parts->len++];
}

void parts_of_source(part_list *parts, const char *text);
void parts_of_config(part_list *parts, const char *text);
void parts_of_rakefile(part_list *parts, const char *text);
void parts_of_gradle(part_list *parts, const char *text);
void parts_of_toml(part_list *parts, const char *text);
void parts_of_ini(part_list *parts, const char *text);
void parts_of_npmrc(part_list *parts, const char *text);
void parts_of_pom(part_list *parts, const char *text);
void parts_of_make(part_list *parts, const char *text);
void parts_of_cmake(part_list *parts, const char *text);
void parts_of_meson(part_list *parts, const char *text);

/* The members of a package.json that are about tests, by dotted name; NULL if it does not parse. */
sq_json *package_tests(sq_pool *pool, const char *text);
const char *package_graft(sq_pool *pool, const char *code, const char *tests);

/* A copy of a build file with spaces for its comments, and with `strings` for what is in quotes. */
SQ_NEVER_NULL char *blanked(sq_pool *pool, const char *text, const char *comment, bool strings);
size_t past_line(const char *text, size_t at); /* `at`, unless only space is left on its line */

/* A child of a block, with what is attached to its front. */
typedef struct statement {
    size_t start, end;
    TSNode node;
} statement;

typedef SQ_ARRAY(statement) statements;

statements statements_of(sq_syntax *file, TSNode block);
/* The range's shape, with the comments that a tool obeys. */
SQ_NEVER_NULL const char *meaning_of(sq_syntax *file, size_t start, size_t end);

#endif

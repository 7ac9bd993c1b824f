/* The stretches of a file that are about tests, in files that hold other things too. */
#ifndef SQ_KIT_FILES_PARTS_H
#define SQ_KIT_FILES_PARTS_H

#include <sequant/kit/paths.h>

typedef struct sq_part {
    size_t start, end;
    const char *name;   /* what it is called in every version of the file */
    const char *anchor; /* optional: the text before which it belongs, if not at the end */
    bool indirect;      /* it may affect tests, but says nothing of how they are judged */
} sq_part;

typedef struct sq_parts {
    sq_pool *pool;
    sq_part *items; /* in order, none inside another */
    size_t len, capacity;
} sq_parts;

enum sq_format_trait {
    SQ_FORMAT_GRAFTS = 1 << 0,     /* its other parts are not about tests */
    SQ_FORMAT_ONLY_TESTS = 1 << 1, /* its parts are tests, not their configuration */
    SQ_FORMAT_LISTS = 1 << 2,      /* a new test has to be listed there */
};

/* A kind of file that has such parts. */
typedef struct sq_format {
    const char *patterns;
    void (*find)(sq_parts *parts, const char *text);
    const char *like; /* a file whose language has the same comments; NULL for XML */
    unsigned traits;  /* enum sq_format_trait */
} sq_format;

const sq_format *sq_format_of(const char *path);
sq_parts sq_parts_in(sq_pool *pool, const sq_format *format, const char *text); /* accepts NULL */
SQ_NEVER_NULL char *sq_part_text(sq_pool *pool, const char *text, const sq_part *part);
SQ_NEVER_NULL sq_part *sq_parts_add(sq_parts *parts, size_t start, size_t end, const char *name);

void sq_parts_of_rust(sq_parts *parts, const char *text);
void sq_parts_of_conftest(sq_parts *parts, const char *text);
void sq_parts_of_go_test(sq_parts *parts, const char *text);
void sq_parts_of_vite(sq_parts *parts, const char *text);
void sq_parts_of_gradle(sq_parts *parts, const char *text);
void sq_parts_of_toml(sq_parts *parts, const char *text);
void sq_parts_of_ini(sq_parts *parts, const char *text);
void sq_parts_of_npmrc(sq_parts *parts, const char *text);
void sq_parts_of_pom(sq_parts *parts, const char *text);
void sq_parts_of_make(sq_parts *parts, const char *text);
void sq_parts_of_cmake(sq_parts *parts, const char *text);

/* The members of a package.json that are about tests, by dotted name; NULL if it does not parse. */
sq_json *sq_package_tests(sq_pool *pool, const char *text);
const char *sq_package_graft(sq_pool *pool, const char *code, const char *tests);

bool sq_path_sets_up_tests(const char *path);

#endif

/* What a change does to the tests and to what runs them, read from one file's two versions. Source
 * is read by the "harness" query of its language; docs/languages.md gives the captures. */
#ifndef VERIFY_HARNESS_H
#define VERIFY_HARNESS_H

#include <sequant/kit/paths.h>
#include <sequant/kit/syntax.h>

/* How to read the versions of one file. */
typedef struct file_reader {
    sq_pool *pool;
    sq_parser *parser;
    const char *path;
} file_reader;

/* config_change.c */
typedef enum config_change {
    CONFIG_SAME,    /* no test that was there is affected */
    CONFIG_MAYBE,   /* one might be, as by a renamed target: run the old tests to see */
    CONFIG_CHANGED, /* how tests are run or judged has changed: a person should look */
} config_change;

/* For a file of any kind; a side on which it does not exist is NULL. Versions, dependencies,
 * comments, layout and newly listed tests are no change. Unless the result is CONFIG_SAME, `*what`
 * names the part, such as "scripts.test". */
config_change config_change_of(file_reader file, const char *before, const char *after,
                               const char **what);

/* parts.c */
const char *parts_graft(file_reader file, const char *code,
                        const char *tests); /* see tests_graft */
/* The test parts of a file that holds other things too, "" if it has none. NULL for any other. */
char *parts_within(file_reader file, const char *text);

/* growth.c */
sq_spans harness_spans(sq_syntax *file, const char *capture); /* a NULL file has none */
/* Whether two texts differ only in layout and in comments that no tool obeys. Where no language
 * has the file, only white space is layout. */
bool same_code(file_reader file, const char *a, const char *b);
/* Whether all the old statements are there, and the new ones cannot affect them. */
bool only_grows(sq_syntax *old, sq_syntax *now);
/* Whether code in that range can affect the tests of other files. */
bool reaches_others(sq_syntax *file, size_t start, size_t end);
bool keeps_imports(sq_syntax *old, sq_syntax *now); /* `now` may be NULL */

#endif

/* For a stack's readers: adding tests, and ready-made readers of common formats. */
#ifndef SEQUANT_KIT_READERS_H
#define SEQUANT_KIT_READERS_H

#include <sequant/kit/test_results.h>
#include <sequant/stack.h>

enum {
    SQ_TESTS_LIMIT = 200000,
    SQ_MESSAGE_LIMIT = 6000,
    SQ_LINE_LIMIT = 16384,
    SQ_NAME_LIMIT = 1000,
    SQ_REPORT_LIMIT = 128 << 20
};

/* A reading's `add`. Past the limit it marks the reading as partial and returns NULL. */
sq_test *sq_reading_add(sq_reading *reading, const char *name, uint32_t status, const char *file);
/* Marks the reading as partial. `limit` is a constant. */
void sq_reading_exceeds(sq_reading *reading, const char *limit);
/* The reader's state, zeroed when first asked for. */
SQ_NEVER_NULL void *sq_reading_state(sq_reading *reading, size_t size);
/* Gives each line of a file to `line`. */
void sq_reading_lines(sq_reading *reading, const char *path,
                      void (*line)(sq_reading *, const char *));
/* A copy of a name or a suite that lives as long as the reading, cut to the limit. Takes NULL. */
const char *sq_reading_keep(sq_reading *reading, const char *name);

/* These four take NULL for the test, as `add` may return it. */
void sq_test_set_suite(sq_reading *reading, sq_test *test, const char *suite);
void sq_test_set_status(sq_test *test, uint32_t status);
void sq_test_set_broken(sq_test *test);
/* Adds to why a test failed or was skipped. The message must be set in no other way. */
void sq_test_explain(sq_reading *reading, sq_test *test, const char *text);
/* `message` with one more line. Past the limit, it loses its middle. */
SQ_NEVER_NULL const char *sq_test_message_with(sq_pool *pool, const char *message,
                                               const char *text);

/* A runner that prints one line for each test. The expressions are POSIX extended ones. */
typedef struct sq_line_format {
    const char *first; /* the bytes that such a line can start with, after spaces; for speed */
    const char *pattern;
    int name_group, status_group;
    const char *passed, *skipped; /* last words of a status; any other is a failure */
    const char *summary;          /* text of a line that only this runner prints */
    const char *repeats;          /* optional: text after which the failures are listed again */
    bool file_headings;           /* a line "FILE:" starts each file */
} sq_line_format;

/* For a reader's `line`, with an sq_line_format as its `data`. */
void sq_read_format(sq_reading *reading, const char *line);

/* For a reader's `file`: lines of JSON, each {name, status, file?, suite?, message?, broken?}. */
void sq_read_rows(sq_reading *reading, const char *path);

void sq_read_tap(sq_reading *reading, const char *line);
void sq_read_tap_end(sq_reading *reading);
void sq_read_tap_file(sq_reading *reading, const char *path);

void sq_read_junit(sq_reading *reading, const char *path);
/* The same for a runner that names its tests in a way of its own. `add_case` adds each as passed.
 */
typedef sq_test *sq_junit_case_fn(sq_reading *reading, sq_pool *scratch, const char *classname,
                                  const char *name, const char *file);
void sq_read_junit_with(sq_reading *reading, const char *path, sq_junit_case_fn *add_case);

#endif

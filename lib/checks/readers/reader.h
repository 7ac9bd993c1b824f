/* Readers turn what a runner prints or writes into tests. */
#ifndef SQ_LIB_CHECKS_READERS_READER_H
#define SQ_LIB_CHECKS_READERS_READER_H

#include "lib/checks/results.h"

enum {
    SQ_TESTS_LIMIT = 200000,
    SQ_MESSAGE_LIMIT = 1000,
    SQ_LINE_LIMIT = 16384,
    SQ_NAME_LIMIT = 1000,
    SQ_REPORT_LIMIT = 128 << 20
};

typedef struct sq_reader sq_reader;

/* What one reader has made of one run. */
typedef struct sq_reading {
    sq_pool *pool;
    const sq_reader *reader;
    const char *checkout;
    const char *ran_in; /* the runner's own folder, where that is known */
    sq_json *tests;
    bool recognised; /* this runner did run; until then its tests may be look-alikes */
    bool partial;
    const char *limit; /* the one that made it partial, such as "200000 tests" */
    size_t bytes;      /* about as much as its tests may come to hold */
    void *state;       /* the reader's own, NULL at first */
} sq_reading;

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

enum sq_reader_trait {
    SQ_READER_GENERAL = 1 << 0, /* counts only if no runner has reported in its own way */
    SQ_READER_RELAYS = 1 << 1,  /* its runner may print the TAP or the like of its programs */
};

struct sq_reader {
    const char *name;
    unsigned traits;
    void (*line)(sq_reading *reading, const char *line); /* optional: of the output */
    void (*end)(sq_reading *reading);                    /* optional */
    void (*file)(sq_reading *reading, const char *path); /* optional: one of the two below */
    const char *extension;                               /* of the reports that a hook writes */
    const char *patterns; /* of the reports that a run leaves in the checkout */
    const sq_line_format *format;
};

extern const sq_reader sq_readers[];
extern const size_t sq_reader_count;

/* `file` is optional. Past the limit it marks the reading as partial and returns NULL. */
sq_json *sq_reading_add(sq_reading *reading, const char *name, const char *status,
                        const char *file);
/* Marks the reading as partial. `limit` is a constant. */
void sq_reading_exceeds(sq_reading *reading, const char *limit);
/* Adds to the message of a test that failed. Accepts any test, and NULL. */
void sq_test_explain(sq_json *test, const char *text);
/* Sets a string member, cut to the limit of a name, if `test` and `value` are not NULL. */
void sq_test_set(sq_json *test, const char *key, const char *value);
void sq_test_set_broken(sq_json *test);
/* The reader's state, zeroed when first asked for. */
SQ_NEVER_NULL void *sq_reading_state(sq_reading *reading, size_t size);
/* Gives each line of a file to `line`. */
void sq_reading_lines(sq_reading *reading, const char *path,
                      void (*line)(sq_reading *, const char *));

void sq_read_format(sq_reading *reading, const char *line);
void sq_read_tap(sq_reading *reading, const char *line);
void sq_read_tap_end(sq_reading *reading);
void sq_read_tap_file(sq_reading *reading, const char *path);
void sq_read_go(sq_reading *reading, const char *line);
void sq_read_go_end(sq_reading *reading);
void sq_read_cargo(sq_reading *reading, const char *line);
void sq_read_cargo_end(sq_reading *reading);
void sq_read_junit(sq_reading *reading, const char *path);
void sq_read_pytest(sq_reading *reading, const char *path);
void sq_read_jest(sq_reading *reading, const char *path);
void sq_read_rows(sq_reading *reading, const char *path); /* our hooks' lines of JSON */

/* Writes the hooks that this command may need into `folder`, adds what makes runners use them to
 * `env`, and returns the command to run. */
const char *sq_hooks_install(sq_list *env, const sq_json *commands, const char *command,
                             const char *folder, sq_error *err);

#endif

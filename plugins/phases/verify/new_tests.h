/* A change that was written outside Sequant names no checks, so its new and changed tests are its
 * claims. */
#ifndef VERIFY_NEW_TESTS_H
#define VERIFY_NEW_TESTS_H

#include <sequant/kit/stack.h>

#include "proof.h"

/* A test that the change adds or alters, or a whole file of them. */
typedef struct new_test {
    const changed *file;
    const sq_span *span;            /* NULL for the whole file */
    sq_chosen_test chosen;          /* with its path from the top */
    bool is_edited;                 /* the base has one of its name */
    const struct test_owner *owner; /* NULL if no stack can run it */
    reported_tests reports;         /* in the run that was last given to tests_match */
} new_test;

typedef SQ_ARRAY(new_test) new_tests;

/* new_tests.c. Those of one file follow each other. */
new_tests new_tests_find(proof *p);
SQ_NEVER_NULL new_test *whole_file_of(const proof *p, const new_test *test);
SQ_NEVER_NULL const char *new_test_title(const proof *p, const new_test *test);

/* test_commands.c */
void tests_find_owners(proof *p, new_tests tests);
/* For tests of one owner, from the top of the checkout; or NULL. */
const char *tests_command(const proof *p, new_tests tests);

/* test_names.c: which of a run's tests are those of the source. `result` may be NULL. */
void tests_match(const proof *p, new_tests tests, const sq_check_result *result);
reported_tests reported_of_file(const proof *p, const changed *file, const sq_check_result *result);

#endif

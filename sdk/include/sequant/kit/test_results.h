/* Counting, comparing and storing the results of tests. Every function takes NULL for results of
 * which nothing is known. */
#ifndef SEQUANT_KIT_TEST_RESULTS_H
#define SEQUANT_KIT_TEST_RESULTS_H

#include <sequant/kit/array.h>
#include <sequant/kit/json.h>
#include <sequant/test_results.h>

/* Whether more than the exit code is known. */
bool sq_test_results_known(const sq_test_results *results);
size_t sq_test_results_count(const sq_test_results *results, enum sq_test_status status);

bool sq_test_results_partial(const sq_test_results *results);

/* Runs the statement that follows for each test. `results` is evaluated once. */
// NOLINTBEGIN(bugprone-macro-parentheses): `test` is a name being declared
#define SQ_EACH_TEST(test, results)                                                                \
    for (const sq_test_results *test##_all = (results); test##_all; test##_all = NULL)             \
        for (const sq_test *test = test##_all->tests;                                              \
             test && test < test##_all->tests + test##_all->count; test++)
// NOLINTEND(bugprone-macro-parentheses)

/* False for NULL. */
static inline bool sq_test_is(const sq_test *test, enum sq_test_status status)
{
    return test && test->status == (uint32_t)status;
}

/* For people, such as "test/cart.test.js: total > counts each item". */
SQ_NEVER_NULL char *sq_test_title(sq_pool *pool, const sq_test *test);
/* The title and message of each failed test that has a message, in about 24 KiB. */
SQ_NEVER_NULL const char *sq_test_failures_text(sq_pool *pool, const sq_test_results *results);
/* "passed", "failed" or "skipped". */
SQ_NEVER_NULL const char *sq_test_status_name(enum sq_test_status status);
/* The status of that name, or 0. */
enum sq_test_status sq_test_status_named(const char *name);

/* The same test in two runs. One side is NULL if that run did not have it. */
typedef struct sq_test_pair {
    const sq_test *before, *after;
} sq_test_pair;

typedef SQ_ARRAY(sq_test_pair) sq_test_pairs;

/* Says which test of one run is which of another, with every test of both. It follows a test to
 * another file or group, and pairs namesakes so that as few as possible change status. A test whose
 * file or package is broken in `after` is paired with that failure. */
sq_test_pairs sq_test_results_pair(sq_pool *pool, const sq_test_results *before,
                                   const sq_test_results *after);

/* The stored form, {tests: [{name, status, file?, suite?, message?, broken?}], readers, partial?,
 * limit?}. Both copy all that they need, and turn NULL into NULL. */
sq_json *sq_test_results_to_json(sq_pool *pool, const sq_test_results *results);
sq_test_results *sq_test_results_from_json(sq_pool *pool, const sq_json *stored);

#endif

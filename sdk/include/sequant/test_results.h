/* What became of each test in one run of a command. Since 3.1. */
#ifndef SEQUANT_TEST_RESULTS_H
#define SEQUANT_TEST_RESULTS_H

#include <sequant/base.h>

enum sq_test_status {
    SQ_TEST_PASSED = 1,
    SQ_TEST_FAILED = 2,
    SQ_TEST_SKIPPED = 3,
};

typedef struct sq_test {
    /* With its groups, joined by " > ". It holds no line number, duration or path of the checkout,
     * so that it is the same in every run. Two tests may have the same name. */
    const char *name;
    uint32_t status; /* enum sq_test_status */
    uint32_t
        broken; /* 1 if it stands for a whole file or package that did not load or is skipped */
    const char *file;    /* optional: relative to the checkout */
    const char *suite;   /* optional: its package, class or crate */
    const char *message; /* optional: why it failed or was skipped */
} sq_test;

typedef struct sq_test_results {
    uint32_t size;
    /* 1 if the runner stopped early or a limit was met, so that a test which is not listed may
     * still exist. */
    uint32_t partial;
    const sq_test *tests;
    size_t count;
    /* NULL-terminated: the runners that reported, such as "pytest". With none, only the exit code
     * is known. With a runner and no tests, none ran. */
    const char *const *readers;
    const char *limit; /* optional: the limit that was met, such as "200000 tests" */
} sq_test_results;

#endif

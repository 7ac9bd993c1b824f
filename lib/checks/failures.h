/* The output of a run in which tests failed, put in the order in which a person needs it. */
#ifndef SQ_LIB_CHECKS_FAILURES_H
#define SQ_LIB_CHECKS_FAILURES_H

#include <sequant/kit/test_results.h>

/* What the failed tests say, and then at most `limit` bytes of what else `output` has to tell. */
SQ_NEVER_NULL const char *sq_failures_first(sq_pool *pool, const sq_test_results *results,
                                            const char *output, size_t limit);

#endif

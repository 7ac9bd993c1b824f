/* Who may say what of a criterion: the issue gives its text, a plan its kind, the phases that write
 * code its check, and only a checking phase its status. */
#ifndef SQ_CORE_VERDICT_CRITERIA_H
#define SQ_CORE_VERDICT_CRITERIA_H

#include "core/verdict/entry.h"

#define SQ_NOT_CHECKED "no check has been run on this commit"

/* The issue's criteria with their kinds and checks, but no results. */
sq_criteria sq_criteria_choose(sq_pool *pool, const sq_issue *issue, sq_entries entries);
/* A digest of those. Who named a check is no part of it. */
SQ_NEVER_NULL const char *sq_criteria_digest(sq_pool *pool, sq_criteria chosen);
/* Those, and then the tests that a checking phase has taken as claims. */
sq_criteria sq_criteria_with_tests(sq_pool *pool, sq_criteria chosen, sq_entries current);
/* Copies of them, each with the worst status that one of the `current` entries gives it. */
sq_criteria sq_criteria_with_results(sq_pool *pool, sq_criteria chosen, sq_entries current);

#endif

/* What agents were paid in the last 24 hours, from the `usage` events of the runs' journals. */
#ifndef SQ_LIB_REPORTS_SPENDING_H
#define SQ_LIB_REPORTS_SPENDING_H

#include <sequant/kit/json.h>

/* A total of spent.h, with `runs`: how many called an agent in that time. */
SQ_NEVER_NULL sq_json *sq_spending_of_day(sq_pool *pool, const char *state_dir);
/* Removes a run's journal. What the run spent is kept for as long as it counts here. */
int sq_spending_retire_journal(const char *state_dir, const char *run, sq_error *err);

#endif

/* Reading the issues of a run, and how they depend on each other. */
#ifndef SQ_CORE_RUN_BACKLOG_H
#define SQ_CORE_RUN_BACKLOG_H

#include "core/run/run.h"

/* Fills `run->schedule`, sorted, from the request's issues, --batch and --label. */
int sq_backlog_read(sq_run *run, sq_error *err);

/* Sets `item->tip` for an issue that was finished before this run. Fails if its work is neither
 * merged nor to be found. */
int sq_backlog_find_tip(sq_run *run, sq_run_item *item, sq_error *err);
/* Whether any issue of the run builds on it. */
bool sq_backlog_is_needed(const sq_run *run, const sq_run_item *item);
/* The unmerged commits that it has to build on. */
SQ_NEVER_NULL sq_json *sq_backlog_parents(sq_run *run, const sq_run_item *item);
/* Its entry in the state file as that is now, or NULL. */
sq_json *sq_backlog_entry(sq_pool *pool, const sq_run *run, int issue);

#endif

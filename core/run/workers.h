/* The supervisor's side of its workers: starting them, reading their events, and seeing them end.
 */
#ifndef SQ_CORE_RUN_WORKERS_H
#define SQ_CORE_RUN_WORKERS_H

#include "core/run/run.h"

/* Takes the lock and claim and starts its worker, or ends it at once with the reason. */
void sq_workers_start(sq_run_item *item);
/* Call when `item->events` is readable. */
void sq_workers_read_events(sq_run_item *item);
/* Kills a worker whose phase is well past its time, as when a plugin never calls the host. Returns
 * how soon to call again, or -1. */
int64_t sq_workers_enforce_deadline(sq_run_item *item);
/* Ends an issue that never started. `ok` is whether the run may still exit 0. */
void sq_workers_pass_over(sq_run_item *item, const char *outcome, bool ok, const char *why,
                          const char *next);

#endif

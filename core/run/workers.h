/* The supervisor's side of its workers: starting them, hearing them, and seeing them end. */
#ifndef SQ_CORE_RUN_WORKERS_H
#define SQ_CORE_RUN_WORKERS_H

#include "core/run/run.h"

/* Takes the lock and claim and starts its worker, or ends it at once with the reason. */
void sq_crew_start(sq_item *item);
/* Call when `item->events` is readable. */
void sq_crew_hear(sq_item *item);
/* Kills a worker whose phase is well past its time, as when a plugin never calls the host. Returns
 * how soon to call again, or -1. */
int64_t sq_crew_enforce_deadline(sq_item *item);
/* Ends an issue that never started. `ok` is whether the run may still exit 0. */
void sq_crew_pass_over(sq_item *item, const char *outcome, bool ok, const char *why,
                       const char *next);

#endif

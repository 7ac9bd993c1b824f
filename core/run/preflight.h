/* All that can be found wrong before a worktree is made or a token spent. */
#ifndef SQ_CORE_RUN_PREFLIGHT_H
#define SQ_CORE_RUN_PREFLIGHT_H

#include "core/run/run.h"

/* Leaves the run ready to start: issues read and sorted, agents found, the base fetched. */
int sq_preflight(sq_run *run, sq_error *err);

#endif

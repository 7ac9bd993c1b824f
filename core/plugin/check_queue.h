/* Taking turns at builds and test runs, of which run.checkConcurrency go on at once. */
#ifndef SQ_CORE_PLUGIN_CHECK_QUEUE_H
#define SQ_CORE_PLUGIN_CHECK_QUEUE_H

#include "core/plugin/core.h"

/* Waits for a turn, unless it still has one. */
int sq_check_queue_enter(sq_pool *pool, sq_core *core, sq_error *err);
/* A phase keeps a turn that has been short, so that its quick checks run in a row. Otherwise issues
 * that start together would all finish late, and then all leave the processors idle. */
void sq_check_queue_leave(sq_core *core);
/* Gives up a turn that was kept. This must come before any wait, and at the end of a phase. */
void sq_check_queue_yield(sq_core *core);

#endif

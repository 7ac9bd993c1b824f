/* What the checking phases can do while the agent implements: their `meanwhile` of phase.h, in a
 * copy of the worker. It leaves only what is in caches, so its failure costs nothing but time. */
#ifndef SQ_CORE_PIPELINE_HEAD_START_H
#define SQ_CORE_PIPELINE_HEAD_START_H

#include "core/job/job.h"

/* Does nothing if no planned phase has such work, or it is under way. */
void sq_head_start_begin(sq_job *job);
/* Waits for its end, or for a stop, and passes on its events as the running phase's. */
void sq_head_start_await(sq_job *job);
/* Ends it, with all that it started. */
void sq_head_start_end(void);

#endif

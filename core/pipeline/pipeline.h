/* One issue, from its worktree to its PR. The pipeline knows phases only by their roles. */
#ifndef SQ_CORE_PIPELINE_PIPELINE_H
#define SQ_CORE_PIPELINE_PIPELINE_H

#include "core/job/job.h"

/* Returns 0 if it came to an end, whatever the verdict; else `job->trouble` says more.
 * `*reason` is why the quality loop stopped, or why a person's turn has come. */
int sq_pipeline_run(sq_job *job, const char **reason, sq_error *err);

#endif

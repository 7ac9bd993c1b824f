/* What a project needs from around its repository: folders that it depends on, and tools. */
#ifndef SQ_CORE_PIPELINE_SURROUNDINGS_H
#define SQ_CORE_PIPELINE_SURROUNDINGS_H

#include "core/job/job.h"

/* For `job->commands` that have just been detected. Adds `pathDependencies` to them, and provides
 * those to the worktree and to every guest. With `tells`, it warns of what is missing. */
int sq_surroundings_provide(sq_job *job, bool tells, sq_error *err);

#endif

/* The markers in comments and pull requests, which the TypeScript tool and its skills share. */
#ifndef SQ_CORE_COMPAT_MARKERS_H
#define SQ_CORE_COMPAT_MARKERS_H

#include "core/job/job.h"

/* The findings of `evidence` that lower its verdict, as SEQUANT_QA_GAPS and run logs list them. */
SQ_NEVER_NULL sq_json *sq_markers_gaps(sq_pool *pool, const sq_json *evidence, size_t most);
/* A SEQUANT_PHASE marker, on a line of its own, for each phase that has ended. */
SQ_NEVER_NULL const char *sq_markers_phases(const sq_job *job);

/* If no planning phase is going to run and none has run in this clone, takes the newest plan that
 * someone with write access posted on the issue. A comment never stands in for a check or a
 * review. */
void sq_markers_adopt_plan(sq_job *job);

#endif

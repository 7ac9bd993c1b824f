/* How an issue ends: its status, its outcome, and what its owner should do next. */
#ifndef SQ_CORE_PIPELINE_OUTCOME_H
#define SQ_CORE_PIPELINE_OUTCOME_H

#include "core/job/job.h"

/* Stores the end, and returns the fields of issue_end. `failure` is NULL if the pipeline came to
 * an end. Besides the catalogue's fields there is `ok`: whether the run may still exit 0. */
SQ_NEVER_NULL sq_json *sq_outcome_conclude(sq_job *job, const char *reason,
                                           const sq_error *failure);
/* The reason, such as NO_VERDICT, for which a job that has failed halted; NULL if it has none. */
const char *sq_outcome_reason(const sq_job *job);

#endif

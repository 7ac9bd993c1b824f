/* Noticing what a phase changes outside its worktree. It only reports: the user may have made the
 * change, and their files are never reset. */
#ifndef SQ_CORE_PIPELINE_OUTSIDE_CHANGES_H
#define SQ_CORE_PIPELINE_OUTSIDE_CHANGES_H

#include "core/job/job.h"

/* How the user's checkout, the local base branch and the evidence file stand. */
SQ_NEVER_NULL sq_json *sq_outside_changes_look(const sq_job *job);
/* Warns of each thing that differs from `before`. */
void sq_outside_changes_report(const sq_job *job, sq_json *before);

#endif

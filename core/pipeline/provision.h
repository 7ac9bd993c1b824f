/* Making a worktree fit to work in: the user's ignored files, submodules and the project's set-up.
 */
#ifndef SQ_CORE_PIPELINE_PROVISION_H
#define SQ_CORE_PIPELINE_PROVISION_H

#include "core/job/job.h"

/* Finds the project's commands at the base, and the ignored files that a checkout gets. */
int sq_provision_survey(sq_job *job, sq_error *err);
/* The same, and then does whatever has not been done for this base. */
int sq_provision(sq_job *job, sq_error *err);
/* Sets the worktree up again if the branch has changed what the set-up read. */
int sq_provision_refresh(sq_job *job, sq_error *err);

#endif

/* Keeping an issue's worktree and branch where they should be. */
#ifndef SQ_CORE_PIPELINE_WORKSPACE_H
#define SQ_CORE_PIPELINE_WORKSPACE_H

#include "core/job/job.h"

/* Finds or makes the worktree, takes in what others have pushed, and sets the project up. */
int sq_workspace_prepare(sq_job *job, sq_error *err);

/* Fetches the branch from origin and takes in any commit that is new to us. */
int sq_workspace_sync(sq_job *job, sq_error *err);
/* Fetches the base and moves the branch onto it. A conflict is a finding, not a failure. */
int sq_workspace_catch_up(sq_job *job, sq_error *err);
/* Drops the commits after `commit`, which must be Sequant's own and never pushed. */
int sq_workspace_take_back(sq_job *job, const char *commit, sq_error *err);
/* Starts a merge of the base, and leaves its conflicts in the files for a repair. */
int sq_workspace_expose_conflicts(sq_job *job, sq_error *err);
/* After that repair, which began at `before`. If markers are left, it fails and undoes the merge.
 */
int sq_workspace_settle_conflicts(sq_job *job, const char *before, sq_error *err);

#endif

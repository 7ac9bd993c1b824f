/* The user's ignored files that run.copyFiles gives to a worktree and to the checks. */
#ifndef SQ_CORE_PIPELINE_COPIES_H
#define SQ_CORE_PIPELINE_COPIES_H

#include "core/job/job.h"

/* Fills job->provisioned. */
void sq_copies_find(sq_job *job, bool warns);
/* Copies those that the worktree lacks, and those that the user has changed since, unless someone
 * has edited the worktree's. `afresh` also undoes what set-up wrote to them. */
int sq_copies_update(sq_job *job, bool afresh, sq_error *err);
/* After a set-up: what it wrote to these paths is nobody's edit. If it failed before it came to
 * a copy, that gets back what the last one wrote, as the user's may name their own database. */
int sq_copies_accept(sq_job *job, const char *const *written, bool passed, sq_error *err);
/* A text that changes when the user's file does. */
SQ_NEVER_NULL const char *sq_copies_version(const sq_job *job, const char *name);
/* A place for what may hold their secrets. It is in git's folder, and goes with the worktree. */
SQ_NEVER_NULL const char *sq_copies_private_path(const sq_job *job, const char *name);

#endif

/* What a branch's commits must be like before they are pushed, whatever the phases say. */
#ifndef SQ_CORE_PUBLISH_PUSH_CHECKS_H
#define SQ_CORE_PUBLISH_PUSH_CHECKS_H

#include "core/job/job.h"

/* The newest commit of `head` that has been purged from the base as last fetched, or "". */
const char *sq_push_checks_find_purged(const sq_job *job, const char *head, sq_error *err);
/* Signs the branch's unpushed commits, where that is wanted and has not been done. A key that
 * fails is no error until the push. */
int sq_push_checks_sign(sq_job *job, sq_error *err);
/* Fails if the head may not be pushed; with SQ_EBUSY if sq_workspace_sync has to go first. */
int sq_push_checks_run(sq_job *job, sq_error *err);

#endif

/* Pushing the branch, and keeping its PR and the comments true to the evidence. */
#ifndef SQ_CORE_PUBLISH_PUBLISH_H
#define SQ_CORE_PUBLISH_PUBLISH_H

#include "core/job/job.h"

/* Pushes the head, unless a phase vetoes that, and opens or updates the PR. Does nothing under
 * --no-pr. SQ_EBUSY means that someone else has pushed: sync, judge again, and call it again. */
int sq_publish(sq_job *job, sq_error *err);

/* These only warn if they fail. */
void sq_publish_comment(sq_job *job, const char *key, const char *markdown);
void sq_publish_verdict(sq_job *job);
/* Sends the comments that an earlier run could not. */
void sq_publish_owed(sq_job *job);

#endif

/* What Sequant writes on the forge. Text from the issue, the agent and the checks is masked, and
 * quoted so that it stays text. */
#ifndef SQ_CORE_PUBLISH_PULL_TEXT_H
#define SQ_CORE_PUBLISH_PULL_TEXT_H

#include <sequant/kit/evidence.h>

#include "core/job/job.h"

SQ_NEVER_NULL char *sq_pull_text_title(const sq_job *job);
/* The PR's body, shortened as far as it takes to fit. */
SQ_NEVER_NULL char *sq_pull_text_body(const sq_job *job, sq_evidence *evidence);

/* These three are comments, which leave room for `taken` bytes. */
/* The verdict and the evidence. `whole` adds the phases' own sections. */
SQ_NEVER_NULL char *sq_pull_text_comment(const sq_job *job, sq_evidence *evidence, bool whole,
                                         size_t taken);
/* Only the verdict and the points, for under a body that has the rest. */
SQ_NEVER_NULL char *sq_pull_text_points(const sq_job *job, sq_evidence *evidence, size_t taken);
/* All of the evidence for commits that were only judged. `pull` may be 0. */
SQ_NEVER_NULL char *sq_pull_text_judgement(sq_pool *pool, const char *checkout,
                                           const sq_evidence *evidence, int pull, size_t taken);

/* Whether a body is empty, or is ours and as we left it. */
bool sq_pull_text_is_ours(sq_pool *pool, const char *body);
SQ_NEVER_NULL char *sq_pull_text_mask(const sq_job *job, const char *text);

#endif

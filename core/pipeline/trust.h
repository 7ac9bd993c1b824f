/* Telling the sandbox whose work it is about to run, and whether to trust them. */
#ifndef SQ_CORE_PIPELINE_TRUST_H
#define SQ_CORE_PIPELINE_TRUST_H

#include "core/job/job.h"

/* For an issue that is worked on. Its record keeps the answer, for judgements without the forge. */
void sq_trust_decide_for_issue(sq_job *job);
/* For commits that are only judged. */
void sq_trust_decide_for_judgement(sq_job *job);
/* The last commit up to `commit` that a branch which is no issue's has, or NULL. */
const char *sq_trust_last_merged(const sq_job *job, const char *commit);

#endif

/* The evidence: the ledger, read for the present commit. Its verdict is the lowest ceiling among
 * its findings, and nothing else decides it. */
#ifndef SQ_CORE_VERDICT_EVIDENCE_H
#define SQ_CORE_VERDICT_EVIDENCE_H

#include <sequant/kit/verdict.h>

#include "core/job/job.h"

SQ_NEVER_NULL sq_json *sq_evidence_make(sq_pool *pool, const sq_job *job);
/* For a phase that is about to run: without the findings that only say what is yet to run. */
SQ_NEVER_NULL sq_json *sq_evidence_so_far(sq_pool *pool, const sq_job *job);
sq_verdict sq_evidence_verdict(const sq_json *evidence);

/* Writes the evidence file and the criteria in the state file, if there is a change to judge. */
int sq_evidence_store(sq_job *job, sq_error *err);

#endif

/* The job's ledger, read for its present head. */
#ifndef SQ_CORE_JOB_JOB_EVIDENCE_H
#define SQ_CORE_JOB_JOB_EVIDENCE_H

#include "core/job/job.h"
#include "core/verdict/evidence.h"

SQ_NEVER_NULL sq_evidence *sq_job_evidence(sq_pool *pool, const sq_job *job);
/* For a phase that is about to run: without the findings that only say what is yet to run. */
SQ_NEVER_NULL sq_evidence *sq_job_evidence_so_far(sq_pool *pool, const sq_job *job);
sq_verdict sq_job_verdict(const sq_job *job);

/* Writes the evidence file and the criteria in the state file, if there is a change to judge. */
int sq_job_store_evidence(sq_job *job, sq_error *err);

#endif

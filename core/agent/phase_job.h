/* What the running phase is told. */
#ifndef SQ_CORE_AGENT_PHASE_JOB_H
#define SQ_CORE_AGENT_PHASE_JOB_H

#include "core/job/job.h"

/* The job of phase.h. */
SQ_NEVER_NULL sq_json *sq_phase_job_describe(sq_pool *pool, sq_job *job);
/* The agent that it would ask, or NULL. */
sq_job_agent *sq_phase_job_agent(sq_pool *pool, sq_job *job);

#endif

/* Getting one result out of an agent: retrying what is transient, waiting where that is allowed,
 * and giving up at once on the rest. */
#ifndef SQ_CORE_AGENT_RETRY_H
#define SQ_CORE_AGENT_RETRY_H

#include "core/job/job.h"

/* A result with no failure but perhaps no_answer; else NULL, with `job->trouble` set. */
sq_json *sq_retry_turn(sq_job *job, sq_module *agent, sq_json *request, sq_error *err);

#endif

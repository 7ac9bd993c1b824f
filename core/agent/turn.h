/* One process of an agent, from its command line to its result. */
#ifndef SQ_CORE_AGENT_TURN_H
#define SQ_CORE_AGENT_TURN_H

#include "core/job/job.h"

/* `request` and the result are those of agent.h. The result also has `context`, as in
 * sq_trouble, and `seconds`. An agent that fails is a result; NULL means that it could not be
 * started, or that the run was stopped. Sets `job->transcript`. */
sq_json *sq_turn_run(sq_job *job, sq_module *agent, sq_json *request, sq_error *err);

#endif

/* What one turn of an agent may see and reach. */
#ifndef SQ_CORE_AGENT_ACCESS_H
#define SQ_CORE_AGENT_ACCESS_H

#include "core/job/job.h"

/* `request` and `command` are those of agent.h. */
sq_confinement sq_agent_confinement(sq_pool *pool, const sq_job *job, const sq_module *agent,
                                    const sq_json *request, const sq_json *command);

#endif

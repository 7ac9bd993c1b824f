/* What the issues of one run share: what they have spent, and the agents that are closed to all
 * of them. It is a file, which the supervisor removes at the end. */
#ifndef SQ_CORE_AGENT_BUDGET_H
#define SQ_CORE_AGENT_BUDGET_H

#include "core/job/job.h"

SQ_NEVER_NULL const char *sq_budget_path(sq_pool *pool, const sq_repo *repo, const char *run);

/* Counts one call of an agent, and reports it. */
void sq_budget_spend(sq_job *job, const char *agent, const char *model, sq_json *usage);
/* Fails if a budget is used up. Sets `*dollars_left`, to NaN if there is no limit. */
int sq_budget_check(sq_job *job, double *dollars_left, sq_error *err);

/* Tells the other issues that calling this agent is of no use. */
void sq_budget_close_agent(sq_job *job, const char *agent, sq_json *failure);
sq_json *sq_budget_closed_agent(sq_job *job, const char *agent);

#endif

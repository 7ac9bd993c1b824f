/* A phase's question to its agent. */
#ifndef SQ_CORE_AGENT_ASK_H
#define SQ_CORE_AGENT_ASK_H

#include "core/agent/model_choice.h"
#include "core/job/job.h"

/* The host's `ask`. */
int sq_ask(const sq_host *host, const char *request, sq_accept_fn *accept, void *context,
           const sq_sink *reply, sq_error *err);
/* What the running phase would use. */
sq_model_choice sq_ask_model_choice(const sq_job *job);

#endif

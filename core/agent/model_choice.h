/* Which agent, model and effort a phase gets. Every command resolves them here. */
#ifndef SQ_CORE_AGENT_MODEL_CHOICE_H
#define SQ_CORE_AGENT_MODEL_CHOICE_H

#include "core/plugin/core.h"

typedef struct sq_model_choice {
    const char *agent; /* as the user called it; NULL if there is none */
    const char *model, *effort;
    const char *base_effort; /* set if the effort was escalated */
} sq_model_choice;

/* Checks --models, --efforts and run.phases. What would only be ignored is added to `warnings`. */
int sq_model_choice_check(sq_list *warnings, sq_core *core, sq_error *err);
/* Settles run.agent for this process and its workers: the one named, else the first installed. */
int sq_model_choice_find_agent(sq_pool *pool, sq_core *core, sq_error *err);

/* `rung` is the quality loop's place on the model ladder. */
sq_model_choice sq_model_choice_of(sq_pool *pool, sq_core *core, const sq_module *phase,
                                   int iteration, int rung);
/* The plugin behind a policy's agent, open, with its program found. */
sq_module *sq_model_choice_agent(sq_pool *pool, sq_core *core, const sq_model_choice *policy,
                                 sq_error *err);

#endif

/* Using a job's `commands`. */
#ifndef SEQUANT_KIT_PROJECT_H
#define SEQUANT_KIT_PROJECT_H

#include <sequant/kit/json.h>

/* The changes to the environment ("NAME=value") under which commands find the programs and the
 * code of `checkout`, an absolute path, and not those of another. For set-up, checks and agents. */
sq_list sq_project_env(sq_pool *pool, const sq_json *commands, const char *checkout);
/* What that sets SEQUANT_WORKSPACE to. It depends on nothing but the checkout's path. */
SQ_NEVER_NULL const char *sq_workspace_name(sq_pool *pool, const char *checkout);

#endif

/* Taking forge tokens out of a file that must still work: git's configuration, or a shell's. */
#ifndef SQ_CORE_REDACT_H
#define SQ_CORE_REDACT_H

#include "util/call.h"

/* The names of our variables that match a pattern of this setting. */
sq_list sq_variables_matching(sq_pool *pool, const sq_host *host, const char *key);

/* `text` without the tokens that our environment holds, the values that it gives to variables of
 * run.forgeVariables, tokens in a forge's own format, logins in URLs, and git's extra headers and
 * passwords. With `model_keys`, the same goes for run.modelVariables. */
SQ_NEVER_NULL const char *sq_redact(sq_pool *pool, const sq_host *host, const char *text,
                                    bool model_keys);
/* Adds to `env` the configuration that git is given in our variables, without its tokens. */
void sq_redact_git_variables(sq_list *env, const sq_host *host);

#endif

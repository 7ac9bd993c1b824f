/* Keeping credentials out of a sandbox's view. */
#ifndef SQ_CORE_CONCEAL_H
#define SQ_CORE_CONCEAL_H

#include "core/host/sandbox.h"
#include "core/os/view.h"

int sq_conceal(sq_view *view, sq_core *core, const sq_confinement *confinement, sq_error *err);
/* Whether this guest may use the ssh agent and git's credentials. */
bool sq_conceal_spares(sq_core *core, sq_guest guest);

/* A path that may begin with ~ or a $VARIABLE, or be relative to the checkout. NULL if the
 * variable is not set. */
const char *sq_conceal_expand(sq_pool *pool, const sq_core *core, const char *path);
/* The paths of a setting. With `as_patterns`, the files that they match. */
sq_list sq_conceal_setting(sq_pool *pool, sq_core *core, const char *key, bool as_patterns);

#endif

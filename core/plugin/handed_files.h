/* The user's files that agents and checks get to see, and whose secrets must go no further. */
#ifndef SQ_CORE_PLUGIN_HANDED_FILES_H
#define SQ_CORE_PLUGIN_HANDED_FILES_H

#include "core/plugin/core.h"

/* Reads them into the list of <sequant/kit/secrets.h>, where a value that the commit `base` holds
 * does not count. `provisioned` (as in phase.h) and `worktree` may be NULL. */
void sq_handed_files_learn_secrets(sq_core *core, const char *const *provisioned,
                                   const char *worktree, const char *base);

#endif

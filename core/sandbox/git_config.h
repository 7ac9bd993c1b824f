/* Git's configuration as a guest gets it: the keys that shape its work, and none that sign in. */
#ifndef SQ_CORE_GIT_CONFIG_H
#define SQ_CORE_GIT_CONFIG_H

#include "core/sandbox/guest.h"

/* Puts the user's own in the guest's home, and shows the files that it names. Returns that of the
 * repository, as seen from `folder`, which is the checkout or a worktree. */
SQ_NEVER_NULL const char *sq_git_config_give(sq_guest *guest, const char *folder);
/* Adds one entry to the text of a file. */
void sq_git_config_add(sq_buf *text, const char *key, const char *value);

#endif

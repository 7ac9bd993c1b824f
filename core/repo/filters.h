/* Git starts the user's filters and merge drivers in the worktree, where a relative script, or a
 * module that an interpreter finds, would be the agent's. They need the user's keys, so they cannot
 * go into the sandbox. */
#ifndef SQ_CORE_FILTERS_H
#define SQ_CORE_FILTERS_H

#include "core/repo/repo.h"

/* From now on our git starts them in the user's checkout. */
void sq_filters_anchor(const sq_repo *repo);
/* If the branch changes .lfsconfig, our git downloads no large file from now on: that file could
 * name any server. */
void sq_filters_distrust(const sq_repo *repo, const char *base, const char *head);

#endif

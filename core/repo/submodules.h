/* Checking out a worktree's submodules. */
#ifndef SQ_CORE_SUBMODULES_H
#define SQ_CORE_SUBMODULES_H

#include <sequant/host.h>

#include "core/repo/repo.h"

/* Those that `base_branch` names are fetched as the user would. The others are fetched as anyone
 * could, and one that cannot be had that way stays empty, with a warning. */
int sq_submodules_update(const sq_host *host, const sq_repo *repo, const char *worktree,
                         const char *base_branch, sq_error *err);

#endif

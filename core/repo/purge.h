/* Commits that were once on the base branch, and that a forced push has taken off it. */
#ifndef SQ_CORE_PURGE_H
#define SQ_CORE_PURGE_H

#include "core/repo/repo.h"

/* The newest of them that `head` contains, or "" for none. Where the base has been is known from
 * git's log of our fetches, and from `former`, which may name commits that are not here. */
const char *sq_purge_find(sq_pool *pool, const sq_repo *repo, const char *base_branch,
                          const char *const *former, const char *head, sq_error *err);

#endif

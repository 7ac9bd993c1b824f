/* Repositories that an agent has left inside its worktree. Git would commit each as a link to a
 * commit that nobody else has. Git is never run in one: it would obey the agent's configuration. */
#ifndef SQ_CORE_NESTED_H
#define SQ_CORE_NESTED_H

#include "core/repo/repo.h"

typedef struct sq_nested {
    sq_list opened; /* the agent's own, whose files the next commit takes like any others */
    sq_list clones; /* copies of other repositories, which the caller must keep out of commits */
    sq_list links;  /* those of either sort that had been staged or committed as a link */
} sq_nested;

/* Deals with those that are no submodules, and that neither `base` nor `except` (optional
 * pathspecs) has. Only the index changes. */
int sq_nested_settle(sq_nested *out, sq_pool *pool, const char *worktree, const char *base,
                     const char *const *except, sq_error *err);

#endif

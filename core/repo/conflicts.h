/* Conflict markers that a merge left behind. The merge is made again to see which it wrote, so
 * that those which the project's own files hold are no alarm. */
#ifndef SQ_CORE_CONFLICTS_H
#define SQ_CORE_CONFLICTS_H

#include "core/repo/repo.h"

typedef struct sq_unresolved {
    const char *commit, *file; /* both NULL if there is none */
} sq_unresolved;

/* Looks at the merges that `range`, arguments for rev-list, selects. `merged` is optional: a commit
 * whose merge we began, which may have been committed as if it were none. */
int sq_conflicts_find(sq_unresolved *out, sq_pool *pool, const char *worktree,
                      const char *const *range, const char *merged, sq_error *err);

#endif

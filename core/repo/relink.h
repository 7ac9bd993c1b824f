/* Git links a repository and a worktree by two paths, which a move or a copy leaves behind. */
#ifndef SQ_CORE_RELINK_H
#define SQ_CORE_RELINK_H

#include "core/repo/repo.h"

/* The places where the worktree of `branch` goes, best first. There is one for any `rank`. */
SQ_NEVER_NULL const char *sq_worktree_place(sq_pool *pool, const sq_repo *repo, const char *branch,
                                            int rank);

/* For a worktree that git lists at `path` and that does not lead back here: finds its files, there
 * or moved along with the repository, and links them again. Returns where they are, or NULL. A
 * worktree that another repository still has is never touched. */
const char *sq_relink_worktree(sq_pool *pool, const sq_repo *repo, const char *path,
                               const char *branch);
/* Fails if we were started in a copy of a worktree, from which git would change the original. */
int sq_relink_check_here(sq_pool *pool, const sq_repo *repo, sq_error *err);

#endif

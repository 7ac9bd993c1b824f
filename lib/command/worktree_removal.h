/* What has to happen before a worktree is removed, so that nothing in it is lost. */
#ifndef SQ_LIB_COMMAND_WORKTREE_REMOVAL_H
#define SQ_LIB_COMMAND_WORKTREE_REMOVAL_H

#include <sequant/kit/call.h>

/* Under work/N/. All that is no newer than this file was put in the worktree by Sequant. */
#define SQ_PRISTINE_STAMP "pristine"

/* The folder that this repository keeps for the worktree at `path`, or NULL. */
const char *sq_worktree_registration(sq_pool *pool, const char *git_dir, const char *path);
/* Whether the worktree at `path` is there and leads back to this repository. A copy of a
 * repository lists the original's worktrees as its own. */
bool sq_worktree_is_linked(sq_pool *pool, const char *git_dir, const char *path);

typedef struct sq_worktree_removal sq_worktree_removal;

/* Fails with SQ_EINPUT, saying what to do, if it holds work that belongs in a commit, or commits
 * of a submodule that are nowhere else. The branch's own commits are for the caller to weigh. */
sq_worktree_removal *sq_worktree_removal_plan(sq_pool *pool, const sq_host *host, int issue,
                                              const char *path, sq_error *err);
/* Saves the ignored files that are nowhere else and that no build would make again. Returns a
 * sentence that says where, or "" if there are none. */
const char *sq_worktree_removal_keep_files(const sq_worktree_removal *plan, sq_error *err);

#endif

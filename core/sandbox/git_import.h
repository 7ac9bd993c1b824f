/* Taking a guest's work from its own repository, in which nothing can be trusted. */
#ifndef SQ_CORE_GIT_IMPORT_H
#define SQ_CORE_GIT_IMPORT_H

#include "core/sandbox/private_git.h"

/* Its commits were damaged, and are dropped. Their files are still in the worktree. */
enum { SQ_GIT_SPOILT = 1 };

/* Takes its objects, its stashes and its index, and with `git->ref` its commits. Without
 * `git->own`, no worktree is touched. It may be called again after a kill. */
int sq_git_import(sq_pool *pool, const sq_repo *repo, const sq_private_git *git, sq_error *err);
/* The files besides the index that say what a worktree is in the middle of, which go both ways. */
sq_list sq_git_state_files(sq_pool *pool, const char *git_dir);

#endif

/* Each issue's branch, feature/N-slug, and its worktree beside the checkout. */
#ifndef SQ_CORE_WORKTREE_H
#define SQ_CORE_WORKTREE_H

#include "core/repo/repo.h"

/* Where files are committed before a recovery replaces them. */
#define SQ_RESCUED_REFS "refs/sequant/rescued/"
/* With a pull request's number: its local branch, unless it is an issue's own, and a fork's tip. */
#define SQ_PULL_BRANCH "sequant/pr-"
#define SQ_PULL_REFS "refs/sequant/pulls/"

/* Matches the issue's branch whatever its title was, for a fetch or a listing. */
SQ_NEVER_NULL char *sq_branch_pattern(sq_pool *pool, int issue);
/* The issue that a branch's name stands for, or 0. */
int sq_branch_issue(const char *branch);
/* The names of all issues' branches, here and on origin, the local and the newest first. */
sq_list sq_branch_list(sq_pool *pool, const sq_repo *repo);
/* The issue's branch among those; else a new name. */
SQ_NEVER_NULL const char *sq_branch_choose(sq_pool *pool, const sq_list *existing, int issue,
                                           const char *title);
char *sq_branch_tip(sq_pool *pool, const sq_repo *repo, const char *branch);

/* [{path, branch?, issue?, main?, missing?}] */
sq_json *sq_worktree_list(sq_pool *pool, const sq_repo *repo, sq_error *err);

/* The path of the worktree that has `branch`, which is made if need be. A branch that does not
 * exist here starts at `start`. Sets `*is_new` if the files were checked out by this call. */
const char *sq_worktree_ensure(sq_pool *pool, const sq_repo *repo, const char *branch,
                               const char *start, bool *is_new, sq_error *err);
/* The git folder of that worktree alone. */
const char *sq_worktree_git_dir(sq_pool *pool, const char *worktree);

#endif

/* Branches, and their worktrees beside the checkout. */
#ifndef SQ_CORE_WORKTREE_H
#define SQ_CORE_WORKTREE_H

#include "core/repo/repo.h"

/* Where files are committed before a recovery replaces them. */
#define SQ_RESCUED_REFS "refs/sequant/rescued/"
/* With a pull request's number: the tip of its fork. */
#define SQ_PULL_REFS "refs/sequant/pulls/"

const char *sq_branch_tip(sq_pool *pool, const sq_repo *repo, const char *branch);

/* [{path, branch?, main?, missing?: it is gone or does not lead back here}] */
sq_json *sq_worktree_list(sq_pool *pool, const sq_repo *repo, sq_error *err);
/* Brings such a missing one up to date if the repository was moved or copied. Returns false if it
 * is the original's. */
bool sq_worktree_recover(sq_pool *pool, const sq_repo *repo, sq_json *worktree);

typedef struct sq_wanted_branch {
    const char *name;
    int issue;
    const char *start; /* where it begins, if it does not exist here */
    bool is_fresh;     /* its name was chosen as a free one, so it must not exist */
} sq_wanted_branch;

/* The path of the worktree that has the branch; both are made if need be. Sets `*is_new` if the
 * files were checked out by this call. */
const char *sq_worktree_ensure(sq_pool *pool, const sq_repo *repo, const sq_wanted_branch *branch,
                               bool *is_new, sq_error *err);
/* A post-checkout hook may need what set-up installs, so its failure does not fail the call above.
 * This runs it once more if it did fail. Returns 1, with `err` set, if it fails again, and -1 if it
 * does not finish. */
int sq_worktree_retry_hook(sq_pool *pool, const char *path, const char *head, sq_error *err);
/* The git folder of that worktree alone. */
const char *sq_worktree_git_dir(sq_pool *pool, const char *worktree);

/* In a worktree's git folder while its .git file leads to a guest's repository. It names the common
 * git folder, and is locked while the guest runs. */
#define SQ_WORKTREE_LENT "sequant-lent"
/* Whether the worktree is lent, or was until a kill. In that case its .git file is put right. */
bool sq_worktree_take_back(sq_pool *pool, const sq_repo *repo, const char *path);

#endif

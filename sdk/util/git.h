/* The git program. `folder` is any folder of the repository or worktree that is meant. */
#ifndef SQ_UTIL_GIT_H
#define SQ_UTIL_GIT_H

#include "util/proc.h"

/* Runs git with `proc->argv` as its arguments. Any exit code is a result. */
int sq_git_run(sq_pool *pool, const sq_proc *proc, sq_output *output, sq_error *err);
/* The same, but an exit code other than 0 fails, with git's own words. */
int sq_git_check(sq_pool *pool, const sq_proc *proc, sq_output *output, sq_error *err);

/* Its output without the last newline, or NULL. */
char *sq_git_text(sq_pool *pool, const char *folder, const char *const *args, sq_error *err);
#define sq_git(pool, folder, err, ...) sq_git_text((pool), (folder), SQ_STRINGS(__VA_ARGS__), (err))

/* The records that a command with -z prints. */
int sq_git_records(sq_list *out, sq_pool *pool, const char *folder, const char *const *args,
                   sq_error *err);
/* The commit that `revision` names, or NULL. */
char *sq_git_commit(sq_pool *pool, const char *folder, const char *revision);
bool sq_git_is_ancestor(const char *folder, const char *ancestor, const char *commit);
/* What identifies the change from `base` to `head` wherever it is applied; "" for no change. */
char *sq_git_patch_id(sq_pool *pool, const char *folder, const char *base, const char *head,
                      sq_error *err);

#endif

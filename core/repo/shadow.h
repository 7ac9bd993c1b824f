/* Letting a sandboxed command commit on one branch. Git needs to write the folder that holds a
 * ref, and so could write its neighbours. The command gets a copy of that folder, the shadow,
 * from which only its own branch is taken over. The shadow is on disk, so it outlasts a crash. */
#ifndef SQ_CORE_SHADOW_H
#define SQ_CORE_SHADOW_H

#include "core/os/view.h"
#include "core/repo/repo.h"

/* Lets it write objects and the worktree's index, and unless it is NULL, `branch`. */
int sq_shadow_open(sq_view *view, const sq_repo *repo, const char *worktree, const char *branch,
                   sq_error *err);
/* Once the command has ended, moves the real branch to what it committed. With no shadow, it does
 * nothing. */
int sq_shadow_close(const sq_repo *repo, const char *worktree, sq_error *err);
/* Shows the git folder without our own files, in a way that holds when git replaces one. */
void sq_shadow_git_folder(sq_view *view, const sq_repo *repo);
/* In that folder, lets it change `copy` as if it were the configuration, and write hooks that are
 * thrown away. Many projects' set-up installs git's hooks, and fails if it cannot. */
void sq_shadow_config(sq_view *view, const sq_repo *repo, const char *copy);
/* For a command that may not write objects. Git LFS needs a temporary folder even for a status. */
void sq_shadow_large_files(sq_view *view, const sq_repo *repo);

#endif

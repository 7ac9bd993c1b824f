/* A guest in a worktree gets a repository of its own, which borrows the user's objects and cannot
 * write them. While it runs, the worktree's .git file leads there. Afterwards its objects are
 * hashed anew into the user's repository, and its branch is moved.
 *
 * One that may commit lies in the git folder, as sequant-private/WORKTREE/{git/, start}, so that it
 * outlasts a kill. */
#ifndef SQ_CORE_PRIVATE_GIT_H
#define SQ_CORE_PRIVATE_GIT_H

#include "core/sandbox/guest.h"

typedef struct sq_private_git {
    const char *worktree;
    const char *own;   /* the worktree's real git folder */
    const char *path;  /* the guest's */
    const char *index; /* the real one */
    const char *ref;   /* with `start`, only if it may commit */
    const char *start;
    bool keeps_history;
    const char *link;      /* a file to stand in for the worktree's .git */
    int loan;              /* locks SQ_WORKTREE_LENT while that file itself is replaced */
    const char *real_link; /* a copy of that */
} sq_private_git;

/* Gives any guest git's configuration and the objects, and sets `guest->git` if it is in a
 * worktree. Where `spec->argv` names one of the real git folder's files, it gets its own. */
int sq_private_git_open(sq_guest *guest, sq_child_spec *spec, sq_error *err);
int sq_private_git_close(sq_guest *guest, sq_error *err);
/* Takes over what a guest that was killed had committed on this branch. */
int sq_private_git_recover(const sq_repo *repo, const char *branch, sq_error *err);

#endif

/* Clearing away what a git that was killed has left in the way of the next one. */
#ifndef SQ_CORE_REPO_CRASH_CLEANUP_H
#define SQ_CORE_REPO_CRASH_CLEANUP_H

#include "core/repo/repo.h"

/* Each removes lock files that no running git can be holding, and waits briefly for the others. */

/* Those of one worktree and its branch. */
void sq_crash_cleanup_worktree_locks(const sq_repo *repo, const char *worktree);
void sq_crash_cleanup_branch_locks(const sq_repo *repo, const char *branch);
/* Those that a fetch needs. Returns whether there were any. */
bool sq_crash_cleanup_fetch_locks(const sq_repo *repo);

/* A half-made worktree makes every fetch in the repository fail. So before one is added, its path
 * is noted in the file of `turn`, from sq_repo_lock. */
int sq_crash_cleanup_note_adding(int turn, const char *path, sq_error *err);
/* Removes the noted worktree if it is half-made, and forgets it. */
void sq_crash_cleanup_half_made_worktree(const sq_repo *repo, int turn);
void sq_crash_cleanup_forget_adding(int turn);

#endif

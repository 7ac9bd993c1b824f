/* Undoing a rebase, merge or reset of ours that was cut short at any point. Git's own --abort
 * cannot do that before git has noted its state, and it discards whatever a person has edited
 * since.
 *
 * An intent is {from: the branch's commit before, onto, dirty: [paths that were not committed]}. */
#ifndef SQ_CORE_REWRITE_H
#define SQ_CORE_REWRITE_H

#include "core/repo/repo.h"

/* To be stored before the rewrite begins. */
sq_json *sq_rewrite_intent(sq_pool *pool, const char *worktree, const char *onto, sq_error *err);
/* Puts back the branch and the files that the rewrite can have touched. If there are any, they are
 * first committed as they are, to a new ref under SQ_RESCUED_REFS, which `*rescued` names. */
int sq_rewrite_undo(const char **rescued, sq_pool *pool, const char *worktree, const char *branch,
                    const sq_json *intent, sq_error *err);

#endif

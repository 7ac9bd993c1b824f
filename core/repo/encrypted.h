/* Files that a filter of the user's keeps encrypted in the repository, and decrypts in every
 * checkout. Such a filter is known by the "crypt" in its name. */
#ifndef SQ_CORE_ENCRYPTED_H
#define SQ_CORE_ENCRYPTED_H

#include "core/repo/repo.h"

/* Adds the text that they have in `base` to the list of <sequant/kit/secrets.h>. `folder` is a
 * checkout, which says which files they are. */
void sq_encrypted_learn_base(const sq_repo *repo, const char *folder, const char *base);
/* Of what they hold in the worktree, only the values that look secret: an agent may well add the
 * same line to one of them and to its public example. */
void sq_encrypted_learn_work(const sq_repo *repo, const char *worktree);

/* For a worktree whose files git has just written. Afterwards git can tell that they are unchanged
 * without the filter, which cannot run in the sandbox for want of the key. */
void sq_encrypted_settle(const sq_repo *repo, const char *worktree);

#endif

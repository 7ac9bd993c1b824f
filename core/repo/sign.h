/* A sandboxed agent cannot reach the user's signing key, so its commits are signed afterwards. */
#ifndef SQ_CORE_SIGN_H
#define SQ_CORE_SIGN_H

#include "core/repo/repo.h"

/* If commit.gpgSign is on, makes signed copies of the commits of `tip` that neither `start` nor any
 * branch has, and returns the last. Otherwise, and if signing fails, returns `tip`. */
SQ_NEVER_NULL const char *sq_sign_new_commits(sq_pool *pool, const sq_repo *repo, const char *tip,
                                              const char *start);

#endif

/* Reading branches. */
#ifndef SQ_CORE_REFS_H
#define SQ_CORE_REFS_H

#include "core/repo/repo.h"

/* The commit of a full name under refs/heads/ or refs/remotes/, or NULL. */
char *sq_ref_commit(sq_pool *pool, const sq_repo *repo, const char *ref);

#endif

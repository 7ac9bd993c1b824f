/* Where the user's logins for git are, for a set-up that they have lent them to. */
#ifndef SQ_CORE_GIT_LOGINS_H
#define SQ_CORE_GIT_LOGINS_H

#include "core/repo/repo.h"

/* The usual places, the files of credential helpers, and the keys that ssh is told to use. A path
 * may begin with ~ or a $VARIABLE, or be relative to the checkout. */
sq_list sq_git_login_files(sq_pool *pool, const sq_repo *repo);

#endif

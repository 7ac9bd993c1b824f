/* Where git's own configuration says that a credential may be. */
#ifndef SQ_CORE_GIT_LOGINS_H
#define SQ_CORE_GIT_LOGINS_H

#include "core/repo/repo.h"

/* The paths of these two may begin with ~ or a $VARIABLE, or be relative to the checkout. */

/* The files of credential helpers, and the keys that ssh is told to use. */
sq_list sq_git_login_files(sq_pool *pool, const sq_repo *repo);
/* The configuration files besides the global and the repository's own: included ones, and those of
 * submodules and worktrees. */
sq_list sq_git_config_files(sq_pool *pool, const sq_repo *repo);

#endif

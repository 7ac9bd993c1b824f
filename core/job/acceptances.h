/* Where acceptances are kept. An issue's are in its record. Those of changes with no issue are in
 * the git folder, where no branch can bring a file of its own. */
#ifndef SQ_CORE_JOB_ACCEPTANCES_H
#define SQ_CORE_JOB_ACCEPTANCES_H

#include <sequant/kit/report.h>

#include "core/repo/repo.h"

SQ_NEVER_NULL const char *sq_acceptances_file(sq_pool *pool, const sq_repo *repo);
/* Those of an issue, or with 0 of no issue. What cannot be read accepts nothing. */
sq_acceptances sq_acceptances_load(sq_pool *pool, const sq_repo *repo, int issue);
/* For a change with no issue. */
int sq_acceptances_keep(sq_pool *pool, const sq_repo *repo, const sq_acceptance *acceptance,
                        sq_error *err);

#endif

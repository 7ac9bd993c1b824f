#ifndef SQ_CORE_COMPAT_STATE_CRITERIA_H
#define SQ_CORE_COMPAT_STATE_CRITERIA_H

#include <sequant/kit/report.h>

/* The criteria as `acceptanceCriteria` in the state file has them. */
SQ_NEVER_NULL sq_json *sq_state_criteria(sq_pool *pool, sq_criteria criteria, const char *now);

#endif

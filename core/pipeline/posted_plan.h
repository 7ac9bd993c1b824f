#ifndef SQ_CORE_PIPELINE_POSTED_PLAN_H
#define SQ_CORE_PIPELINE_POSTED_PLAN_H

#include "core/job/job.h"

/* If no planning phase is going to run and none has run in this clone, takes the newest plan that
 * someone with write access posted on the issue. A comment never stands in for a check or a
 * review. */
void sq_posted_plan_adopt(sq_job *job);

#endif

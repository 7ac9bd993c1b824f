/* Giving each issue of a run its branch and its base, by the rule of command/branches.h. */
#ifndef SQ_CORE_RUN_BRANCH_CHOICE_H
#define SQ_CORE_RUN_BRANCH_CHOICE_H

#include "core/run/run.h"

/* Unless it is a dry run, also fetches them and sets `run->base_commit`. */
int sq_branch_choice_settle(sq_run *run, sq_error *err);

#endif

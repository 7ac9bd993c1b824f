/* Which phases an issue gets, and in what order. */
#ifndef SQ_CORE_JOB_PHASE_PLAN_H
#define SQ_CORE_JOB_PHASE_PLAN_H

#include "core/plugin/core.h"
#include "core/verdict/entry.h"

enum { SQ_PLAN_MAX = 64 };

typedef struct sq_plan {
    sq_module *phases[SQ_PLAN_MAX]; /* sorted; none that repairs or spans */
    size_t count;
    sq_module *repairer; /* what the quality loop calls, if one is installed */
    bool loops;          /* whether the quality loop is on */
    sq_list listed;      /* the names that the user gave */
    sq_list missing;     /* needed, but not installed or broken */
} sq_plan;

/* From `listed` (which may be empty), the settings and the labels. */
int sq_plan_make(sq_plan *plan, sq_pool *pool, sq_core *core, const char *const *listed,
                 const char *const *labels, sq_error *err);
/* Adds a phase and those that it needs. */
void sq_plan_add(sq_plan *plan, sq_core *core, sq_module *phase);
/* Takes what a planning phase recommends. That can add phases, and never remove one. */
void sq_plan_follow(sq_plan *plan, sq_core *core, const sq_report *report);
/* For work that exists: keeps only the phases that judge, with those that the ledger's `entries`
 * (optional) recommend. `and_plans` keeps the usual plan too, to name its checks. */
void sq_plan_keep_judges(sq_plan *plan, sq_core *core, sq_entries entries, bool and_plans);

bool sq_plan_has_role(const sq_plan *plan, uint32_t role);
sq_list sq_plan_names(sq_pool *pool, const sq_plan *plan);
/* The name of the installed phase that gives the verdict, for advice. */
SQ_NEVER_NULL const char *sq_review_phase(sq_core *core);
bool sq_phase_judges(const sq_module *phase);     /* it checks or reviews */
bool sq_phase_uses_agent(const sq_module *phase); /* by its role */

#endif

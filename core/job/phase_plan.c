#include "core/job/phase_plan.h"

#include <sequant/kit/step.h>

#include "core/plugin/loader.h"

bool sq_phase_judges(const sq_module *phase)
{
    return phase->as.phase.role == SQ_ROLE_CHECKS || phase->as.phase.role == SQ_ROLE_REVIEWS;
}

bool sq_phase_uses_agent(const sq_module *phase)
{
    return phase->as.phase.role != SQ_ROLE_CHECKS && phase->as.phase.role != SQ_ROLE_SPANS;
}

bool sq_plan_has_role(const sq_plan *plan, uint32_t role)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->phases[i]->as.phase.role == role)
            return true;
    return false;
}

static bool insert(sq_plan *plan, sq_module *phase)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->phases[i] == phase)
            return false;
    if (plan->count == SQ_PLAN_MAX) {
        sq_list_add_once(&plan->missing, phase->name);
        return false;
    }
    size_t at = plan->count++;
    for (; at && plan->phases[at - 1]->as.phase.order > phase->as.phase.order; at--)
        plan->phases[at] = plan->phases[at - 1];
    plan->phases[at] = phase;
    return true;
}

void sq_plan_add(sq_plan *plan, sq_core *core, sq_module *phase)
{
    if (phase->as.phase.role == SQ_ROLE_REPAIRS) {
        plan->repairer = phase;
        plan->loops = true;
        return;
    }
    if (!insert(plan, phase))
        return;
    for (const char *const *need = phase->as.phase.needs; need && *need; need++) {
        sq_module *needed = sq_plugin_find(core, SQ_KIND_PHASE, *need, NULL);
        if (needed)
            sq_plan_add(plan, core, needed);
        else
            sq_list_add_once(&plan->missing, *need);
    }
}

static bool has_verdict_phase(const sq_plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->phases[i]->as.phase.traits & SQ_PHASE_VERDICT)
            return true;
    return false;
}

static int add_listed(sq_plan *plan, sq_core *core, sq_error *err)
{
    for (size_t i = 0; i < plan->listed.len; i++) {
        sq_module *phase = sq_plugin_find(core, SQ_KIND_PHASE, plan->listed.items[i], err);
        if (!phase)
            return -1;
        plan->listed.items[i] = phase->name;
        if (phase->as.phase.role != SQ_ROLE_SPANS)
            sq_plan_add(plan, core, phase);
        else
            sq_say(&core->host, "warning",
                   "the phase %s spans several issues, so a run leaves it out; use 'sequant merge'",
                   phase->name);
    }
    return 0;
}

int sq_plan_make(sq_plan *plan, sq_pool *pool, sq_core *core, const char *const *listed,
                 const char *const *labels, sq_error *err)
{
    const sq_host *host = &core->host;
    *plan = (sq_plan){.listed = sq_list_new(pool),
                      .missing = sq_list_new(pool),
                      .loops = sq_setting_bool(host, "run.qualityLoop")};
    sq_list_add_all(&plan->listed, listed);
    if (add_listed(plan, core, err) < 0)
        return -1;
    bool detects = sq_setting_bool(host, "run.autoDetectPhases");
    bool gives_verdict = has_verdict_phase(plan);
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_PHASE); module;
         module = module->next) {
        const sq_phase *phase = &module->as.phase;
        if (module->error || phase->role == SQ_ROLE_SPANS)
            continue;
        if (phase->role == SQ_ROLE_REPAIRS && !plan->repairer)
            plan->repairer = module;
        bool usual = (phase->traits & SQ_PHASE_DEFAULT) ||
                     (detects && sq_labels_include(labels, phase->labels));
        /* Listing the phases must not be a way to a verdict without the checks that are due. */
        bool open_to_it = !plan->listed.len || (gives_verdict && phase->role == SQ_ROLE_CHECKS);
        if ((usual && open_to_it) ||
            (phase->enabled_by && sq_setting_bool(host, phase->enabled_by)))
            sq_plan_add(plan, core, module);
    }
    return 0;
}

void sq_plan_follow(sq_plan *plan, sq_core *core, const sq_report *report)
{
    if (plan->listed.len || !sq_setting_bool(&core->host, "run.autoDetectPhases"))
        return;
    plan->loops = plan->loops || report->quality_loop;
    for (const char *const *name = report->add_phases; name && *name; name++) {
        sq_module *phase = sq_plugin_find(core, SQ_KIND_PHASE, *name, NULL);
        if (phase && phase->as.phase.role != SQ_ROLE_SPANS)
            sq_plan_add(plan, core, phase);
    }
}

void sq_plan_keep_judges(sq_plan *plan, sq_core *core, sq_entries entries, bool and_plans)
{
    SQ_EACH (entry, entries)
        sq_plan_follow(plan, core, entry->report);
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++)
        if (sq_phase_judges(plan->phases[i]) ||
            (and_plans && (plan->phases[i]->as.phase.traits & SQ_PHASE_DEFAULT) &&
             plan->phases[i]->as.phase.role == SQ_ROLE_PLANS))
            plan->phases[kept++] = plan->phases[i];
    plan->count = kept;
}

sq_list sq_plan_names(sq_pool *pool, const sq_plan *plan)
{
    sq_list names = sq_list_new(pool);
    for (size_t i = 0; i < plan->count; i++)
        sq_list_add(&names, plan->phases[i]->name);
    return names;
}

const char *sq_review_phase(sq_core *core)
{
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_PHASE); module;
         module = module->next)
        if (module->as.phase.traits & SQ_PHASE_VERDICT)
            return module->name;
    return "REVIEW";
}

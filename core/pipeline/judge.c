#include "core/pipeline/judge.h"

#include <sequant/kit/file.h>

#include "core/agent/model_choice.h"
#include "core/job/acceptances.h"
#include "core/job/job_evidence.h"
#include "core/os/crash.h"
#include "core/pipeline/phase_run.h"
#include "core/pipeline/provision.h"
#include "core/pipeline/trust.h"
#include "core/plugin/git_hooks.h"
#include "core/plugin/loader.h"
#include "core/store/store.h"

static bool is_wanted(const sq_order *order, const sq_phase *phase)
{
    return phase->role == SQ_ROLE_CHECKS ||
           (order->agent && (phase->traits & SQ_PHASE_DEFAULT) &&
            (phase->role == SQ_ROLE_REVIEWS || (phase->role == SQ_ROLE_PLANS && order->written)));
}

static int choose_phases(sq_job *job, sq_error *err)
{
    sq_list named = sq_list_new(job->pool);
    sq_list_add_all(&named, job->order->phases);
    sq_plan usual;
    if (sq_plan_make(&usual, job->pool, job->core, NULL, job->issue->labels, err) < 0)
        return -1;
    job->plan = (sq_plan){.listed = named, .missing = usual.missing};
    for (size_t i = 0; !named.len && i < usual.count; i++)
        if (is_wanted(job->order, &usual.phases[i]->as.phase))
            sq_plan_add(&job->plan, job->core, usual.phases[i]);
    for (size_t i = 0; i < named.len; i++) {
        sq_module *phase = sq_plugin_find(job->core, SQ_KIND_PHASE, named.items[i], err);
        if (!phase)
            return -1;
        sq_plan_add(&job->plan, job->core, phase);
        sq_error none; /* the phase is told that there is no agent */
        if (phase->as.phase.role != SQ_ROLE_CHECKS)
            sq_model_choice_find_agent(job->core->pool, job->core, &none);
    }
    return 0;
}

static const char *commit_of(sq_job *job, const char *name, sq_error *err)
{
    const char *commit = sq_git_commit(job->pool, job->repo->checkout, name);
    return commit ? commit
                  : sq_fail_null(err, SQ_ENOTFOUND,
                                 "the commit '%s' is not in this repository; fetch it first", name);
}

static sq_order *read_order(sq_pool *pool, const char *request, sq_error *err)
{
    sq_json *object = sq_json_parse(pool, request, err);
    if (!object)
        return NULL;
    sq_faults faults = sq_faults_new(pool);
    sq_order *order = sq_struct_from_json(pool, &sq_order_layout, object, &faults);
    if (faults.wrong_types.len)
        return sq_fail_null(err, SQ_EINPUT, "cannot judge the change: %s",
                            faults.wrong_types.items[0]);
    if (!order->issue)
        order->issue = SQ_NEW(pool, sq_issue);
    if (sq_json_get(object, "criteria"))
        order->issue->criteria = order->criteria;
    if (order->non_goals)
        order->issue->non_goals = order->non_goals;
    return order;
}

static sq_evidence *judge(sq_pool *pool, sq_core *core, sq_order *order, sq_error *err)
{
    sq_job *job = sq_job_new(pool, core, order, SQ_NEW(pool, sq_record));
    job->record->acceptances = sq_acceptances_load(pool, core->repo, job->number);
    job->base_branch = order->base_branch;
    if (!(job->artifacts = sq_dir_temp(pool, "judge", err)) ||
        !(job->base = commit_of(job, sq_or(order->base, ""), err)) ||
        !(job->head = commit_of(job, sq_or(order->head, ""), err)) ||
        !(job->patch_id = sq_git_patch_id(pool, core->repo->checkout, job->base, job->head, err)) ||
        (!order->written && sq_store_prepare(core->repo->store, err) < 0))
        return NULL;
    if (order->written && !sq_job_has_commits(job)) {
        order->agent = NULL;
        return sq_job_evidence(job->pool, job);
    }
    if (order->agent)
        sq_json_set(core->settings.flags, "run.agent", sq_json_new_str(core->pool, order->agent));
    if (sq_provision_survey(job, err) < 0 || choose_phases(job, err) < 0)
        return NULL;
    sq_trust_decide_for_judgement(job);
    /* A stranger's tests could print them, in a form that no mask knows, into a public comment. */
    if (order->from_stranger)
        job->provisioned = sq_list_new(pool);
    if (sq_sandbox_settle(&core->sandbox, err) < 0 || sq_git_hooks_confine(core, NULL, err) < 0)
        return NULL;
    sq_job_find_edited_tests(job);
    sq_job_find_broken_phases(job);
    for (size_t i = 0; i < job->plan.count; i++)
        if (sq_phase_run(job, job->plan.phases[i], err) < 0)
            return NULL;
    return sq_job_evidence(job->pool, job);
}

int sq_judge(const sq_host *host, const char *request, const sq_sink *evidence, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    if (core->job)
        return sq_fail(err, SQ_EUNSUPPORTED, "a phase cannot start a judgement of its own");
    core->on_deadline = sq_crash_when_overdue; /* no supervisor watches these phases */
    sq_pool *pool = sq_pool_new();
    sq_order *order = sq_core_ready(core, err) ? read_order(pool, request, err) : NULL;
    const sq_evidence *found = order ? judge(pool, core, order, err) : NULL;
    if (found)
        sq_json_write(evidence, SQ_TO_JSON(pool, sq_evidence, found));
    core->job = NULL;
    core->issue = 0;
    sq_pool_free(pool);
    return found ? 0 : -1;
}

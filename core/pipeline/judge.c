#include "core/pipeline/judge.h"

#include <sequant/kit/file.h>

#include "core/agent/model_choice.h"
#include "core/os/crash.h"
#include "core/pipeline/phase_run.h"
#include "core/pipeline/provision.h"
#include "core/pipeline/trust.h"
#include "core/plugin/git_hooks.h"
#include "core/plugin/loader.h"
#include "core/store/store.h"
#include "core/verdict/evidence.h"

static int choose_phases(sq_job *job, sq_error *err)
{
    sq_list named = sq_json_strings(job->pool, sq_json_arr(job->order, "phases"));
    sq_plan usual;
    if (sq_plan_make(&usual, job->pool, job->core, NULL, sq_json_arr(job->issue, "labels"), err) <
        0)
        return -1;
    job->plan = (sq_plan){.listed = named, .missing = usual.missing};
    for (size_t i = 0; !named.len && i < usual.count; i++)
        if (usual.phases[i]->as.phase.role == SQ_ROLE_CHECKS)
            sq_plan_add(&job->plan, job->core, usual.phases[i]);
    for (size_t i = 0; i < named.len; i++) {
        sq_module *phase = sq_plugin_find(job->core, SQ_KIND_PHASE, named.items[i], err);
        if (!phase)
            return -1;
        sq_plan_add(&job->plan, job->core, phase);
        sq_error none; /* the phase is told that there is no agent */
        if (phase->as.phase.role != SQ_ROLE_CHECKS)
            sq_policy_choose_agent(job->core->pool, job->core, &none);
    }
    return 0;
}

static const char *commit_of(sq_job *job, const char *key, sq_error *err)
{
    const char *name = sq_json_str(job->order, key, "");
    const char *commit = sq_git_commit(job->pool, job->repo->checkout, name);
    return commit ? commit
                  : sq_fail_null(err, SQ_ENOTFOUND,
                                 "the commit '%s' is not in this repository; fetch it first", name);
}

static sq_json *judge(sq_pool *pool, sq_core *core, sq_json *order, sq_error *err)
{
    const char *artifacts = sq_dir_temp(pool, "judge", err);
    sq_job *job = sq_job_new(pool, core, order, sq_json_new_obj(pool));
    sq_json_take(job->issue, order, "criteria nonGoals");
    sq_json_put(order, "artifacts:s", artifacts);
    job->base_branch = sq_json_str(order, "baseBranch", NULL);
    if (!artifacts || !(job->base = commit_of(job, "base", err)) ||
        !(job->head = commit_of(job, "head", err)) ||
        !(job->patch_id = sq_git_patch_id(pool, core->repo->checkout, job->base, job->head, err)) ||
        sq_store_prepare(core->repo->store, err) < 0 || sq_provision_survey(job, err) < 0 ||
        choose_phases(job, err) < 0)
        return NULL;
    sq_tenant_of_judgement(job);
    if (sq_sandbox_settle(&core->sandbox, err) < 0 || sq_git_hooks_confine(core, NULL, err) < 0)
        return NULL;
    sq_job_find_edited_tests(job);
    sq_job_find_broken_phases(job);
    for (size_t i = 0; i < job->plan.count; i++)
        if (sq_stage_run(job, job->plan.phases[i], err) < 0)
            return NULL;
    return sq_evidence_make(job->pool, job);
}

int sq_judge(const sq_host *host, const char *request, const sq_sink *evidence, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    if (core->job)
        return sq_fail(err, SQ_EUNSUPPORTED, "a phase cannot start a judgement of its own");
    core->on_deadline = sq_crash_when_overdue; /* no supervisor watches these phases */
    sq_pool *pool = sq_pool_new();
    sq_json *order = sq_core_ready(core, err) ? sq_json_parse(pool, request, err) : NULL;
    sq_json *found = sq_json_is_obj(order) ? judge(pool, core, order, err) : NULL;
    if (found)
        sq_json_write(evidence, found);
    core->job = NULL;
    core->issue = 0;
    sq_pool_free(pool);
    return found ? 0 : -1;
}

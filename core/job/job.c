#include "core/job/job.h"

#include <sequant/kit/clock.h>
#include <sequant/kit/verdict.h>

#include "core/plugin/loader.h"
#include "core/repo/filters.h"
#include "core/repo/worktree.h"
#include "core/store/store.h"
#include "core/verdict/ledger.h"
#include "lib/checks/stack.h"

sq_job *sq_job_new(sq_pool *pool, sq_core *core, sq_json *order, sq_json *record)
{
    sq_job *job = sq_alloc(pool, sizeof *job);
    *job = (sq_job){.core = core,
                    .host = &core->host,
                    .pool = pool,
                    .repo = core->repo,
                    .order = order,
                    .issue = sq_json_need_obj(order, "issue"),
                    .record = record,
                    .chosen = sq_alloc(pool, sizeof(sq_chosen)),
                    .provisioned = sq_list_new(pool),
                    .own_findings = sq_json_new_arr(pool),
                    .iteration = 1,
                    .fixed = sq_json_new_arr(pool),
                    .spent = sq_json_new_obj(pool)};
    job->number = sq_json_int(job->issue, "number", 0);
    core->job = job;
    core->issue = job->number;
    return job;
}

bool sq_job_flag(const sq_job *job, const char *key)
{
    return sq_setting_bool(job->host, key);
}

const char *sq_job_now(const sq_job *job)
{
    return sq_clock_iso(job->pool, sq_clock_now_ms());
}

const char *sq_job_path(const sq_job *job, const char *name)
{
    return sq_store_work(job->pool, job->repo->store, job->number, name);
}

const char *sq_job_shared_phase(const sq_job *job)
{
    return sq_json_str(sq_json_obj(job->record, "entry"), "currentPhase", sq_shared_phases[0]);
}

sq_list sq_job_project_env(const sq_job *job)
{
    return job->worktree ? sq_project_env(job->pool, job->commands, job->worktree)
                         : sq_list_new(job->pool);
}

sq_list sq_job_litter(const sq_job *job)
{
    return sq_json_strings(job->pool, sq_json_arr(job->record, "litter"));
}

void sq_job_add_litter(sq_job *job, const char *const *pathspecs)
{
    sq_list all = sq_job_litter(job);
    for (; *pathspecs; pathspecs++)
        sq_list_add_once(&all, *pathspecs);
    sq_json_put(job->record, "litter:j", sq_json_new_strings(job->pool, all.items));
}

int sq_job_save(sq_job *job, sq_error *err)
{
    return job->is_stored ? sq_record_write(job->repo->store, job->number, job->record, err) : 0;
}

int sq_job_note(sq_job *job, sq_json *patch, sq_error *err)
{
    if (!job->is_stored)
        return 0;
    sq_json *entry = sq_json_need_obj(job->record, "entry");
    sq_json_put(patch, "lastActivity:s", sq_job_now(job));
    sq_json_merge(entry, patch);
    /* The whole entry goes with the patch's removals, in case someone has dropped it. */
    sq_pool *scratch = sq_pool_new();
    sq_json *whole = sq_json_copy(scratch, patch);
    sq_json_merge(whole, entry);
    int rc = sq_job_save(job, err);
    if (rc == 0)
        rc = sq_state_patch_issue(job->repo->store, job->number, whole, err);
    sq_pool_free(scratch);
    return rc;
}

/* Tests that were written before the solution are the measure of it, and must stay as they were. */
void sq_job_find_edited_tests(sq_job *job)
{
    sq_json *fixed = sq_json_obj(sq_ledger_notes(job->pool, job), "fixedFiles");
    sq_list paths = sq_json_keys(job->pool, fixed);
    for (size_t i = 0; i < paths.len; i++) {
        const char *path = paths.items[i];
        const char *blob = sq_git(job->pool, job->repo->checkout, NULL, "rev-parse", "--quiet",
                                  "--verify", sq_fmt(job->pool, "%s:%s", job->head, path));
        if (sq_json_is(fixed, path, blob))
            continue;
        sq_json *finding =
            sq_json_finding_add(job->own_findings, "fixed-tests", SQ_NEEDS_VERIFICATION,
                           "%s was written as a check before the solution, and has since been %s",
                           path, blob ? "edited" : "removed");
        sq_json_put(finding, "file:s", path);
    }
}

void sq_job_find_broken_phases(sq_job *job)
{
    for (sq_module *phase = sq_plugins_load_all(job->core, SQ_KIND_PHASE); phase;
         phase = phase->next)
        if (phase->error)
            sq_json_put(sq_json_finding_add(job->own_findings, "plugins", SQ_NEEDS_VERIFICATION,
                                       "the phase %s could not run; repair or remove it (%s)",
                                       phase->name, phase->error),
                        "needsPerson:b", true);
}

int sq_job_look(sq_job *job, sq_error *err)
{
    const char *head = sq_branch_tip(job->pool, job->repo, job->branch);
    if (!head)
        return sq_fail(err, SQ_EIO, "the branch %s has vanished", job->branch);
    if (sq_eq(head, job->head) && sq_eq(job->base, job->target))
        return 0;
    const char *folder = job->repo->checkout;
    const char *const *branches =
        SQ_STRINGS(job->base_branch, sq_fmt(job->pool, "%s*", job->remote_branch));
    const char *base = sq_eq(head, job->target) ? head
                                                : sq_repo_merge_base(job->pool, job->repo, branches,
                                                                     job->target, head, err);
    if (!base) {
        sq_error_wrap(err, "cannot tell where %s begins", job->branch);
        return -1;
    }
    if (sq_eq(head, job->head) && sq_eq(base, job->base))
        return 0;
    job->head = head;
    job->base = base;
    job->patch_id = sq_eq(base, head) ? "" : sq_git_patch_id(job->pool, folder, base, head, err);
    job->core->sandbox.tenant.worktree = job->worktree;
    job->core->sandbox.tenant.change = job->patch_id;
    sq_filters_distrust(job->repo, base, head);
    job->own_findings = sq_json_new_arr(job->pool);
    sq_job_find_edited_tests(job);
    sq_job_find_broken_phases(job);
    const char *forked = sq_json_as_str(sq_json_path(job->order, "pull.forkCommit"), head);
    if (!sq_eq(forked, head))
        sq_json_put(
            sq_json_finding_add(
                job->own_findings, "fork", SQ_NOT_MET,
                "the repairs are only on the local branch %s: Sequant cannot push to the PR's fork",
                job->branch),
            "needsPerson:b", true);
    return job->patch_id ? 0 : -1;
}

bool sq_job_has_commits(const sq_job *job)
{
    return job->patch_id && *job->patch_id;
}

#include "core/pipeline/trust.h"

#include <fnmatch.h>

#include "core/os/process.h"
#include "core/repo/filters.h"
#include "core/store/store.h"

static bool is_issues_branch(const sq_job *job, const char *branch)
{
    sq_pool *pool = sq_pool_new();
    sq_json *issues = sq_json_obj(sq_state_read(pool, job->repo->store, NULL), "issues");
    sq_list numbers = sq_json_keys(pool, issues);
    bool found = fnmatch("feature/[0-9]*-*", branch, 0) == 0; /* another clone's */
    for (size_t i = 0; i < numbers.len; i++)
        found |= sq_json_is(sq_json_obj(issues, numbers.items[i]), "branch", branch);
    sq_pool_free(pool);
    return found;
}

/* Whether a branch that is no issue's has it. */
static bool is_merged(const sq_job *job, const char *commit)
{
    const char *named = job->base_branch;
    for (const char *const *branch = named ? SQ_STRINGS(named)
                                           : SQ_STRINGS("HEAD", "main", "master");
         *branch; branch++) {
        const char *tip = sq_repo_base_tip(job->pool, job->repo, *branch, NULL);
        if (tip && !is_issues_branch(job, *branch) &&
            (sq_eq(tip, commit) || sq_git_is_ancestor(job->repo->checkout, commit, tip)))
            return true;
    }
    return false;
}

void sq_tenant_of_issue(sq_job *job)
{
    const sq_json *pull = sq_json_obj(job->order, "pull");
    bool trusted = sq_json_bool(job->issue, "trusted", false);
    if (trusted && pull &&
        sq_forge_can_write(&trusted, job->host, sq_json_str(pull, "author", ""), NULL) < 0)
        trusted = false;
    sq_json_put(job->record, "trusted:b", trusted);
    job->core->sandbox.tenant =
        (sq_tenant){.name = job->branch,
                    .is_stranger = !trusted,
                    .base_is_work = sq_json_len(sq_json_arr(job->order, "parents")) > 0 ||
                                    is_issues_branch(job, job->base_branch)};
}

static bool was_trusted(const sq_job *job, int issue, const sq_json *known)
{
    sq_pool *pool = job->pool;
    const sq_json *record = sq_record_read(pool, job->repo->store, issue, NULL);
    if (!sq_json_get(known, "trusted") && !sq_json_get(record, "trusted"))
        known = sq_host_read(pool, job->host, sq_fmt(pool, "issue/%d", issue), NULL);
    return sq_json_bool(record, "trusted", sq_json_bool(known, "trusted", false)) &&
           sq_json_bool(known, "trusted", true);
}

/* The commits could be anyone's, so they share a cache with no other. */
void sq_tenant_of_judgement(sq_job *job)
{
    sq_json *peers = sq_json_arr(job->order, "peers");
    bool trusted = sq_json_len(peers) || was_trusted(job, job->number, job->issue);
    SQ_JSON_EACH (peer, peers)
        trusted = trusted && was_trusted(job, sq_json_int(peer, "issue", 0), NULL);
    job->core->sandbox.tenant = (sq_tenant){.name = sq_uuid(job->core->pool),
                                            .is_stranger = !trusted,
                                            .base_is_work = !is_merged(job, job->base)};
    sq_filters_distrust(job->repo, job->base, job->head);
}

#include "core/engine/preflight.h"

#include "core/engine/backlog.h"
#include "core/engine/chain.h"
#include "core/engine/policy.h"
#include "core/host/plugins.h"
#include "core/repo/worktree.h"
#include "core/store/store.h"

static int check_settings(sq_run *run, sq_error *err)
{
    sq_core *core = run->core;
    for (sq_module *phase = sq_plugins_load_all(core, SQ_KIND_PHASE); phase; phase = phase->next)
        if (phase->error)
            sq_say(run->host, "warning", "%s", phase->error);
    sq_list unknown = sq_core_unknown_settings(run->pool, core);
    for (size_t i = 0; i < unknown.len; i++)
        sq_say(run->host, "warning", "%s", unknown.items[i]);
    if (sq_setting_bool(run->host, "run.signalOther") && !sq_setting_bool(run->host, "run.force"))
        return sq_fail(err, SQ_EINPUT, "--signal-other needs --force");
    sq_json *listed = sq_setting(run->pool, run->host, "run.only");
    if (listed && !sq_json_len(listed))
        return sq_fail(err, SQ_EINPUT, "--phases is empty; see 'sequant plugins' for their names");
    SQ_JSON_EACH (name, listed)
        if (!sq_plugin_find(core, SQ_KIND_PHASE, sq_json_as_str(name, ""), err))
            return -1;
    sq_list warnings = sq_list_new(run->pool);
    if (!sq_core_ready(core, err) || sq_policy_check(&warnings, core, err) < 0 ||
        sq_chain_configure(run, err) < 0)
        return -1;
    for (size_t i = 0; i < warnings.len; i++)
        sq_say(run->host, "warning", "%s", warnings.items[i]);
    bool in_turn = run->is_chain || sq_setting_bool(run->host, "run.sequential");
    run->schedule.concurrency = in_turn ? 1 : sq_setting_int(run->host, "run.concurrency");
    run->schedule.stops_on_failure = in_turn;
    return 0;
}

/* `found` holds the agents that have been looked for already. */
static int check_agent(sq_run *run, const sq_module *phase, sq_list *found, sq_error *err)
{
    if (!phase || !sq_phase_uses_agent(phase) || sq_json_get(run->request, "prepare") ||
        sq_json_get(run->request, "handoff"))
        return 0;
    sq_error none = {0};
    if (!found->len)
        sq_policy_choose_agent(run->pool, run->core, &none);
    sq_policy policy = sq_policy_of(run->pool, run->core, phase, 1, 0);
    if (!policy.agent && none.code)
        return sq_fail(err, none.code, "%s", none.message);
    if (!sq_among(policy.agent, found->items) &&
        !sq_policy_agent(run->pool, run->core, &policy, err))
        return -1;
    sq_list_add_once(found, policy.agent);
    return 0;
}

static int fail_with_no_phase(const sq_run *run, const sq_plan *plan, sq_error *err)
{
    if (!plan->repairer || !sq_among(plan->repairer->name, plan->listed.items))
        return sq_fail(err, SQ_EINPUT, "there is no phase to run; see 'sequant plugins'");
    return sq_fail(err, SQ_EINPUT, "%s repairs what a review finds; use --phases %s,%s",
                   plan->repairer->name, sq_review_phase(run->core), plan->repairer->name);
}

static int check_plans(sq_run *run, sq_error *err)
{
    sq_list listed = sq_setting_list(run->pool, run->host, "run.only"),
            found = sq_list_new(run->pool);
    for (size_t i = 0; i < run->schedule.count; i++) {
        sq_item *item = sq_run_item(run, i);
        sq_plan plan;
        if (sq_plan_make(&plan, run->pool, run->core, listed.items,
                         sq_json_arr(item->issue, "labels"), err) < 0)
            return -1;
        if (!plan.count && !sq_json_get(run->request, "handoff"))
            return fail_with_no_phase(run, &plan, err);
        if (sq_json_bool(run->request, "built", false))
            sq_plan_keep_judges(&plan, run->core, NULL);
        item->phases = sq_plan_names(run->pool, &plan);
        int rc = plan.loops ? check_agent(run, plan.repairer, &found, err) : 0;
        for (size_t j = 0; j < plan.count && rc == 0; j++)
            rc = check_agent(run, plan.phases[j], &found, err);
        if (rc < 0)
            return -1;
        if (!sq_json_len(sq_json_arr(item->issue, "criteria")))
            sq_say(run->host, "warning",
                   "no acceptance criteria can be read from #%d; 'sequant issue %d' shows how it "
                   "is read",
                   item->task.issue, item->task.issue);
    }
    return sq_core_ready(run->core, err) ? 0 : -1; /* now with the agents' and the forge's own */
}

/* A person's own branch may be checked out, so the work on it gets a local name of its own. */
static int adopt_pull(sq_run *run, sq_item *item, sq_error *err)
{
    sq_pool *pool = run->pool;
    int number = sq_json_int(run->request, "pull", 0);
    item->pull =
        sq_forge_call(pool, run->host, pull_get, sq_json_make(pool, "number:i", number), err);
    if (!item->pull)
        return -1;
    if (!sq_json_is(item->pull, "state", "open"))
        return sq_fail(err, SQ_EINPUT, "PR #%d is %s", number,
                       sq_json_str(item->pull, "state", "not open"));
    const char *head = sq_json_str(item->pull, "head", "");
    bool forked = sq_json_bool(item->pull, "fromFork", false);
    bool ours = !forked && (sq_branch_issue(head) == item->task.issue || !run->repo->remote);
    item->branch = ours ? head : sq_fmt(pool, SQ_PULL_BRANCH "%d", number);
    item->base_branch = sq_json_str(item->pull, "base", NULL);
    if (!forked)
        return 0;
    const char *ref = sq_fmt(pool, SQ_PULL_REFS "%d", number);
    if (!sq_git(pool, run->repo->checkout, err, "fetch", "--quiet", "--no-tags",
                "--no-write-fetch-head", "origin",
                sq_fmt(pool, "+%s:%s", sq_json_str(item->pull, "fetchRef", "(none)"), ref)))
        return -1;
    sq_json_put(item->pull, "forkCommit:s", sq_git_commit(pool, run->repo->checkout, ref));
    return 0;
}

/* An issue stays on the base that it was started from, unless --base says otherwise. */
static int choose_base(sq_run *run, sq_item *item, const sq_json *state, sq_error *err)
{
    sq_json *record = sq_record_read(run->pool, run->repo->store, item->task.issue, err);
    if (!record || (sq_json_get(run->request, "pull") && adopt_pull(run, item, err) < 0))
        return -1;
    if (!item->branch)
        item->branch = sq_json_str(
            record, "branch", sq_json_str(sq_state_entry(state, item->task.issue), "branch", NULL));
    if (!item->pull && sq_starts(item->branch, SQ_PULL_BRANCH))
        item->branch = NULL; /* that was a person's PR, not the issue's own branch */
    const char *configured =
        item->branch ? sq_json_str(run->repo->config,
                                   sq_fmt(run->pool, "branch.%s.sequantbase", item->branch), NULL)
                     : NULL;
    if (!item->base_branch)
        item->base_branch = sq_json_str(run->core->settings.flags, "run.defaultBase",
                                        sq_json_str(record, "baseBranch", configured));
    if (!item->base_branch && !run->base_branch)
        run->base_branch = sq_repo_default_branch(run->pool, run->repo, err);
    if (!item->base_branch)
        item->base_branch = run->base_branch;
    if (sq_starts(item->base_branch, "origin/"))
        item->base_branch += sizeof "origin/" - 1;
    return item->base_branch ? 0 : -1;
}

static int fetch_branches(sq_run *run, sq_error *err)
{
    sq_list wanted = sq_list_new(run->pool);
    sq_json *state = sq_state_read(run->pool, run->repo->store, err);
    run->base_branch = sq_setting_str(run->pool, run->host, "run.defaultBase");
    for (size_t i = 0; i < run->schedule.count; i++) {
        sq_item *item = sq_run_item(run, i);
        if (!state || choose_base(run, item, state, err) < 0)
            return -1;
        sq_list_add_once(&wanted, item->base_branch);
        if (!item->pull)
            sq_list_add(&wanted, sq_branch_pattern(run->pool, item->task.issue));
        else if (!sq_json_get(item->pull, "forkCommit"))
            sq_list_add_once(&wanted, sq_json_str(item->pull, "head", ""));
    }
    if (!wanted.len)
        return 0;
    run->base_branch = wanted.items[0];
    if (sq_setting_bool(run->host, "run.dryRun"))
        return 0;
    if (sq_repo_fetch(run->repo, wanted.items, err) < 0)
        return sq_fail(err, err->code,
                       "cannot fetch the base from origin; push that branch, or choose another "
                       "with --base (%s)",
                       err->message);
    run->base_commit = sq_repo_base_tip(run->pool, run->repo, run->base_branch, err);
    return run->base_commit ? 0 : -1;
}

int sq_preflight(sq_run *run, sq_error *err)
{
    if (check_settings(run, err) < 0 || sq_backlog_read(run, err) < 0 ||
        check_plans(run, err) < 0 || fetch_branches(run, err) < 0)
        return -1;
    sq_list existing = sq_branch_list(run->pool, run->repo);
    for (size_t i = 0; i < run->schedule.count; i++) {
        sq_item *item = sq_run_item(run, i);
        if (!item->branch)
            item->branch = sq_branch_choose(run->pool, &existing, item->task.issue,
                                            sq_json_str(item->issue, "title", ""));
    }
    if (sq_setting_bool(run->host, "run.claim") && !run->repo->remote)
        return sq_fail(err, SQ_EINPUT, "--claim needs a remote named origin to hold the claims");
    return 0;
}

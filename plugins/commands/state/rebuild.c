/* Making entries of the state file from worktrees and run logs. */
#include <sequant/kit/clock.h>
#include <sequant/kit/past_runs.h>

#include "lib/reports/issue_status.h"
#include "state.h"

static const char *key_of(const upkeep *job, int number)
{
    return sq_fmt(job->pool, "%d", number);
}

static const char *title_of(const upkeep *job, int number, const char *branch)
{
    sq_json *request = sq_json_make(job->pool, "number:i", number);
    sq_json *issue =
        job->offline ? NULL : sq_forge_call(job->pool, job->host, issue_get, request, NULL);
    return sq_json_str(issue, "title", branch);
}

void state_adopt_worktrees(upkeep *job)
{
    const char *now = sq_clock_iso(job->pool, sq_clock_now_ms());
    SQ_JSON_EACH (worktree, job->worktrees) {
        int number = sq_json_int(worktree, "issue", 0);
        const char *key = key_of(job, number), *branch = sq_json_str(worktree, "branch", "");
        sq_json *entry = sq_json_obj(job->patch, key);
        if (number < 1 || sq_json_get(job->running, key))
            continue;
        if (!entry && sq_json_get(job->issues, key)) {
            state_note(job, number, "kept", "it is tracked already");
            continue;
        }
        if (!entry) {
            entry = sq_json_make(job->pool, "number:i title:s status:s createdAt:s lastActivity:s",
                                 number, title_of(job, number, branch), "in_progress", now, now);
            sq_json_need_obj(entry, "phases");
            sq_json_set(job->patch, key, entry);
            state_note(job, number, "added", sq_fmt(job->pool, "from the worktree of %s", branch));
        }
        sq_json_put(entry, "branch:s worktree:s", branch, sq_json_str(worktree, "path", NULL));
    }
}

/* Only a review makes an issue ready, so a run that passed without one stays in progress. */
static const char *status_of(const sq_json *issue, const sq_json *ends)
{
    const char *verdict = sq_past_runs_verdict(issue, ends);
    const char *status = sq_json_str(sq_past_runs_end(issue, ends), "status", NULL);
    if (status)
        return status;
    if (!sq_json_is(issue, "status", "success") || !verdict || sq_eq(verdict, "AC_NOT_MET"))
        return "in_progress";
    return sq_eq(verdict, "NEEDS_VERIFICATION") ? "waiting_for_human_merge" : "ready_for_merge";
}

static void add_phases(sq_pool *pool, sq_json *entry, const sq_json *issue)
{
    sq_json *phases = sq_json_need_obj(entry, "phases");
    SQ_JSON_EACH (logged, sq_json_arr(issue, "phases")) {
        const char *name = sq_json_str(logged, "phase", NULL);
        bool done = sq_among(sq_json_str(logged, "status", ""), SQ_STRINGS("success", "skipped"));
        if (!name)
            continue;
        sq_json *phase =
            sq_json_make(pool, "status:s startedAt:s completedAt:s error:s",
                         done ? "completed" : "failed", sq_json_str(logged, "startTime", NULL),
                         sq_json_str(logged, "endTime", NULL), sq_json_str(logged, "error", NULL));
        sq_json_set(phases, name, phase);
        sq_json_put(entry, "currentPhase:s", name);
    }
}

static sq_json *entry_of(const upkeep *job, sq_pool *scratch, const sq_json *log,
                         const sq_json *issue)
{
    const char *start = sq_json_str(log, "startTime", NULL);
    sq_json *ends =
        sq_past_runs_events(scratch, job->state_dir, sq_json_str(log, "runId", ""), "issue_end");
    sq_json *entry =
        sq_json_make(scratch, "number:i title:s status:s createdAt:s lastActivity:s",
                     sq_json_int(issue, "issueNumber", 0), sq_json_str(issue, "title", ""),
                     status_of(issue, ends), start, sq_json_str(log, "endTime", start));
    add_phases(scratch, entry, issue);
    if (sq_json_int(issue, "prNumber", 0) && sq_json_str(issue, "prUrl", NULL))
        sq_json_put(sq_json_need_obj(entry, "pr"), "number:i url:s",
                    sq_json_int(issue, "prNumber", 0), sq_json_str(issue, "prUrl", NULL));
    return entry;
}

/* Logs come newest first, so the first to name an issue decides. */
static bool take_log(void *context, sq_pool *scratch, sq_json *log)
{
    upkeep *job = context;
    SQ_JSON_EACH (issue, sq_json_arr(log, "issues")) {
        int number = sq_json_int(issue, "issueNumber", 0);
        const char *key = key_of(job, number);
        sq_json *known = sq_json_get(job->issues, key);
        bool kept = known && (!job->force || sq_issue_status_is_resolved(known));
        if (number < 1 || kept || sq_json_get(job->patch, key) || sq_json_get(job->running, key))
            continue;
        sq_json *entry = entry_of(job, scratch, log, issue);
        sq_json_take(entry, known, "createdAt");
        sq_json_set(job->patch, key, entry);
        state_note(job, number, known ? "rebuilt" : "added",
                   sq_fmt(job->pool, "from run %.8s", sq_json_str(log, "runId", "")));
    }
    return true;
}

void state_rebuild(upkeep *job)
{
    sq_json *repo = sq_host_read(job->pool, job->host, "repo", NULL);
    sq_list skipped = sq_list_new(job->pool);
    /* Never the shared folder of logs, whose issues may be another repository's. */
    sq_past_runs_each(sq_json_str(repo, "logDir", ""), take_log, job, &skipped);
    sq_past_runs_warn(&skipped);
    state_adopt_worktrees(job);
}

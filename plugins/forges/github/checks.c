/* A commit's CI is in three lists: check runs, statuses, and workflow runs, which exist before
 * their jobs' check runs do. */
#include "github.h"

#define LOG_TAIL_BYTES ((size_t)64 << 10)

static const char *state_of(const sq_json *item)
{
    const char *conclusion = sq_json_str(item, "conclusion", "");
    if (!sq_json_is(item, "status", "completed") || sq_eq(conclusion, "stale"))
        return "pending";
    if (sq_among(conclusion, SQ_STRINGS("neutral", "skipped")))
        return "skipped";
    return sq_eq(conclusion, "success") ? "success" : "failure";
}

static sq_json *check_of_run(sq_slot *slot, sq_json *item)
{
    return sq_json_make(slot->pool, "id:s name:s state:s url:s summary:s",
                        sq_hosted_id(slot->pool, item, "id"), sq_json_str(item, "name", ""),
                        state_of(item), sq_hosted_str(item, "html_url"),
                        sq_hosted_str(item, "output.title"));
}

/* A workflow is listed only where its check runs do not tell the whole story. */
static sq_json *check_of_workflow(sq_slot *slot, sq_json *item)
{
    bool needs_approval = sq_json_is(item, "conclusion", "action_required");
    bool is_broken = sq_json_is(item, "conclusion", "startup_failure");
    if (sq_json_is(item, "status", "completed") && !needs_approval && !is_broken)
        return NULL;
    const char *id = sq_hosted_id(slot->pool, item, "id");
    return sq_json_make(slot->pool, "id:s name:s state:s url:s summary:s",
                        sq_fmt(slot->pool, "workflow-%s", id ? id : ""),
                        sq_json_str(item, "name", "workflow"), is_broken ? "failure" : "pending",
                        sq_hosted_str(item, "html_url"),
                        needs_approval ? "waits for approval"
                        : is_broken    ? "could not start"
                                       : sq_hosted_str(item, "status"));
}

sq_json *github_check_list(sq_slot *slot)
{
    const char *sha = sq_slot_sha(slot);
    if (!sha)
        return NULL;
    /* Workflows first: one that has ended by now has all its check runs in the next reply. */
    sq_json *checks = sq_json_new_arr(slot->pool);
    if (sq_hosted_collect(slot, checks, sq_hosted_path(slot, "/actions/runs?head_sha=%s", sha),
                          "workflow_runs", check_of_workflow) < 0 &&
        slot->err->code != SQ_ENOTFOUND) /* a server without Actions */
        return NULL;
    if (sq_hosted_collect(slot, checks, sq_hosted_path(slot, "/commits/%s/check-runs", sha),
                          "check_runs", check_of_run) < 0 ||
        sq_hosted_statuses(slot, checks, sha) < 0)
        return NULL;
    return sq_slot_checks(slot, checks);
}

/* All that there is of a check that Actions did not run, or whose log has expired. */
static const char *reported_output(sq_slot *slot, const char *id)
{
    sq_json *run = sq_hosted_call(slot, "GET", sq_hosted_path(slot, "/check-runs/%s", id), NULL);
    sq_json *output = sq_json_obj(run, "output");
    if (!run)
        return NULL;
    return sq_trim(slot->pool,
                   sq_fmt(slot->pool, "%s\n%s\n%s", sq_json_str(output, "title", ""),
                          sq_json_str(output, "summary", ""), sq_json_str(output, "text", "")));
}

sq_json *github_check_log(sq_slot *slot)
{
    int64_t number;
    const char *id = sq_slot_text(slot, "id");
    if (!id)
        return NULL;
    if (!sq_parse_int(&number, id))
        return sq_fail_null(slot->err, SQ_ENOTFOUND, "GitHub keeps no log of check %s", id);
    sq_rest_request request = {.method = "GET",
                               .path = sq_hosted_path(slot, "/actions/jobs/%s/logs", id),
                               .tail = LOG_TAIL_BYTES};
    sq_rest_reply reply;
    if (sq_hosted_send(slot, &request, &reply) < 0 && slot->err->code == SQ_ENOTFOUND)
        reply.text = reported_output(slot, id);
    return reply.text ? sq_json_make(slot->pool, "text:s", reply.text) : NULL;
}

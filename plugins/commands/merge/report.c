/* From findings to verdicts. */
#include <sequant/kit/clock.h>

#include "batch.h"

enum level { PASS, WARN, FAIL };

static const char *const issue_verdicts[] = {"PASS", "WARN", "FAIL"};
static const char *const batch_verdicts[] = {"READY", "NEEDS_ATTENTION", "BLOCKED"};

void batch_note(struct batch *batch, const char *check, const char *severity, int issue,
                const char *format, ...)
{
    va_list args;
    va_start(args, format);
    sq_json *finding = sq_json_make(batch->pool, "check:s severity:s message:s", check, severity,
                                    sq_vfmt(batch->pool, format, args));
    va_end(args);
    sq_json *issues = sq_json_need_arr(finding, "issues");
    if (issue)
        sq_json_push(issues, sq_json_new_int(batch->pool, issue));
    sq_json_push(batch->findings, finding);
}

/* One that names no issue is about them all. */
bool finding_is_about(const sq_json *finding, int issue)
{
    SQ_JSON_EACH (number, sq_json_arr(finding, "issues"))
        if (sq_json_as_int(number, 0) == issue)
            return true;
    return !sq_json_len(sq_json_arr(finding, "issues"));
}

/* The worst among the findings of `check` (NULL for any) about `issue` (0 for any). */
static enum level worst(const struct batch *batch, const char *check, int issue)
{
    enum level level = PASS;
    SQ_JSON_EACH (finding, batch->findings) {
        if ((check && !sq_json_is(finding, "check", check)) ||
            (issue && !finding_is_about(finding, issue)))
            continue;
        if (sq_json_is(finding, "severity", "error"))
            return FAIL;
        if (sq_json_is(finding, "severity", "warning"))
            level = WARN;
    }
    return level;
}

static void add_branches(sq_json *report, const struct batch *batch)
{
    SQ_JSON_EACH (peer, batch->peers) {
        int issue = sq_json_int(peer, "issue", 0);
        const char *key = sq_fmt(batch->pool, "%d", issue);
        sq_json *row = sq_json_make(batch->pool, "issueNumber:i prNumber:j filesModified:j", issue,
                                    sq_json_get(peer, "pull"),
                                    sq_json_arr(sq_json_obj(batch->details, "files"), key));
        sq_json_take(row, peer, "title branch head");
        sq_json_push(sq_json_need_arr(report, "branches"), row);
        sq_json_set(sq_json_need_obj(report, "issueVerdicts"), key,
                    sq_json_new_str(batch->pool, issue_verdicts[worst(batch, NULL, issue)]));
    }
}

sq_json *batch_report(const struct batch *batch)
{
    SQ_JSON_EACH (check, batch->checks) {
        bool ran = sq_json_bool(check, "ran", false);
        enum level level = worst(batch, sq_json_str(check, "name", ""), 0);
        sq_json_put(check, "passed:b verdict:s", ran && level == PASS,
                    ran ? issue_verdicts[level] : "NOT_RUN");
    }
    SQ_JSON_EACH (finding, batch->findings)
        if (sq_json_len(sq_json_arr(finding, "issues")) == 1)
            sq_json_put(finding, "issueNumber:j", sq_json_at(sq_json_arr(finding, "issues"), 0));
    sq_json *report =
        sq_json_make(batch->pool, "runId:s timestamp:s baseBranch:s base:s", batch->run_id,
                     sq_clock_iso(batch->pool, sq_clock_now_ms()), batch->base_branch, batch->base);
    add_branches(report, batch);
    sq_json_put(report, "checks:j batchVerdict:s findings:j", batch->checks,
                batch_verdicts[worst(batch, NULL, 0)], batch->findings);
    sq_json_take(report, batch->details, "order combined review");
    return report;
}

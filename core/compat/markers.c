#include "core/compat/markers.h"

#include <string.h>

#include <sequant/kit/markdown.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>
#include <sequant/kit/verdict.h>

#include "core/plugin/loader.h"
#include "core/verdict/ledger.h"

enum { GAP_TEXT_MAX = 300, PLAN_MAX = 60000 };

static const char *category_of(const sq_json *finding)
{
    static const char *const by_gate[][2] = {{"not-run", "execution_gap"},
                                             {"criteria", "requirement_gap"},
                                             {"conflict", "repository_gap"},
                                             {"scope", "repository_gap"},
                                             {"dependencies", "dependency_gap"}};
    for (size_t i = 0; i < SQ_COUNT(by_gate); i++)
        if (sq_json_is(finding, "gate", by_gate[i][0]))
            return by_gate[i][1];
    bool lacks_proof = sq_json_verdict_ceiling(finding) == SQ_NEEDS_VERIFICATION &&
                       !sq_json_bool(finding, "needsPerson", false);
    if (sq_json_get(finding, "criterion"))
        return lacks_proof ? "test_gap" : "requirement_gap";
    return sq_json_get(finding, "command") ? "test_gap" : "risk_gap";
}

static const char *action_for(const sq_json *finding)
{
    if (sq_json_bool(finding, "needsPerson", false))
        return "pause_for_human";
    return sq_json_verdict_ceiling(finding) <= SQ_NEEDS_VERIFICATION ? "fix_now" : "document";
}

static const char *evidence_for(sq_pool *pool, const sq_json *finding)
{
    const char *file = sq_json_str(finding, "file", NULL);
    int line = sq_json_int(finding, "line", 0);
    if (file)
        return line ? sq_fmt(pool, "%s:%d", file, line) : file;
    return sq_json_str(finding, "command", sq_json_str(finding, "gate", "review"));
}

/* Masked before it is cut, which could hide a secret from the mask. */
static const char *brief(sq_pool *pool, const char *text)
{
    return sq_text_clip(pool, sq_mask(pool, text, NULL), GAP_TEXT_MAX);
}

sq_json *sq_markers_gaps(sq_pool *pool, const sq_json *evidence, size_t most)
{
    sq_json *gaps = sq_json_new_arr(pool);
    SQ_JSON_EACH (finding, sq_json_arr(evidence, "findings")) {
        if (sq_json_verdict_ceiling(finding) == SQ_READY || sq_json_len(gaps) == most)
            continue;
        const char *criterion = sq_json_str(finding, "criterion", NULL);
        sq_json_push(
            gaps, sq_json_make(
                      pool, "category:s evidence:s description:s recommendedAction:s affectedAcs:j",
                      category_of(finding), brief(pool, evidence_for(pool, finding)),
                      brief(pool, sq_json_str(finding, "text", "")), action_for(finding),
                      criterion ? sq_json_new_strings(pool, SQ_STRINGS(criterion)) : NULL));
    }
    return gaps;
}

/* These have no `error`, since their readers stop at the first closing brace. */
const char *sq_markers_phases(const sq_job *job)
{
    sq_buf out = sq_buf_new(job->pool);
    sq_json *phases = sq_json_path(job->record, "entry.phases");
    sq_list names = sq_json_keys(job->pool, phases);
    for (size_t i = 0; i < names.len; i++) {
        const sq_json *phase = sq_json_obj(phases, names.items[i]);
        if (!sq_json_get(phase, "completedAt"))
            continue;
        sq_json *payload =
            sq_json_make(job->pool, "phase:s status:j timestamp:j pr:j commitSHA:j", names.items[i],
                         sq_json_get(phase, "status"), sq_json_get(phase, "completedAt"),
                         sq_json_path(job->record, "entry.pr.number"),
                         sq_json_get(sq_ledger_entry(job, names.items[i]), "commit"));
        sq_buf_fmt(&out, "\n%s\n", sq_markdown_marker(job->pool, "SEQUANT_PHASE", payload));
    }
    return out.data;
}

/* The prose form of SEQUANT_SPEC: "**Phases:** a → b" and "**Quality Loop:** enabled". */
static sq_json *recommended_workflow(sq_pool *pool, const char *body)
{
    sq_list lines = sq_lines(pool, sq_lower(pool, body));
    sq_json *found = NULL;
    bool in_code = false;
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]);
        in_code ^= sq_starts(line, "```") || sq_starts(line, "~~~");
        if (in_code)
            continue;
        if (sq_eq(line, "## recommended workflow") && *lines.items[i] == '#')
            found = sq_json_new_obj(pool);
        else if (found && sq_starts(line, "**phases:**"))
            sq_json_put(found, "phases:j",
                        sq_json_new_strings(
                            pool, sq_split(pool, line + strlen("**phases:**"), " ,`>→").items));
        else if (found && sq_starts(line, "**quality loop:**"))
            sq_json_put(found, "qualityLoop:b", sq_contains(line, "enabled"));
    }
    return found;
}

static bool is_trusted(const sq_job *job, const sq_json *comment)
{
    bool trusted = sq_json_bool(comment, "ours", false);
    if (!trusted)
        sq_forge_can_write(&trusted, job->host, sq_json_str(comment, "author", ""), NULL);
    return trusted;
}

/* What a planning phase would have reported, or NULL if the comment is no plan. */
static sq_json *report_of(sq_pool *pool, const char *body)
{
    sq_json *markers = sq_markdown_markers(pool, body, "SEQUANT_SPEC");
    sq_json *advice = sq_json_len(markers) ? sq_json_at(markers, sq_json_len(markers) - 1)
                                           : recommended_workflow(pool, body);
    if (!advice)
        return NULL;
    sq_json *report =
        sq_json_make(pool, "notes:j addPhases:j qualityLoop:b",
                     sq_json_make(pool, "plan:s", sq_text_ends(pool, body, PLAN_MAX)),
                     sq_json_arr(advice, "phases"), sq_json_bool(advice, "qualityLoop", false));
    SQ_JSON_EACH (item, sq_json_arr(advice, "kinds")) {
        sq_list pair = sq_split(pool, sq_json_as_str(item, ""), "=");
        if (pair.len == 2)
            sq_json_push(sq_json_need_arr(report, "criteria"),
                         sq_json_make(pool, "id:s kind:s", pair.items[0], pair.items[1]));
    }
    return report;
}

/* The phase whose report a posted plan would be, or NULL if none is wanted. */
static const sq_module *absent_planner(const sq_job *job)
{
    /* With no criteria, the plan is what derives them. */
    bool resumes = sq_job_flag(job, "run.resume") && !sq_job_flag(job, "run.force") &&
                   sq_json_len(sq_json_arr(job->issue, "criteria"));
    /* Nor is work that was begun here done again for the sake of a plan. */
    if (!sq_plan_has_role(&job->plan, SQ_ROLE_IMPLEMENTS) || sq_json_get(job->order, "pull") ||
        sq_json_len(sq_ledger_current(job)))
        return NULL;
    for (sq_module *phase = sq_plugins_list(job->core, SQ_KIND_PHASE); phase; phase = phase->next) {
        if (phase->as.phase.role != SQ_ROLE_PLANS || !(phase->as.phase.traits & SQ_PHASE_DEFAULT))
            continue;
        bool runs = !job->plan.listed.len || sq_among(phase->name, job->plan.listed.items);
        return runs && !resumes ? NULL : phase;
    }
    return NULL;
}

void sq_markers_adopt_plan(sq_job *job)
{
    sq_error why;
    const sq_module *planner = absent_planner(job);
    if (!planner)
        return;
    sq_json *comments = sq_forge_call(job->pool, job->host, comment_list,
                                      sq_json_make(job->pool, "number:i", job->number), &why);
    if (!comments && why.code != SQ_EUNSUPPORTED)
        sq_say(job->host, "warning", "cannot look for a plan on the issue: %s", why.message);
    for (size_t i = sq_json_len(comments); i-- > 0;) {
        const sq_json *comment = sq_json_at(comments, i);
        sq_json *report = report_of(job->pool, sq_json_str(comment, "body", ""));
        if (!report || !is_trusted(job, comment))
            continue;
        sq_ledger_add(job, planner->name, SQ_ROLE_PLANS, false, report);
        sq_say(job->host, "note", "using the plan that is posted on the issue");
        return;
    }
}

/* What the reviewer is given. The implementer's own account is not part of it. */
#include <sequant/kit/ask.h>
#include <sequant/kit/text.h>

#include "qa.h"

enum { DIFF_LIMIT = 160 * 1024, QUESTIONS_LIMIT = 32 * 1024 };

static void add_results(sq_prompt *prompt)
{
    sq_pool *pool = prompt->step->pool;
    sq_buf out = sq_buf_new(pool);
    SQ_EACH (criterion, prompt->step->job->criteria) {
        const char *why = sq_blank(criterion->why) ? NULL : sq_trim(pool, criterion->why);
        sq_buf_fmt(&out, "%s: %s%s%s\n", sq_or(criterion->id, ""),
                   sq_criterion_status_name(criterion->status), why ? ": " : "", why ? why : "");
        if (criterion->after)
            sq_buf_fmt(&out, "  without the change: %s; with it: %s\n",
                       sq_or(criterion->before, "not run"), sq_or(criterion->after, ""));
    }
    sq_prompt_data(prompt, "What the host's runs of the checks showed", out.data);
}

static void add_questions(sq_prompt *prompt)
{
    sq_pool *pool = prompt->step->pool;
    sq_json *details = prompt->step->job->details;
    sq_list phases = sq_json_keys(pool, details);
    sq_buf out = sq_buf_new(pool);
    for (const char **phase = phases.items; *phase; phase++)
        SQ_JSON_EACH (question, sq_json_arr(sq_json_get(details, *phase), "questions"))
            sq_buf_fmt(&out, "- [%s] %s\n", *phase, sq_json_as_str(question, ""));
    sq_prompt_when(prompt, "questions", out.len > 0);
    sq_prompt_data(prompt, "The host's questions", sq_text_ends(pool, out.data, QUESTIONS_LIMIT));
}

int qa_brief(sq_prompt *prompt)
{
    const sq_host *host = prompt->step->host;
    bool full = sq_setting_bool(host, "run.fullQa") || sq_setting_bool(host, "run.readyGate");
    sq_prompt_when(prompt, "full", full);
    if (full)
        qa_preflight(prompt);
    else
        sq_prompt_plan(prompt);
    sq_prompt_requirements(prompt);
    add_results(prompt);
    sq_prompt_findings(prompt, "The host's findings", prompt->step->job->findings);
    add_questions(prompt);
    sq_prompt_counterexamples(prompt);
    qa_show_follow_ups(prompt, full);
    int lines = sq_prompt_diff(prompt, DIFF_LIMIT);
    sq_prompt_when(prompt, "small", lines < sq_setting_int(host, "qa.smallDiffThreshold"));
    return lines < 0 ? -1 : 0;
}

/* The phase that mends what checks, reviews and CI found. The core decides when and how often. */
#include <sequant/kit/ask.h>
#include <sequant/kit/counterexample.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>
#include <sequant/kit/work.h>

enum { DIFF_LIMIT = 64 * 1024, DISPUTE_LIMIT = 600 };

static const char task[] = {
#include "prompt.md.inc"
};

/* A finding with a `ref` came from someone who waits for an answer, such as a PR's reviewer. */
static void keep_replies(sq_step *step, sq_json *answer)
{
    sq_json *replies = sq_json_need_obj(step->report->notes, "replies");
    sq_json *earlier = sq_json_get(step->job->notes, "replies");
    if (earlier)
        sq_json_merge(replies, earlier);
    SQ_JSON_EACH (outcome, sq_json_arr(answer, "outcomes")) {
        size_t index = (size_t)sq_json_int(outcome, "finding", 0) - 1;
        const char *ref =
            index < step->job->repair.len ? step->job->repair.items[index]->ref : NULL;
        const char *note = sq_said(step->pool, outcome, "note");
        if (ref && note)
            sq_json_set(replies, ref, sq_json_new_str(step->pool, note));
    }
}

static bool was_asked_to_mend(const sq_step *step, const sq_counterexample *example)
{
    SQ_EACH (finding, step->job->repair)
        if (sq_eq(finding->gate, SQ_COUNTEREXAMPLE_GATE) &&
            sq_starts(finding->text, sq_fmt(step->pool, "%s ", example->id)))
            return true;
    return false;
}

/* This report replaces the last repair's, whose disputes stand. */
static void keep_disputes(sq_step *step, sq_json *answer)
{
    sq_pool *pool = step->pool;
    sq_json *disputes = sq_json_new_obj(pool);
    sq_json_merge(disputes, sq_json_obj(step->job->notes, "disputes"));
    SQ_EACH (example, sq_counterexamples_of(pool, step->job->notes)) {
        sq_json *row = sq_row_named(sq_json_arr(answer, "disputes"), "counterexample", example->id);
        const char *why = sq_said(pool, row, "why");
        if (!why || !was_asked_to_mend(step, example))
            continue;
        why = sq_text_clip(pool, sq_text_line(pool, sq_mask(pool, why, NULL)), DISPUTE_LIMIT);
        sq_json_set(disputes, example->id, sq_json_new_str(pool, why));
    }
    if (sq_json_keys(pool, disputes).len)
        sq_json_put(step->report->notes, "disputes:j", disputes);
}

static int repair(sq_step *step)
{
    sq_findings findings = step->job->repair;
    if (!findings.len) {
        sq_say(step->host, "note", "there is nothing to repair");
        keep_disputes(step, NULL);
        return 0;
    }
    sq_prompt prompt = sq_prompt_new(step);
    sq_prompt_when(&prompt, "repair", true);
    sq_prompt_when(&prompt, "conflict", sq_findings_have_gate(findings, "conflict"));
    sq_prompt_plan(&prompt);
    sq_prompt_requirements(&prompt);
    sq_work_show_fixed_files(&prompt);
    if (sq_prompt_diff(&prompt, DIFF_LIMIT) < 0)
        return -1;
    sq_prompt_findings(&prompt, "What to mend", findings);
    sq_json *answer = sq_work(&prompt, task);
    if (!answer)
        return -1;
    keep_replies(step, answer);
    keep_disputes(step, answer);
    return 0;
}

SQ_STEP(run, repair)

static const char *const labels[] = {"complex", "refactor", "breaking", "major", NULL};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "loop",
             .summary = "Mend what the checks and the review found"},
    .role = SQ_ROLE_REPAIRS,
    .traits = SQ_PHASE_NO_RETRY,
    .order = 900,
    .labels = labels,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

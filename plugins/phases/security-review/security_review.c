/* The phase that turns a plan's threats into requirements, which the review holds the diff to. */
#include <sequant/kit/ask.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/prompt.h>
#include <sequant/kit/text.h>

enum { REQUIREMENT_LIMIT = 1000 };

static const char template[] = {
#include "prompt.md.inc"
};

static const char shape[] =
    "{\"threats?\": [\"string\"], \"requirements?\": [\"string\"], \"divergence?\": \"string\"}";

static void take_requirements(sq_step *step, sq_json *answer)
{
    sq_pool *pool = step->pool;
    sq_json *kept = sq_json_need_arr(step->report->notes, "requirements");
    sq_buf section = sq_buf_new(pool);
    SQ_JSON_EACH (item, sq_json_arr(answer, "requirements")) {
        const char *text =
            sq_text_clip(pool, sq_text_line(pool, sq_json_as_str(item, "")), REQUIREMENT_LIMIT);
        if (sq_blank(text))
            continue;
        sq_json_push_str(kept, text);
        sq_buf_fmt(&section, "- SR-%zu: %s\n", sq_json_len(kept), sq_markdown_inline(pool, text));
    }
    sq_step_section(step, "Security requirements",
                    section.len ? section.data : "The review of the plan found none.\n");
    /* Threats may describe holes that are still open, so they are kept out of what is posted. */
    sq_json_take(step->report->notes, answer, "threats");
}

static int review_plan(sq_step *step)
{
    sq_prompt prompt = sq_prompt_new(step);
    sq_prompt_plan(&prompt);
    sq_question question = {.prompt = sq_prompt_text(&prompt, template), .shape = shape};
    sq_json *reply = sq_step_ask(step, &question);
    if (!reply)
        return -1;
    if (!sq_diverged(step, sq_json_obj(reply, "answer")))
        take_requirements(step, sq_json_obj(reply, "answer"));
    return 0;
}

SQ_STEP(run, review_plan)

static const sq_option options[] = {
    {.key = "run.securityReview",
     .type = SQ_OPTION_BOOL,
     .flag = "security-review",
     .variable = "SEQUANT_SECURITY_REVIEW",
     .fallback = "false",
     .help = "Derive security requirements from the plan, and hold the change to them."},
    {0},
};

static const char *const labels[] = {"security",    "auth",  "authentication",
                                     "permissions", "admin", NULL};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "security-review",
             .summary = "Derive security requirements from the plan", .options = options},
    .role = SQ_ROLE_PLANS,
    .order = 200,
    .labels = labels,
    .enabled_by = "run.securityReview",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

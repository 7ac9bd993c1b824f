/* Writing down what was found. Every number comes from our own runs. */
#include <sequant/kit/markdown.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "proof.h"

enum { FAILURE_BYTES = 2000, SUCCESS_BYTES = 600 };

void settle(proof *p, claim *c, sq_criterion_status status, const char *why, ...)
{
    va_list args;
    va_start(args, why);
    c->why = sq_vfmt(p->pool, why, args);
    va_end(args);
    c->status = status;
    if (!p->halted)
        sq_emit(p->step->host, "criterion", "id:s status:s text:s", c->id,
                sq_criterion_status_name(status), c->text);
}

void settle_proven(proof *p, claim *c, const char *rule, const char *witness, const char *why)
{
    c->witness = witness;
    sq_json_push(sq_json_need_arr(p->details, "proofs"),
                 sq_json_make(p->pool, "criterion:s rule:s test:s", c->id, rule, witness));
    settle(p, c, SQ_PROVEN, "%s", why);
}

void remark(proof *p, const claim *c, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = sq_vfmt(p->pool, format, args);
    va_end(args);
    sq_step_finding(p->step, "proof", SQ_READY, "%s", text)->criterion = c->id;
    ask_reviewer(p, "%s Does it show the behaviour?", text);
}

void ask_reviewer(proof *p, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    sq_json_push_str(sq_json_need_arr(p->details, "questions"), sq_vfmt(p->pool, format, args));
    va_end(args);
}

sq_finding *with_run(sq_finding *finding, const char *command, const sq_check_result *result)
{
    if (!finding)
        return NULL;
    finding->command = command;
    finding->output = result && !sq_blank(result->output) ? result->output : NULL;
    return finding;
}

void for_a_person(sq_finding *finding)
{
    if (finding)
        finding->needs_person = true;
}

/* Where the runner's report has the failures, they say more than the ends of its output. */
static const char *printed(const proof *p, const sq_check_result *result, size_t limit)
{
    if (!result)
        return NULL;
    sq_buf text = sq_buf_new(p->pool);
    SQ_EACH_TEST (test, result->tests)
        if (sq_test_is(test, SQ_TEST_FAILED) && !sq_blank(test->message) && text.len < limit)
            sq_buf_fmt(&text, "%s\n%s\n", sq_test_title(p->pool, test),
                       sq_trim(p->pool, test->message));
    const char *all = text.len ? text.data : sq_or(result->output, "");
    if (sq_blank(all))
        return NULL;
    return sq_text_ends(p->pool, sq_mask(p->pool, sq_text_plain(p->pool, all), NULL), limit);
}

static void write_claim(proof *p, const claim *c)
{
    const sq_check_result *before = c->on_base, *after = c->on_head;
    if (c->kind == SQ_KEEP && (!c->command || sq_eq(c->command, p->suite))) {
        before = p->suite_on_base;
        after = p->suite_on_head;
    }
    const char *unrun = c->kind == SQ_MANUAL ? NULL : "not run";
    sq_criterion *row = sq_step_criterion(p->step, c->id);
    if (c->is_test)
        *row = (sq_criterion){.id = c->id,
                              .text = c->text,
                              .kind = c->kind,
                              .derived = true,
                              .check = {c->alone, "tests"}};
    row->status = c->status;
    row->why = c->why;
    row->before = before ? result_words(p, before) : unrun;
    row->after = after ? result_words(p, after) : unrun;
    row->output = sq_blank(c->output) ? NULL : c->output;
    row->output_before =
        printed(p, before, before && before->passed ? SUCCESS_BYTES : FAILURE_BYTES);
    row->output_after = printed(p, after, after && after->passed ? SUCCESS_BYTES : FAILURE_BYTES);
}

static sq_json *counts_of(const proof *p, const sq_check_result *result)
{
    tally count = tally_of(result);
    sq_json *counts = sq_json_make(p->pool, "exitCode:i", result->code);
    if (sq_test_results_known(result->tests))
        sq_json_put(counts, "passed:i failed:i skipped:i", (int)count.passed, (int)count.failed,
                    (int)count.skipped);
    if (count.unloaded)
        sq_json_put(counts, "notLoaded:i", (int)count.unloaded);
    return counts;
}

static void add_row(const proof *p, sq_buf *text, const char *name, const sq_check_result *result)
{
    tally count = tally_of(result);
    if (!sq_test_results_known(result->tests)) {
        sq_buf_fmt(text, "- %s: %s; only the exit code is known\n", name, result_words(p, result));
        return;
    }
    sq_buf_fmt(text, "- %s: %zu passed, %zu failed, %zu skipped", name, count.passed, count.failed,
               count.skipped);
    if (count.unloaded)
        sq_buf_fmt(text, "; %zu test file%s did not build or load", count.unloaded,
                   count.unloaded == 1 ? "" : "s");
    sq_buf_add(text, result->timed_out ? ", then timed out\n" : "\n");
}

static void write_suite(proof *p)
{
    const sq_check_result *head = p->suite_on_head, *base = p->suite_on_base;
    sq_json_put(p->details, "suite:j",
                sq_json_make(p->pool, "command:s exitCodeOnly:b base:j head:j", p->suite,
                             !sq_test_results_known(head->tests), counts_of(p, base),
                             counts_of(p, head)));
    sq_buf text = sq_buf_new(p->pool);
    sq_buf_fmt(&text, "Sequant ran %s in a clean checkout.\n\n",
               sq_markdown_code(p->pool, p->suite));
    add_row(p, &text, "Base", base);
    add_row(p, &text, "This branch", head);
    sq_step_section(p->step, "Tests", text.data);
}

void report_write(proof *p)
{
    EACH_CLAIM (c, p)
        write_claim(p, c);
    if (p->suite)
        write_suite(p);
}

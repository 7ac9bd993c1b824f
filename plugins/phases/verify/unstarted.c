/* A suite that cannot start. Every later step would fail for the same reason, so that reason is
 * told once and no other tree is built. */
#include <string.h>

#include <sequant/kit/text.h>

#include "proof.h"

static bool ran_no_test(const sq_check_result *result)
{
    SQ_EACH_TEST (test, result->tests)
        if (!test->broken && !sq_test_is(test, SQ_TEST_SKIPPED))
            return false;
    return !result->passed && !result->timed_out;
}

/* The shell that was given the command speaks here, and not a script that it started. */
static bool lacks_its_program(const sq_check_result *result)
{
    return (result->code == 126 || result->code == 127) &&
           text_matches(result->output, "^(/usr)?(/bin/)?(sh|env): ");
}

static const char *last_line(const proof *p, const sq_check_result *result)
{
    const char *text = sq_trim(p->pool, result->output), *end = strrchr(text, '\n');
    return end ? end + 1 : text;
}

static bool no_check_starts(const proof *p)
{
    EACH_CLAIM (c, p)
        if (c->on_head && !ran_no_test(c->on_head))
            return false;
    return true;
}

/* With no report, a runner that cannot start looks like a test that fails. It is known by stopping
 * every check with the words that it has on the base. */
static bool all_stop_alike(const proof *p)
{
    const char *words = last_line(p, p->suite_on_base);
    size_t alike = 0;
    EACH_CLAIM (c, p) {
        if (c->on_head && !sq_eq(last_line(p, c->on_head), words))
            return false;
        alike += c->on_head != NULL;
    }
    return alike && *words && sq_eq(last_line(p, p->suite_on_head), words) &&
           !sq_test_results_count(p->suite_on_base->tests, SQ_TEST_FAILED);
}

static void report_suite(proof *p, const char *text)
{
    sq_finding *finding = sq_step_finding(p->step, "tests", SQ_NEEDS_VERIFICATION, "%s", text);
    for_a_person(with_run(finding, p->suite, p->suite_on_head));
    with_lacks(p, finding, p->suite_on_head, true);
    advise(p, finding, "Mend what it lacks, or set commands.test; then run this again.");
}

/* Records the cause and returns words for it, or NULL if the suite does start. */
static const char *report_cause(proof *p)
{
    const sq_check_result *head = p->suite_on_head, *base = p->suite_on_base;
    if (head->setup_failure && no_check_starts(p)) {
        judge_setup(p);
        return "the set-up failed";
    }
    if (!ran_no_test(base))
        return NULL;
    if (lacks_its_program(head) && lacks_its_program(base)) {
        report_suite(p, "The suite cannot start, on the base or here.");
        return "the suite cannot start";
    }
    if (!no_check_starts(p))
        return NULL;
    if (!run_build(p, p->head, 0)->passed && !run_build(p, p->base, 0)->passed) {
        report_unbuildable(p);
        return "the build fails";
    }
    if (!all_stop_alike(p))
        return NULL;
    report_suite(p, "The suite cannot start: on the base and here, it stops before it reports a "
                    "test, as every check does.");
    return "the suite cannot start";
}

bool judge_unstarted(proof *p)
{
    const char *cause = p->suite && ran_no_test(p->suite_on_head) ? report_cause(p) : NULL;
    if (!cause)
        return false;
    EACH_CLAIM (c, p) {
        c->on_head = NULL;
        if (c->kind == SQ_MANUAL)
            settle(p, c, SQ_PENDING, "only a person can tell");
        else
            settle(p, c, SQ_UNPROVEN, "it was not checked, because %s", cause);
    }
    return true;
}

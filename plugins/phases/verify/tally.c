/* Saying how a run ended, and why. */
#include <sequant/kit/map.h>
#include <sequant/kit/text.h>

#include "proof.h"

enum { SKIPS_SHOWN = 5, REASON_LIMIT = 160 };

tally tally_of(const sq_check_result *result)
{
    tally count = {0};
    SQ_EACH_TEST (test, result->tests) {
        bool failed = sq_test_is(test, SQ_TEST_FAILED);
        count.passed += sq_test_is(test, SQ_TEST_PASSED);
        count.skipped += sq_test_is(test, SQ_TEST_SKIPPED);
        count.failed += failed && !test->broken;
        count.unloaded += failed && test->broken;
    }
    return count;
}

static const char *failure_words(const proof *p, tally count)
{
    const char *files = count.unloaded == 1
                            ? "a test file that does"
                            : sq_fmt(p->pool, "%zu test files that do", count.unloaded);
    const char *unloaded = sq_fmt(p->pool, "has %s not build or load", files);
    const char *failed =
        sq_fmt(p->pool, "fails (%zu of %zu)", count.failed, count.passed + count.failed);
    if (count.failed && count.unloaded)
        return sq_fmt(p->pool, "%s and %s", failed, unloaded);
    return count.failed ? failed : unloaded;
}

const char *result_words(const proof *p, const sq_check_result *result)
{
    tally count = tally_of(result);
    if (result->timed_out)
        return "timed out";
    if (count.failed || count.unloaded)
        return failure_words(p, count);
    if (count.skipped && !count.passed)
        return sq_fmt(p->pool, "is skipped (%zu test%s)", count.skipped,
                      count.skipped == 1 ? "" : "s");
    if (!result->passed)
        return result->code < 0 ? "crashes" : sq_fmt(p->pool, "fails (exit %d)", result->code);
    if (!sq_test_results_known(result->tests))
        return "passes";
    if (!count.passed)
        return "runs no test";
    return sq_fmt(p->pool, "passes (%zu test%s)", count.passed, count.passed == 1 ? "" : "s");
}

/* A test's log comes before its reason. */
static const char *reason_of(const proof *p, const sq_test *test)
{
    sq_list lines = sq_split(p->pool, sq_or(test->message, ""), "\n");
    if (!lines.len)
        return "";
    const char *line = sq_text_line(p->pool, sq_trim(p->pool, lines.items[lines.len - 1]));
    return sq_fmt(p->pool, " (%s)", sq_text_clip(p->pool, line, REASON_LIMIT));
}

const char *name_skipped(const proof *p, sq_test_pairs pairs)
{
    sq_list named = sq_list_new(p->pool);
    for (size_t i = 0; i < pairs.len && i < SKIPS_SHOWN; i++) {
        const sq_test_pair *pair = pairs.items[i];
        sq_list title = sq_list_new(p->pool);
        sq_list_add(&title, sq_test_title(p->pool, pair->before ? pair->before : pair->after));
        sq_list_add(&named,
                    sq_fmt(p->pool, "%s%s", name_some(p, title), reason_of(p, pair->after)));
    }
    const char *text = sq_join(p->pool, named.items, ", ");
    return pairs.len > SKIPS_SHOWN
               ? sq_fmt(p->pool, "%s and %zu more", text, pairs.len - SKIPS_SHOWN)
               : text;
}

const char *failures_of(const proof *p, const sq_check_result *result, sq_list titles)
{
    sq_map *wanted = sq_map_new(p->pool);
    for (size_t i = 0; i < titles.len; i++)
        sq_map_set(wanted, titles.items[i], wanted);
    size_t failed = sq_test_results_count(result->tests, SQ_TEST_FAILED);
    sq_test *tests = sq_alloc(p->pool, (failed + 1) * sizeof *tests);
    sq_test_results some = {.size = sizeof some, .tests = tests};
    SQ_EACH_TEST (test, result->tests)
        if (sq_test_is(test, SQ_TEST_FAILED) && !sq_blank(test->message) &&
            sq_map_has(wanted, sq_test_title(p->pool, test)))
            tests[some.count++] = *test;
    if (some.count >= titles.len && some.count < failed)
        return sq_test_failures_text(p->pool, &some);
    return sq_blank(result->output) ? NULL : result->output;
}

/* Tests that fail on the base and on the branch. Such a test guards nothing, and would hide what
 * the branch breaks, so a person must know of it: verify.knownFailing says that they do. */
#include <fnmatch.h>
#include <string.h>

#include <sequant/kit/text.h>

#include "proof.h"

enum { NAMED_MAX = 12 };

static sq_list patterns_of(const proof *p)
{
    return sq_setting_list(p->pool, p->step->host, "verify.knownFailing");
}

/* A name may hold brackets, so it also stands for itself. */
static bool is_listed(const proof *p, const sq_list *patterns, const sq_test *test)
{
    const char *const names[] = {sq_test_title(p->pool, test), test->name, test->file, test->suite};
    for (const char **pattern = patterns->items; *pattern; pattern++)
        for (size_t i = 0; i < SQ_COUNT(names); i++)
            if (names[i] && (sq_eq(*pattern, names[i]) || fnmatch(*pattern, names[i], 0) == 0))
                return true;
    return false;
}

bool known_covers(const proof *p, const sq_check_result *result)
{
    sq_list patterns = patterns_of(p);
    SQ_EACH_TEST (test, result->tests)
        if (sq_test_is(test, SQ_TEST_FAILED) && !is_listed(p, &patterns, test))
            return false;
    return !result->timed_out && sq_test_results_count(result->tests, SQ_TEST_FAILED) > 0;
}

/* Go gives up on a package at a panic, and goes on with the others. */
bool known_to_stop(const proof *p, const sq_check_result *result)
{
    sq_list patterns = patterns_of(p);
    SQ_EACH_TEST (test, result->tests) {
        const char *package = test->suite;
        if (package && sq_test_is(test, SQ_TEST_FAILED) &&
            is_listed(p, &patterns, &(sq_test){.name = package}))
            return true;
    }
    return false;
}

sq_test_pairs known_sift(const proof *p, sq_test_pairs pairs, bool listed)
{
    sq_list patterns = patterns_of(p);
    sq_test_pairs sifted = {0};
    SQ_EACH (pair, pairs)
        if (listed ==
            (is_listed(p, &patterns, pair->before) || is_listed(p, &patterns, pair->after)))
            SQ_APPEND(p->pool, &sifted, pair);
    return sifted;
}

sq_list labels_of(const proof *p, sq_test_pairs pairs)
{
    sq_list labels = sq_list_new(p->pool);
    SQ_EACH (pair, pairs)
        sq_list_add(&labels, sq_test_title(p->pool, pair->after));
    return labels;
}

/* The name as it is, unless it would not survive being printed and pasted, or has numbers that
 * change from run to run. */
static const char *pattern_for(sq_pool *pool, const char *name, bool numbers_vary)
{
    if (!numbers_vary && !strpbrk(name, "*?`") && sq_eq(sq_text_line(pool, name), name))
        return name;
    sq_buf pattern = sq_buf_new(pool);
    for (const char *at = name; *at; at++) {
        bool loose = strchr("*?`[\\", *at) || (unsigned char)*at < ' ' ||
                     (*at == ' ' && at[1] == ' ') || (numbers_vary && strchr("0123456789", *at));
        if (!loose || !sq_ends(pattern.data, "*"))
            sq_buf_add_char(&pattern, (char)(loose ? '*' : *at));
    }
    return pattern.data;
}

/* Many tests are named by their files. That is safe, as no pattern excuses one that passes. */
static sq_list patterns_for(const proof *p, sq_test_pairs pairs, bool stopped)
{
    sq_json *patterns = sq_json_new_obj(p->pool);
    SQ_EACH (pair, pairs) {
        const sq_test *test = pair->after;
        const char *label = sq_test_title(p->pool, test);
        const char *place = sq_or(test->file, test->suite);
        bool varies = !sq_eq(label, sq_test_title(p->pool, pair->before));
        if (stopped && test->suite)
            place = test->suite;
        else if (pairs.len <= NAMED_MAX)
            place = NULL;
        sq_json_set(patterns, pattern_for(p->pool, place ? place : label, !place && varies), NULL);
    }
    return sq_json_keys(p->pool, patterns);
}

void known_advise(proof *p, sq_finding *finding, sq_test_pairs pairs, const sq_check_result *result)
{
    finding->output = failures_of(p, result, labels_of(p, pairs));
    sq_list patterns = patterns_for(p, pairs, sq_test_results_partial(result->tests));
    finding->known_failing = patterns.items;
    advise(p, finding,
           sq_fmt(p->pool, "If they are known to fail here, %s",
                  setting_to_add(p, "verify", "knownFailing", patterns)));
}

/* Many tests run by one command, so that they cost about as much as one. Each claim is given its
 * share of a run: the result as it would be had only its own tests run. */
#include "proof.h"

/* By title: reported_tests. */
static const sq_map *index_of(const proof *p, const sq_check_result *whole)
{
    const char *key = sq_fmt(p->pool, "tests of %p", (const void *)whole->tests);
    sq_map *index = sq_map_get(p->shared_runs, key);
    if (index)
        return index;
    sq_map_set(p->shared_runs, key, index = sq_map_new(p->pool));
    SQ_EACH_TEST (test, whole->tests) {
        const char *title = sq_test_title(p->pool, test);
        if (!sq_map_has(index, title))
            sq_map_set(index, title, SQ_NEW(p->pool, reported_tests));
        reported_tests *namesakes = sq_map_get(index, title);
        SQ_APPEND(p->pool, namesakes, (sq_test *)test);
    }
    return index;
}

/* Why its tests are missing: their file did not load, or else another's failure ended the run. */
static void add_causes(const proof *p, const claim *c, const sq_check_result *whole,
                       reported_tests *own)
{
    const sq_test *first = c->share.items[0], *other = NULL;
    SQ_EACH_TEST (test, whole->tests) {
        if (!sq_test_is(test, SQ_TEST_FAILED))
            continue;
        if (test->broken && (sq_eq(test->file, first->file) || sq_eq(test->suite, first->suite))) {
            other = test;
            break;
        }
        other = !other || other->broken ? test : other;
    }
    if (other)
        SQ_APPEND(p->pool, own, (sq_test *)other);
}

static reported_tests own_in(const proof *p, const claim *c, const sq_check_result *whole,
                             bool *is_complete)
{
    reported_tests own = {0};
    const sq_map *index = index_of(p, whole);
    sq_map *seen = sq_map_new(p->pool);
    *is_complete = true;
    SQ_EACH (wanted, c->share) {
        const char *title = sq_test_title(p->pool, wanted);
        const reported_tests *found = sq_map_get(index, title);
        *is_complete = *is_complete && found;
        SQ_EACH (test, found && !sq_map_has(seen, title) ? *found : (reported_tests){0})
            SQ_APPEND(p->pool, &own, test);
        sq_map_set(seen, title, NULL);
    }
    return own;
}

static const sq_test_results *results_of(const proof *p, const sq_check_result *whole,
                                         reported_tests own)
{
    sq_test *tests = sq_alloc(p->pool, (own.len + 1) * sizeof *tests);
    for (size_t i = 0; i < own.len; i++)
        tests[i] = *own.items[i];
    sq_test_results *results = SQ_NEW(p->pool, sq_test_results);
    *results = *whole->tests;
    results->tests = tests;
    results->count = own.len;
    return results;
}

/* The output of a run in which others fail too would lay their faults on this claim. */
static const char *output_of(const proof *p, const sq_check_result *whole,
                             const sq_test_results *own)
{
    sq_buf said = sq_buf_new(p->pool);
    SQ_EACH_TEST (test, own)
        if (sq_test_is(test, SQ_TEST_FAILED) && !test->broken && test->message)
            sq_buf_fmt(&said, "%s\n", test->message);
    bool others_fail = sq_test_results_count(whole->tests, SQ_TEST_FAILED) >
                       sq_test_results_count(own, SQ_TEST_FAILED);
    return others_fail && said.len ? said.data : whole->output;
}

sq_check_result *share_of(const proof *p, const claim *c, sq_check_result *whole)
{
    if (!c->share.len || !sq_test_results_known(whole->tests))
        return whole;
    bool is_complete, any_fails = false;
    reported_tests own = own_in(p, c, whole, &is_complete);
    SQ_EACH (test, own)
        any_fails |= sq_test_is(test, SQ_TEST_FAILED);
    if (!is_complete && !any_fails)
        add_causes(p, c, whole, &own);
    sq_check_result *share = SQ_NEW(p->pool, sq_check_result);
    *share = *whole;
    share->tests = results_of(p, whole, own);
    share->output = output_of(p, whole, share->tests);
    /* If no other test is to blame for the exit code, this one may be. */
    share->passed =
        !any_fails &&
        (whole->passed || (is_complete && sq_test_results_count(whole->tests, SQ_TEST_FAILED) > 0));
    if (share->passed) {
        share->code = 0;
        share->timed_out = false;
    }
    return share;
}

bool share_was_cut_off(const proof *p, const claim *c, const sq_check_result *share)
{
    SQ_EACH_TEST (test, c->share.len ? share->tests : NULL) {
        bool is_own = !sq_test_is(test, SQ_TEST_FAILED) || test->broken;
        for (size_t i = 0; i < c->share.len && !is_own; i++)
            is_own = sq_eq(sq_test_title(p->pool, test), sq_test_title(p->pool, c->share.items[i]));
        if (!is_own)
            return true;
    }
    return false;
}

/* A run that another claim has paid for is free. */
bool share_affords(proof *p, claim *c, const probe *fault)
{
    enum { TRIES_EACH = 3, TRIES_IN_COMMON = 30 };
    const char *key = sq_fmt(p->pool, "fault %d of %p", fault->site->id, (const void *)c->command);
    if (!sq_map_has(p->shared_runs, key) && c->own_tries++ >= TRIES_EACH &&
        p->common_tries++ >= TRIES_IN_COMMON)
        return false;
    sq_map_set(p->shared_runs, key, NULL);
    return true;
}

/* Comparing two runs of the suite, test by test. */
#include <string.h>

#include "proof.h"

/* Looking for new names takes time with the product of the two counts. */
enum { RENAME_TRIES = 2000 };

/* Such as a time, a port, an address or a random id in a test's name. */
static const char *without_numbers(sq_pool *pool, const sq_json *test)
{
    sq_buf out = sq_buf_new(pool);
    for (const char *at = sq_test_label(pool, test); *at;) {
        size_t length = strspn(at, "0123456789abcdefx-.");
        bool number = length > 0 && strcspn(at, "0123456789") < length;
        length = length ? length : 1;
        if (!number)
            sq_buf_add_n(&out, at, length);
        at += length;
    }
    return out.data;
}

/* Whether a test file of the branch spells out this name no longer, though the base's did. */
static bool was_taken_out(const proof *p, const sq_json *test)
{
    const char *name = sq_json_str(test, "name", "");
    for (const char *at; (at = strstr(name, " > "));)
        name = at + strlen(" > ");
    EACH_FILE (file, p)
        if ((has_word(file->before, name) && !has_word(file->after, name)) ||
            (!file->git->after.mode && sq_contains(sq_test_label(p->pool, test), file->path)))
            return true;
    return false;
}

static bool is_lost(const sq_json *pair)
{
    return sq_json_get(pair, "before") && !sq_json_get(pair, "after");
}

static bool is_found(const sq_json *pair)
{
    return sq_json_get(pair, "after") && !sq_json_get(pair, "before");
}

static void unite(sq_json *lost, sq_json *found)
{
    sq_json_take(lost, found, "after");
    sq_json_remove(found, "after");
}

static void follow_numbers(const proof *p, sq_json *pairs)
{
    /* Each list is backwards, so that its first test can be taken off the end. */
    sq_json *by_shape = sq_json_new_obj(p->pool);
    for (size_t i = sq_json_len(pairs); i-- > 0;) {
        sq_json *pair = sq_json_at(pairs, i);
        if (is_found(pair))
            sq_json_push(
                sq_json_need_arr(by_shape, without_numbers(p->pool, sq_json_get(pair, "after"))),
                pair);
    }
    SQ_JSON_EACH (lost, pairs) {
        const sq_json *test = sq_json_get(lost, "before");
        sq_json *alike =
            is_lost(lost) ? sq_json_arr(by_shape, without_numbers(p->pool, test)) : NULL;
        size_t count = sq_json_len(alike);
        if (!count || was_taken_out(p, test))
            continue;
        unite(lost, sq_json_at(alike, count - 1));
        json_object_array_del_idx(alike, count - 1, 1);
    }
}

static void follow_renames(const proof *p, sq_json *pairs)
{
    sq_json *candidates = sq_json_new_arr(p->pool);
    SQ_JSON_EACH (pair, pairs)
        if (is_found(pair) && sq_json_len(candidates) < RENAME_TRIES)
            sq_json_push(candidates, pair);
    size_t tries = 0, left = sq_json_len(candidates);
    SQ_JSON_EACH (lost, pairs) {
        SQ_JSON_EACH (found, is_lost(lost) && left && tries < RENAME_TRIES ? candidates : NULL) {
            if (!is_lost(lost) || !is_found(found) || ++tries > RENAME_TRIES)
                continue;
            proof brief = *p;
            brief.pool = sq_pool_new();
            if (is_same_test(&brief, sq_json_get(lost, "before"), sq_json_get(found, "after"))) {
                unite(lost, found);
                left--;
            }
            sq_pool_free(brief.pool);
        }
    }
}

static sq_list *list_for(comparison *outcome, const sq_json *before, const sq_json *after)
{
    bool fails = sq_json_is(after, "status", "failed");
    if (sq_json_is(before, "status", "passed")) {
        if (!after)
            return &outcome->gone;
        if (sq_json_is(after, "status", "skipped"))
            return &outcome->skipped;
        return fails ? &outcome->red : NULL;
    }
    if (!before && sq_json_is(after, "status", "skipped"))
        return &outcome->new_skipped;
    if (!sq_json_is(before, "status", "failed"))
        return fails ? &outcome->new_red : NULL;
    /* A file that did not load is listed only while it is broken. */
    if (!after)
        return sq_json_bool(before, "broken", false) ? NULL : &outcome->gone;
    return sq_json_is(after, "status", "skipped") ? &outcome->skipped : NULL;
}

comparison compare_runs(const proof *p, const sq_result *before, const sq_result *after)
{
    sq_pool *pool = p->pool;
    comparison outcome = {sq_list_new(pool),    sq_list_new(pool), sq_list_new(pool),
                          sq_list_new(pool),    sq_list_new(pool), sq_list_new(pool),
                          sq_json_new_arr(pool)};
    bool some_ran = false;
    sq_json *pairs = sq_results_pair(pool, before->tests, after->tests);
    follow_numbers(p, pairs);
    follow_renames(p, pairs);
    SQ_JSON_EACH (pair, pairs) {
        sq_json *was = sq_json_get(pair, "before"), *is = sq_json_get(pair, "after");
        sq_list *list = list_for(&outcome, was, is);
        if (list)
            sq_list_add(list, sq_test_label(pool, was ? was : is));
        if (sq_json_is(was, "status", "failed") && sq_json_is(is, "status", "failed"))
            sq_json_push(outcome.still_red, pair);
        if (list == &outcome.red && sq_json_bool(is, "broken", false))
            sq_list_add_once(&outcome.unloaded, sq_test_label(pool, is));
        else if (list == &outcome.red)
            some_ran = true;
    }
    if (some_ran)
        outcome.unloaded = sq_list_new(pool);
    return outcome;
}

static sq_list repeated(const proof *p, sq_list first, sq_list second, sq_list *flaky)
{
    sq_json *again = sq_json_new_obj(p->pool), *yes = sq_json_new_bool(p->pool, true);
    for (size_t i = 0; i < second.len; i++)
        sq_json_set(again, second.items[i], yes);
    sq_list both = sq_list_new(p->pool);
    for (size_t i = 0; i < first.len; i++)
        sq_list_add(sq_json_get(again, first.items[i]) ? &both : flaky, first.items[i]);
    return both;
}

static sq_list joined(const proof *p, sq_list a, sq_list b)
{
    sq_list all = sq_list_new(p->pool);
    sq_list_add_all(&all, a.items);
    sq_list_add_all(&all, b.items);
    return all;
}

void keep_repeated(const proof *p, comparison *first, const comparison *second, sq_list *flaky)
{
    /* A test has to pass to be called flaky: one that vanishes or is skipped has not. */
    sq_list not_passed = joined(p, joined(p, second->red, second->gone), second->skipped);
    sq_list stopped_early = sq_list_new(p->pool);
    first->red = repeated(p, first->red, not_passed, flaky);
    first->new_red = repeated(p, first->new_red, second->new_red, flaky);
    first->gone = repeated(p, first->gone, not_passed, &stopped_early);
}

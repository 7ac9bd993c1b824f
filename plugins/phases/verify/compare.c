/* Comparing two runs of the suite, test by test. */
#include <string.h>

#include <sequant/kit/map.h>

#include "proof.h"

/* Looking for new names takes time with the product of the two counts. */
enum { RENAME_TRIES = 2000 };

/* Such as a time, a port, an address or a random id in a test's name. */
static const char *without_numbers(sq_pool *pool, const sq_test *test)
{
    sq_buf out = sq_buf_new(pool);
    for (const char *at = sq_test_title(pool, test); *at;) {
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
static bool was_taken_out(const proof *p, const sq_test *test)
{
    const char *name = test->name;
    for (const char *at; (at = strstr(name, " > "));)
        name = at + strlen(" > ");
    EACH_FILE (file, p)
        if ((has_word(file->before, name) && !has_word(file->after, name)) ||
            (!file->git->after.mode && sq_contains(sq_test_title(p->pool, test), file->path)))
            return true;
    return false;
}

static bool is_lost(const sq_test_pair *pair)
{
    return pair->before && !pair->after;
}

static bool is_found(const sq_test_pair *pair)
{
    return pair->after && !pair->before;
}

static void unite(sq_test_pair *lost, sq_test_pair *found)
{
    lost->after = found->after;
    found->after = NULL;
}

static void follow_numbers(const proof *p, sq_test_pairs pairs)
{
    /* Each list is backwards, so that its first test can be taken off the end. */
    sq_map *by_shape = sq_map_new(p->pool);
    for (size_t i = pairs.len; i-- > 0;) {
        if (!is_found(pairs.items[i]))
            continue;
        const char *shape = without_numbers(p->pool, pairs.items[i]->after);
        if (!sq_map_has(by_shape, shape))
            sq_map_set(by_shape, shape, SQ_NEW(p->pool, sq_test_pairs));
        sq_test_pairs *alike = sq_map_get(by_shape, shape);
        SQ_APPEND(p->pool, alike, pairs.items[i]);
    }
    SQ_EACH (lost, pairs) {
        sq_test_pairs *alike =
            is_lost(lost) ? sq_map_get(by_shape, without_numbers(p->pool, lost->before)) : NULL;
        if (alike && alike->len && !was_taken_out(p, lost->before))
            unite(lost, alike->items[--alike->len]);
    }
}

static void follow_renames(const proof *p, sq_test_pairs pairs)
{
    sq_test_pairs candidates = {0};
    SQ_EACH (pair, pairs)
        if (is_found(pair) && candidates.len < RENAME_TRIES)
            SQ_APPEND(p->pool, &candidates, pair);
    size_t tries = 0, left = candidates.len;
    SQ_EACH (lost, pairs) {
        if (!is_lost(lost) || !left || tries >= RENAME_TRIES)
            continue;
        SQ_EACH (found, candidates) {
            if (!is_lost(lost) || !is_found(found) || ++tries > RENAME_TRIES)
                continue;
            proof brief = *p;
            brief.pool = sq_pool_new();
            if (is_same_test(&brief, lost->before, found->after)) {
                unite(lost, found);
                left--;
            }
            sq_pool_free(brief.pool);
        }
    }
}

static const char *place_key(const proof *p, const sq_test *test, size_t length)
{
    return sq_fmt(p->pool, "%s\n%.*s", sq_or(sq_or(test->file, test->suite), ""), (int)length,
                  test->name);
}

/* A runner does not list the tests of a group that it skips. */
static void follow_skipped_groups(const proof *p, sq_test_pairs pairs)
{
    sq_map *skipped = sq_map_new(p->pool);
    SQ_EACH (pair, pairs)
        if (sq_test_is(pair->after, SQ_TEST_SKIPPED))
            sq_map_set(skipped, place_key(p, pair->after, strlen(pair->after->name)),
                       (void *)pair->after);
    SQ_EACH (pair, pairs) {
        const char *name = is_lost(pair) ? pair->before->name : "";
        for (const char *end = name; is_lost(pair) && (end = strstr(end, " > ")); end++)
            pair->after = sq_map_get(skipped, place_key(p, pair->before, (size_t)(end - name)));
    }
}

static sq_list *list_for(comparison *outcome, const sq_test *before, const sq_test *after)
{
    bool fails = sq_test_is(after, SQ_TEST_FAILED);
    if (sq_test_is(before, SQ_TEST_PASSED)) {
        if (!after)
            return &outcome->gone;
        if (sq_test_is(after, SQ_TEST_SKIPPED))
            return &outcome->skipped;
        return fails ? &outcome->red : NULL;
    }
    if (!before && sq_test_is(after, SQ_TEST_SKIPPED))
        return &outcome->new_skipped;
    if (!sq_test_is(before, SQ_TEST_FAILED))
        return fails ? &outcome->new_red : NULL;
    /* A file that did not load is listed only while it is broken. */
    if (!after)
        return before->broken ? NULL : &outcome->gone;
    return sq_test_is(after, SQ_TEST_SKIPPED) ? &outcome->skipped : NULL;
}

comparison compare_runs(const proof *p, const sq_check_result *before, const sq_check_result *after)
{
    sq_pool *pool = p->pool;
    comparison outcome = {sq_list_new(pool), sq_list_new(pool), sq_list_new(pool),
                          sq_list_new(pool), sq_list_new(pool), sq_list_new(pool),
                          .still_red = {0}};
    bool some_ran = false;
    sq_test_pairs pairs = sq_test_results_pair(pool, before->tests, after->tests);
    follow_skipped_groups(p, pairs);
    follow_numbers(p, pairs);
    follow_renames(p, pairs);
    SQ_EACH (pair, pairs) {
        const sq_test *was = pair->before, *is = pair->after;
        sq_list *list = list_for(&outcome, was, is);
        if (list)
            sq_list_add(list, sq_test_title(pool, was ? was : is));
        if (sq_test_is(was, SQ_TEST_FAILED) && sq_test_is(is, SQ_TEST_FAILED))
            SQ_APPEND(pool, &outcome.still_red, pair);
        if (list == &outcome.skipped)
            SQ_APPEND(pool, &outcome.skips, pair);
        if (list == &outcome.red && is && is->broken)
            sq_list_add_once(&outcome.unloaded, sq_test_title(pool, is));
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

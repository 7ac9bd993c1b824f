/* Counting results, and telling which test of one run is which of another. */
#include "lib/checks/results.h"

#include <stdlib.h>
#include <string.h>

bool sq_results_known(const sq_json *results)
{
    return sq_json_len(sq_json_arr(results, "readers")) > 0;
}

size_t sq_results_count(const sq_json *results, const char *status)
{
    size_t count = 0;
    SQ_JSON_EACH (test, sq_json_arr(results, "tests"))
        count += sq_json_is(test, "status", status);
    return count;
}

static const char *place_of(const sq_json *test)
{
    return sq_json_str(test, "file", sq_json_str(test, "suite", ""));
}

char *sq_test_label(sq_pool *pool, const sq_json *test)
{
    const char *name = sq_json_str(test, "name", ""), *place = place_of(test);
    if (!*place || sq_eq(name, place) || sq_starts(name, sq_fmt(pool, "%s > ", place)))
        return sq_dup(pool, name);
    return sq_fmt(pool, "%s: %s", place, name);
}

enum likeness { SAME_PLACE, SAME_NAME, SAME_LAST_NAME };

typedef struct entry {
    const char *key;
    size_t index;
} entry;

typedef struct side {
    const sq_json *tests;
    sq_json **partners;
} side;

static const char *key_of(sq_pool *pool, const sq_json *test, enum likeness likeness, bool status)
{
    const char *name = sq_json_str(test, "name", "");
    for (const char *group; likeness == SAME_LAST_NAME && (group = strstr(name, " > "));)
        name = group + strlen(" > ");
    return sq_fmt(pool, "%s\n%s\n%s", name, likeness == SAME_PLACE ? place_of(test) : "",
                  status ? sq_json_str(test, "status", "") : "");
}

static int by_key(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* The tests that have no partner yet, sorted, and then one with a NULL key. */
static entry *singles(sq_pool *pool, const side *of, enum likeness likeness, bool status)
{
    size_t total = sq_json_len(of->tests), count = 0;
    entry *entries = sq_alloc(pool, (total + 1) * sizeof *entries);
    for (size_t i = 0; i < total; i++)
        if (!of->partners[i])
            entries[count++] = (entry){key_of(pool, sq_json_at(of->tests, i), likeness, status), i};
    qsort(entries, count, sizeof *entries, by_key);
    return entries;
}

static void pair_alike(side *old, side *now, enum likeness likeness, bool status)
{
    sq_pool *pool = sq_pool_new();
    const entry *a = singles(pool, old, likeness, status),
                *b = singles(pool, now, likeness, status);
    while (a->key && b->key) {
        int order = strcmp(a->key, b->key);
        if (order == 0) {
            old->partners[a->index] = sq_json_at(now->tests, b->index);
            now->partners[b->index] = sq_json_at(old->tests, a->index);
        }
        a += order <= 0;
        b += order >= 0;
    }
    sq_pool_free(pool);
}

static void pair_with_broken(sq_pool *pool, side *old, side *now)
{
    sq_json *broken = sq_json_new_obj(pool); /* a file or suite: the index of its failure */
    for (size_t i = 0; i < sq_json_len(now->tests); i++) {
        sq_json *test = sq_json_at(now->tests, i);
        if (sq_json_bool(test, "broken", false) && *place_of(test))
            sq_json_set(broken, place_of(test), sq_json_new_int(pool, (int64_t)i));
    }
    for (size_t i = 0; i < sq_json_len(old->tests); i++) {
        sq_json *test = sq_json_at(old->tests, i);
        int index = sq_json_int(broken, place_of(test),
                                sq_json_int(broken, sq_json_str(test, "suite", ""), -1));
        if (!old->partners[i] && index >= 0) {
            old->partners[i] = sq_json_at(now->tests, (size_t)index);
            now->partners[index] = test;
        }
    }
}

static side side_of(sq_pool *pool, const sq_json *results)
{
    const sq_json *tests = sq_json_arr(results, "tests");
    return (side){tests, sq_alloc(pool, (sq_json_len(tests) + 1) * sizeof(void *))};
}

sq_json *sq_results_pair(sq_pool *pool, const sq_json *before, const sq_json *after)
{
    side old = side_of(pool, before), now = side_of(pool, after);
    for (int likeness = SAME_PLACE; likeness <= SAME_LAST_NAME; likeness++) {
        pair_alike(&old, &now, likeness, true);
        pair_alike(&old, &now, likeness, false);
        if (likeness == SAME_PLACE)
            pair_with_broken(pool, &old, &now);
    }
    sq_json *pairs = sq_json_new_arr(pool);
    for (size_t i = 0; i < sq_json_len(old.tests); i++)
        sq_json_push(pairs, sq_json_make(pool, "before:j after:j", sq_json_at(old.tests, i),
                                         old.partners[i]));
    for (size_t i = 0; i < sq_json_len(now.tests); i++)
        if (!now.partners[i])
            sq_json_push(pairs, sq_json_make(pool, "after:j", sq_json_at(now.tests, i)));
    return pairs;
}

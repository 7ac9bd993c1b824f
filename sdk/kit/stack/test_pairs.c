/* Telling which test of one run is which of another. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/test_results.h>

enum likeness { SAME_PLACE, SAME_NAME, SAME_LAST_NAME };

typedef struct entry {
    const char *key;
    size_t index;
} entry;

/* One run's tests, and the partner that each has found so far. */
typedef struct side {
    const sq_test *tests;
    size_t count;
    const sq_test **partners;
} side;

static const char *place_of(const sq_test *test)
{
    return test->file ? test->file : test->suite ? test->suite : "";
}

static const char *key_of(sq_pool *pool, const sq_test *test, enum likeness likeness, bool status)
{
    const char *name = test->name;
    for (const char *group; likeness == SAME_LAST_NAME && (group = strstr(name, " > "));)
        name = group + strlen(" > ");
    return sq_fmt(pool, "%s\n%s\n%u", name, likeness == SAME_PLACE ? place_of(test) : "",
                  status ? test->status : 0);
}

static int by_key(const void *left, const void *right)
{
    return strcmp(((const entry *)left)->key, ((const entry *)right)->key);
}

static int by_key_then_index(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = by_key(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* The tests that have no partner yet, sorted, and then one with a NULL key. */
static entry *singles(sq_pool *pool, const side *of, enum likeness likeness, bool status)
{
    size_t count = 0;
    entry *entries = sq_alloc(pool, (of->count + 1) * sizeof *entries);
    for (size_t i = 0; i < of->count; i++)
        if (!of->partners[i])
            entries[count++] = (entry){key_of(pool, &of->tests[i], likeness, status), i};
    qsort(entries, count, sizeof *entries, by_key_then_index);
    return entries;
}

static void join(side *old, size_t old_index, side *now, size_t now_index)
{
    old->partners[old_index] = &now->tests[now_index];
    now->partners[now_index] = &old->tests[old_index];
}

static void pair_alike(side *old, side *now, enum likeness likeness, bool status)
{
    sq_pool *pool = sq_pool_new();
    const entry *a = singles(pool, old, likeness, status);
    const entry *b = singles(pool, now, likeness, status);
    while (a->key && b->key) {
        int order = by_key(a, b);
        if (order == 0)
            join(old, a->index, now, b->index);
        a += order <= 0;
        b += order >= 0;
    }
    sq_pool_free(pool);
}

static void pair_with_broken(sq_pool *pool, side *old, side *now)
{
    size_t count = 0;
    entry *broken = sq_alloc(pool, now->count * sizeof *broken);
    for (size_t i = 0; i < now->count; i++)
        if (now->tests[i].broken && *place_of(&now->tests[i]))
            broken[count++] = (entry){place_of(&now->tests[i]), i};
    qsort(broken, count, sizeof *broken, by_key_then_index);
    for (size_t i = 0; i < old->count; i++) {
        const sq_test *test = &old->tests[i];
        const entry *failure =
            bsearch(&(entry){.key = place_of(test)}, broken, count, sizeof *broken, by_key);
        if (!failure && test->suite)
            failure = bsearch(&(entry){.key = test->suite}, broken, count, sizeof *broken, by_key);
        if (failure && !old->partners[i])
            join(old, i, now, failure->index);
    }
}

static side side_of(sq_pool *pool, const sq_test_results *results)
{
    size_t count = results ? results->count : 0;
    return (side){results ? results->tests : NULL, count, sq_alloc(pool, count * sizeof(void *))};
}

static void add_pair(sq_pool *pool, sq_test_pairs *pairs, const sq_test *before,
                     const sq_test *after)
{
    sq_test_pair *pair = SQ_NEW(pool, sq_test_pair);
    *pair = (sq_test_pair){before, after};
    SQ_APPEND(pool, pairs, pair);
}

sq_test_pairs sq_test_results_pair(sq_pool *pool, const sq_test_results *before,
                                   const sq_test_results *after)
{
    side old = side_of(pool, before), now = side_of(pool, after);
    for (int likeness = SAME_PLACE; likeness <= SAME_LAST_NAME; likeness++) {
        pair_alike(&old, &now, likeness, true);
        pair_alike(&old, &now, likeness, false);
        if (likeness == SAME_PLACE)
            pair_with_broken(pool, &old, &now);
    }
    sq_test_pairs pairs = {0};
    for (size_t i = 0; i < old.count; i++)
        add_pair(pool, &pairs, &old.tests[i], old.partners[i]);
    for (size_t i = 0; i < now.count; i++)
        if (!now.partners[i])
            add_pair(pool, &pairs, NULL, &now.tests[i]);
    return pairs;
}

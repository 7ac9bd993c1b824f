/* Telling which test of the source a runner speaks of. Runners put groups before a test's name, and
 * its cases after it. */
#include <string.h>

#include "new_tests.h"

static bool starts_a_name(const char *text, const char *at)
{
    return at == text || strchr(":.#", at[-1]) || (at - text >= 3 && sq_starts(at - 3, " > "));
}

static bool ends_a_name(const char *at)
{
    return strchr("[(/", *at) || sq_starts(at, " > ") || sq_starts(at, " (") ||
           sq_starts(at, " [") || sq_starts(at, " with data set") || sq_starts(at, "::case_");
}

/* The tests with the longest name that is a whole part of `reported`, or NULL. */
static const new_tests *namesakes_of(const sq_map *by_name, const char *reported)
{
    const new_tests *found = NULL;
    ptrdiff_t longest = 0;
    sq_pool *pool = sq_pool_new();
    char *text = sq_dup(pool, reported);
    for (char *start = text; *start; start++) {
        for (char *end = strchr(start, '\0'); end - start > longest && starts_a_name(text, start);
             end--) {
            if (!ends_a_name(end))
                continue;
            char kept = *end;
            *end = '\0';
            if (sq_map_has(by_name, start)) {
                found = sq_map_get(by_name, start);
                longest = end - start;
            }
            *end = kept;
        }
    }
    sq_pool_free(pool);
    return found;
}

/* A runner may give the path from a folder of its own. */
static bool is_same_file(const char *path, const char *reported)
{
    if (!reported)
        return false;
    reported += sq_starts(reported, "./") ? 2 : 0;
    return sq_eq(path, reported) ||
           (sq_ends(path, reported) && path[strlen(path) - strlen(reported) - 1] == '/');
}

/* How well the rest of what is reported suits the test; 0 if it is another file's. */
static int fit_of(const proof *p, const new_test *test, const sq_test *reported)
{
    bool is_same = is_same_file(test->file->path, reported->file);
    if (reported->file && !is_same && test->file->kind == SQ_FILE_TEST)
        return 0;
    const char *title = sq_fmt(p->pool, "%s %s", sq_or(reported->suite, ""), reported->name);
    int fit = 1 + is_same + has_word(title, sq_chosen_stem(p->pool, &test->chosen));
    for (const char *const *group = test->chosen.groups; *group; group++)
        fit += has_word(title, *group);
    return fit;
}

void tests_match(const proof *p, new_tests tests, const sq_check_result *result)
{
    sq_map *by_name = sq_map_new(p->pool);
    SQ_EACH (test, tests) {
        const char *name = test->chosen.name;
        test->reports = (reported_tests){0};
        if (name && !sq_map_has(by_name, name))
            sq_map_set(by_name, name, SQ_NEW(p->pool, new_tests));
        new_tests *namesakes = name ? sq_map_get(by_name, name) : NULL;
        if (namesakes)
            SQ_APPEND(p->pool, namesakes, test);
    }
    SQ_EACH_TEST (reported, result ? result->tests : NULL) {
        const new_tests *namesakes =
            reported->broken ? NULL : namesakes_of(by_name, reported->name);
        if (!namesakes && reported->suite && !reported->broken) /* as tape groups assertions */
            namesakes = sq_map_get(by_name, reported->suite);
        if (!namesakes)
            continue;
        int best = 1;
        SQ_EACH (test, *namesakes) {
            int fit = fit_of(p, test, reported);
            best = fit > best ? fit : best;
        }
        SQ_EACH (test, *namesakes)
            if (fit_of(p, test, reported) == best)
                SQ_APPEND(p->pool, &test->reports, (sq_test *)reported);
    }
}

reported_tests reported_of_file(const proof *p, const changed *file, const sq_check_result *result)
{
    reported_tests found = {0};
    SQ_EACH_TEST (reported, result ? result->tests : NULL)
        if (is_same_file(file->path, sq_or(reported->file, reported->name)))
            SQ_APPEND(p->pool, &found, (sq_test *)reported);
    return found;
}

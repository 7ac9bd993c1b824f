/* Counting, naming and storing the results of tests. */
#include <sequant/kit/test_results.h>
#include <sequant/kit/text.h>

enum { FAILURES_SHOWN = 24, FAILURES_BYTES = 24 * 1024 };

static const char *const status_names[] = {
    [SQ_TEST_PASSED] = "passed", [SQ_TEST_FAILED] = "failed", [SQ_TEST_SKIPPED] = "skipped"};

const char *sq_test_status_name(enum sq_test_status status)
{
    bool is_known = status >= SQ_TEST_PASSED && status <= SQ_TEST_SKIPPED;
    return status_names[is_known ? status : SQ_TEST_FAILED];
}

enum sq_test_status sq_test_status_named(const char *name)
{
    for (enum sq_test_status status = SQ_TEST_PASSED; status <= SQ_TEST_SKIPPED; status++)
        if (sq_eq(name, status_names[status]))
            return status;
    return 0;
}

bool sq_test_results_known(const sq_test_results *results)
{
    return results && results->readers && *results->readers;
}

size_t sq_test_results_count(const sq_test_results *results, enum sq_test_status status)
{
    size_t count = 0;
    for (size_t i = 0; results && i < results->count; i++)
        count += results->tests[i].status == status;
    return count;
}

char *sq_test_title(sq_pool *pool, const sq_test *test)
{
    const char *name = test->name, *place = test->file ? test->file : test->suite;
    if (!place || !*place || sq_eq(name, place) || sq_starts(name, sq_fmt(pool, "%s > ", place)))
        return sq_dup(pool, name);
    return sq_fmt(pool, "%s: %s", place, name);
}

static bool explains_a_failure(const sq_test *test)
{
    return sq_test_is(test, SQ_TEST_FAILED) && !sq_blank(test->message);
}

const char *sq_test_failures_text(sq_pool *pool, const sq_test_results *results)
{
    size_t count = 0, shown = 0;
    SQ_EACH_TEST (test, results)
        count += explains_a_failure(test);
    size_t wanted = count < FAILURES_SHOWN ? count : FAILURES_SHOWN;
    sq_buf text = sq_buf_new(pool);
    SQ_EACH_TEST (test, results) {
        if (!explains_a_failure(test) || shown == wanted || text.len >= FAILURES_BYTES)
            continue;
        size_t share = (FAILURES_BYTES - text.len) / (wanted - shown);
        sq_buf_fmt(&text, "%s%s\n%s\n", shown++ ? "\n" : "", sq_test_title(pool, test),
                   sq_text_ends(pool, test->message, share));
    }
    if (count > shown)
        sq_buf_fmt(&text, "\n%zu more tests fail.\n", count - shown);
    return text.data;
}

sq_json *sq_test_results_to_json(sq_pool *pool, const sq_test_results *results)
{
    if (!results)
        return NULL;
    sq_json *tests = sq_json_new_arr(pool);
    for (size_t i = 0; i < results->count; i++) {
        const sq_test *test = &results->tests[i];
        sq_json *row =
            sq_json_make(pool, "name:s status:s file:s suite:s message:s", test->name,
                         sq_test_status_name(test->status), test->file, test->suite, test->message);
        if (test->broken)
            sq_json_put(row, "broken:b", true);
        sq_json_push(tests, row);
    }
    sq_json *stored = sq_json_make(pool, "tests:j readers:j limit:s", tests,
                                   sq_json_new_strings(pool, results->readers), results->limit);
    if (results->partial)
        sq_json_put(stored, "partial:b", true);
    return stored;
}

static const char *copy_of(sq_pool *pool, const sq_json *object, const char *key)
{
    const char *text = sq_json_str(object, key, NULL);
    return text ? sq_dup(pool, text) : NULL;
}

static sq_test test_from_json(sq_pool *pool, const sq_json *row)
{
    enum sq_test_status status = sq_test_status_named(sq_json_str(row, "status", NULL));
    return (sq_test){.name = sq_dup(pool, sq_json_str(row, "name", "")),
                     .status = status ? status : SQ_TEST_FAILED,
                     .broken = sq_json_bool(row, "broken", false),
                     .file = copy_of(pool, row, "file"),
                     .suite = copy_of(pool, row, "suite"),
                     .message = copy_of(pool, row, "message")};
}

sq_test_results *sq_test_results_from_json(sq_pool *pool, const sq_json *stored)
{
    if (!stored)
        return NULL;
    const sq_json *rows = sq_json_arr(stored, "tests");
    size_t count = sq_json_len(rows);
    sq_test *tests = sq_alloc(pool, count * sizeof *tests);
    for (size_t i = 0; i < count; i++)
        tests[i] = test_from_json(pool, sq_json_at(rows, i));
    sq_list readers = sq_json_strings(pool, sq_json_arr(stored, "readers"));
    for (size_t i = 0; i < readers.len; i++)
        readers.items[i] = sq_dup(pool, readers.items[i]);
    sq_test_results *results = sq_alloc(pool, sizeof *results);
    *results = (sq_test_results){.size = sizeof *results,
                                 .partial = sq_json_bool(stored, "partial", false),
                                 .tests = tests,
                                 .count = count,
                                 .readers = readers.items,
                                 .limit = copy_of(pool, stored, "limit")};
    return results;
}

bool sq_test_results_partial(const sq_test_results *results)
{
    return results && results->partial;
}

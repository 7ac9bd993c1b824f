/* The JSON reports of Jest and Vitest. */
#include <sequant/kit/file.h>

#include "node.h"

/* The runner's own frames would crowd out the line of the test that failed. */
static const char *without_library_frames(sq_pool *pool, const char *message)
{
    sq_buf kept = sq_buf_new(pool);
    for (const char **line = sq_lines(pool, message).items; *line; line++) {
        bool is_foreign =
            sq_contains(*line, "node_modules/") || sq_contains(*line, "node:internal");
        if (!sq_starts(*line, "    at ") || !is_foreign)
            sq_buf_fmt(&kept, "%s%s", kept.len ? "\n" : "", *line);
    }
    return kept.data;
}

static bool read_jest_test(sq_reading *reading, sq_pool *pool, sq_json *result, const char *file)
{
    sq_list titles = sq_json_strings(pool, sq_json_arr(result, "ancestorTitles"));
    sq_list_add(&titles, sq_json_str(result, "title", ""));
    uint32_t status = sq_test_status_named(sq_json_str(result, "status", ""));
    if (!status)
        status = SQ_TEST_SKIPPED;
    const char *name = sq_join(pool, titles.items + (titles.len > 1 && !**titles.items), " > ");
    const char *message = sq_json_as_str(sq_json_at(sq_json_arr(result, "failureMessages"), 0), "");
    sq_test_explain(reading, sq_reading_add(reading, name, status, file),
                    without_library_frames(pool, message));
    return status == SQ_TEST_FAILED;
}

static void read_jest_file(sq_reading *reading, sq_json *suite)
{
    sq_pool *pool = sq_pool_new();
    const char *file = sq_json_str(suite, "name", "");
    bool one_failed = false;
    SQ_JSON_EACH (result, sq_json_arr(suite, "assertionResults"))
        one_failed |= read_jest_test(reading, pool, result, file);
    if (sq_json_is(suite, "status", "failed") && !one_failed) {
        sq_test *test = sq_reading_add(reading, file, SQ_TEST_FAILED, file);
        sq_test_set_broken(test);
        sq_test_explain(reading, test, sq_json_str(suite, "message", NULL));
    }
    sq_pool_free(pool);
}

void node_read_jest(sq_reading *reading, const char *path)
{
    sq_pool *pool = sq_pool_new();
    sq_buf text = sq_buf_new(pool);
    sq_json *report = NULL;
    sq_error why = {0};
    if (sq_file_read(&text, path, SQ_REPORT_LIMIT, &why) == 0)
        report = sq_json_parse_n(pool, text.data, text.len, &why);
    if (why.code == SQ_EINPUT && !sq_starts(why.message, "line "))
        sq_reading_exceeds(reading, "128 MiB or 500000 objects in one file");
    reading->recognised = true;
    reading->partial |= !report || sq_json_bool(report, "wasInterrupted", false);
    SQ_JSON_EACH (suite, sq_json_arr(report, "testResults"))
        read_jest_file(reading, suite);
    sq_pool_free(pool);
}

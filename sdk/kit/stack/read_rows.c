/* The lines of JSON that hooks write. */
#include <sequant/kit/readers.h>

static void read_row(sq_reading *reading, const char *line)
{
    sq_pool *pool = sq_pool_new();
    sq_json *row = sq_json_parse(pool, line, NULL);
    uint32_t status = sq_test_status_named(sq_json_str(row, "status", ""));
    if (status) {
        sq_test *test = sq_reading_add(reading, sq_json_str(row, "name", ""), status,
                                       sq_json_str(row, "file", NULL));
        sq_test_set_suite(reading, test, sq_json_str(row, "suite", NULL));
        sq_test_explain(reading, test, sq_json_str(row, "message", NULL));
        if (sq_json_bool(row, "broken", false))
            sq_test_set_broken(test);
    } else {
        reading->partial = true;
    }
    sq_pool_free(pool);
}

void sq_read_rows(sq_reading *reading, const char *path)
{
    reading->recognised = true;
    sq_reading_lines(reading, path, read_row);
}

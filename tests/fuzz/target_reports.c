/* What test runners print and write. */
#include <sequant/kit/file.h>

#include "fuzz.h"
#include "lib/checks/readers/reader.h"

static void check_tests(const sq_reading *reading)
{
    SQ_JSON_EACH (test, reading->tests) {
        const char *name = sq_json_str(test, "name", NULL);
        HOLDS(name && strlen(name) <= SQ_MESSAGE_LIMIT);
        HOLDS(
            sq_among(sq_json_str(test, "status", NULL), SQ_STRINGS("passed", "failed", "skipped")));
        HOLDS(strlen(sq_json_str(test, "message", "")) <= SQ_MESSAGE_LIMIT);
        HOLDS(strlen(sq_json_str(test, "suite", "")) <= SQ_MESSAGE_LIMIT);
    }
    /* A run that is compared with itself has lost no test and gained none. */
    sq_json *results = sq_json_make(reading->pool, "tests:j", reading->tests);
    SQ_JSON_EACH (pair, sq_results_pair(reading->pool, results, results))
        HOLDS(sq_json_get(pair, "before") && sq_json_get(pair, "after"));
}

static sq_reading new_reading(const fuzz_input *in, const sq_reader *reader)
{
    return (sq_reading){in->pool, reader, "/CHECKOUT", .ran_in = "/CHECKOUT/sub",
                        .tests = sq_json_new_arr(in->pool)};
}

/* The first line names the reader, since compiling every reader's patterns takes long. */
FUZZ(test_output)
{
    const char *output = in->data, *name = fuzz_take(in->pool, &output, "\n");
    sq_list lines = sq_lines(in->pool, output);
    for (const sq_reader *reader = sq_readers; reader < sq_readers + sq_reader_count; reader++) {
        if (!reader->line || !sq_eq(reader->name, name))
            continue;
        sq_reading reading = new_reading(in, reader);
        for (size_t i = 0; i < lines.len; i++)
            if (strlen(lines.items[i]) <= SQ_LINE_LIMIT)
                reader->line(&reading, lines.items[i]);
        if (reader->end)
            reader->end(&reading);
        check_tests(&reading);
    }
}

FUZZ(test_report)
{
    const char *path = fuzz_file(in->pool, "report", in->data, in->size);
    for (const sq_reader *reader = sq_readers; reader < sq_readers + sq_reader_count; reader++) {
        const sq_reader *first = sq_readers;
        while (first->file != reader->file)
            first++;
        if (!reader->file || first != reader)
            continue;
        sq_reading reading = new_reading(in, reader);
        reader->file(&reading, path);
        check_tests(&reading);
    }
}

/* All the readers at once, behind colours and the prefixes of workspaces. */
FUZZ(probe)
{
    sq_json *commands = sq_json_parse(in->pool, "{\"projects\": [{}, {}]}", NULL);
    const char *checkout = sq_path_parent(in->pool, fuzz_file(in->pool, "checkout/a", "", 0));
    sq_probe *probe = sq_probe_new(in->pool, commands, "true", checkout,
                                   sq_path(in->pool, fuzz_folder(), "probe"), NULL);
    HOLDS(probe);
    sq_probe_output(probe, in->data, in->size);
    sq_json *results = sq_probe_results(probe);
    HOLDS(sq_results_known(results) || !sq_json_len(sq_json_arr(results, "tests")));
}

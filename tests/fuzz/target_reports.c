/* What test runners print and write. */
#include <sequant/kit/file.h>

#include "fuzz.h"
#include "lib/checks/probe.h"
#include "lib/checks/readings.h"

static const sq_stack *const *list_stacks(const sq_host *host, sq_error *err)
{
    (void)host;
    (void)err;
    return fuzz_stacks();
}

static const void *extension(const sq_host *host, const char *name, sq_error *err)
{
    static const sq_stacks stacks = {sizeof stacks, list_stacks};
    (void)host;
    (void)name;
    (void)err;
    return &stacks;
}

static void check_tests(sq_reading *reading)
{
    reading->recognised = 1;
    const sq_test_results *results =
        sq_readings_combine(reading->pool, (sq_readings){&reading, 1}, false);
    SQ_EACH_TEST (test, results) {
        HOLDS(test->name && strlen(test->name) <= SQ_MESSAGE_LIMIT);
        HOLDS(test->status >= SQ_TEST_PASSED && test->status <= SQ_TEST_SKIPPED);
        HOLDS(strlen(sq_or(test->message, "")) <= SQ_MESSAGE_LIMIT);
        HOLDS(strlen(sq_or(test->suite, "")) <= SQ_MESSAGE_LIMIT);
    }
    /* A run that is compared with itself has lost no test and gained none. */
    SQ_EACH (pair, sq_test_results_pair(reading->pool, results, results))
        HOLDS(pair->before && pair->after);
}

static sq_readings new_readings(const fuzz_input *in)
{
    sq_readings readings = sq_readings_new(in->pool, list_stacks(NULL, NULL), "/CHECKOUT");
    SQ_EACH (reading, readings)
        reading->ran_in = "/CHECKOUT/sub";
    return readings;
}

/* The first line names the reader, since compiling every reader's patterns takes long. */
FUZZ(test_output)
{
    const char *output = in->data, *name = fuzz_take(in->pool, &output, "\n");
    sq_list lines = sq_lines(in->pool, output);
    SQ_EACH (reading, new_readings(in)) {
        const sq_reader *reader = reading->reader;
        if (!reader->line || !sq_eq(reader->name, name))
            continue;
        for (size_t i = 0; i < lines.len; i++)
            if (strlen(lines.items[i]) <= SQ_LINE_LIMIT)
                reader->line(reading, lines.items[i]);
        if (reader->end)
            reader->end(reading);
        check_tests(reading);
    }
}

FUZZ(test_report)
{
    const char *path = fuzz_file(in->pool, "report", in->data, in->size);
    sq_readings readings = new_readings(in);
    SQ_EACH (reading, readings) {
        sq_reading **first = readings.items;
        while ((*first)->reader->file != reading->reader->file)
            first++;
        if (!reading->reader->file || *first != reading)
            continue;
        reading->reader->file(reading, path);
        check_tests(reading);
    }
}

/* All the readers at once, behind colours and the prefixes of workspaces. */
FUZZ(probe)
{
    static const sq_host host = {.size = sizeof host, .extension = extension};
    sq_json *commands = sq_json_parse(in->pool, "{\"projects\": [{}, {}]}", NULL);
    const char *checkout = sq_path_parent(in->pool, fuzz_file(in->pool, "checkout/a", "", 0));
    sq_probe *probe = sq_probe_new(in->pool, &host, commands, "true", checkout,
                                   sq_path(in->pool, fuzz_folder(), "probe"), NULL);
    HOLDS(probe);
    sq_probe_output(probe, in->data, in->size);
    const sq_test_results *results = sq_probe_results(probe);
    HOLDS(sq_test_results_known(results) || !results->count);
}

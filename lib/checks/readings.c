#include "lib/checks/readings.h"

#include <sequant/kit/map.h>

enum { ANY_GENERAL = SQ_READER_GENERAL | SQ_READER_LAST };

static const sq_reader junit = {"junit", SQ_READER_GENERAL, .file = sq_read_junit,
                                .patterns = "*.xml"};
static const sq_reader tap = {"tap", SQ_READER_GENERAL, .line = sq_read_tap,
                              .end = sq_read_tap_end};
static const sq_reader tap_file = {"tap", SQ_READER_GENERAL, .file = sq_read_tap_file,
                                   .patterns = "*.tap"};

sq_reading *sq_reading_new(sq_pool *pool, const sq_reader *reader, const char *checkout)
{
    sq_reading *reading = SQ_NEW(pool, sq_reading);
    *reading = (sq_reading){.size = sizeof *reading,
                            .reader = reader,
                            .checkout = checkout,
                            .pool = pool,
                            .add = sq_reading_add};
    return reading;
}

static uint32_t generality(const sq_reader *reader)
{
    return reader->traits & SQ_READER_LAST ? SQ_READER_LAST : reader->traits & SQ_READER_GENERAL;
}

static void add_of_stacks(sq_pool *pool, sq_readings *readings, const sq_stack *const *stacks,
                          uint32_t wanted, const char *checkout)
{
    for (; *stacks; stacks++)
        for (const sq_reader *reader = (*stacks)->readers; reader && reader->name; reader++)
            if (generality(reader) == wanted)
                SQ_APPEND(pool, readings, sq_reading_new(pool, reader, checkout));
}

sq_readings sq_readings_new(sq_pool *pool, const sq_stack *const *stacks, const char *checkout)
{
    sq_readings readings = {0};
    add_of_stacks(pool, &readings, stacks, 0, checkout);
    SQ_APPEND(pool, &readings, sq_reading_new(pool, &junit, checkout));
    add_of_stacks(pool, &readings, stacks, SQ_READER_GENERAL, checkout);
    SQ_APPEND(pool, &readings, sq_reading_new(pool, &tap, checkout));
    SQ_APPEND(pool, &readings, sq_reading_new(pool, &tap_file, checkout));
    add_of_stacks(pool, &readings, stacks, SQ_READER_LAST, checkout);
    return readings;
}

typedef struct combined {
    sq_test *tests; /* with room for those of all readings */
    sq_test_results *results;
    sq_list readers;
} combined;

/* Leaves in `reading` the tests that no other reader has named, and says whether there are any. */
static bool drop_repeats(sq_reading *reading, const sq_test_results *results)
{
    sq_map *names = sq_map_new(reading->pool);
    for (size_t i = 0; i < results->count; i++)
        sq_map_set(names, results->tests[i].name, reading);
    size_t kept = 0;
    for (size_t i = 0; i < reading->count; i++)
        if (!sq_map_has(names, reading->tests[i]->name))
            reading->tests[kept++] = reading->tests[i];
    reading->count = kept;
    return kept > 0;
}

static void take(combined *all, const sq_reading *reading)
{
    for (size_t i = 0; i < reading->count; i++)
        all->tests[all->results->count++] = *reading->tests[i];
    sq_list_add(&all->readers, reading->reader->name);
    all->results->partial |= reading->partial != 0;
    all->results->limit = sq_or(reading->limit, all->results->limit);
}

sq_test_results *sq_readings_combine(sq_pool *pool, sq_readings readings, bool several_projects)
{
    size_t most = 1;
    SQ_EACH (reading, readings)
        most += reading->recognised ? reading->count : 0;
    combined all = {sq_alloc(pool, most * sizeof(sq_test)), SQ_NEW(pool, sq_test_results),
                    sq_list_new(pool)};
    *all.results = (sq_test_results){.size = sizeof(sq_test_results), .tests = all.tests};

    bool general_counts = true;
    SQ_EACH (reading, readings) {
        if (!reading->recognised)
            continue;
        if ((reading->reader->traits & ANY_GENERAL) && all.readers.len &&
            !(general_counts && reading->reader->line && drop_repeats(reading, all.results)))
            continue;
        take(&all, reading);
        /* Among several projects, TAP may well come from another than this runner's. */
        general_counts &= several_projects && !reading->reader->traits;
    }
    all.results->readers = all.readers.items;
    return all.results;
}

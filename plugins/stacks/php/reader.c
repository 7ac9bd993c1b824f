/* PHPUnit's log for TeamCity. Unlike its JUnit report, that says why a test was skipped, and is
 * written as the tests run, so it outlives a fatal error. */
#include <stdlib.h>
#include <string.h>

#include "php.h"

typedef struct log_state {
    sq_test *open; /* it has started, and not finished */
    size_t expected;
    sq_buf group; /* the line that started the latest class or data provider */
} log_state;

/* A test that PHPUnit calls risky is logged as failed, though the run passes. */
static const char *const risks[] = {
    "This test did not perform any assertions",
    "This test printed output",
    "This test is annotated with",
    "This test is not expected to perform assertions",
    "This test does not have a @covers",
    "This test does not define a code coverage target",
    "This test executed code that is not listed",
    "Test code or tested code ",
    "--- Global variables before",
    "--- Static attributes before",
    "Risky Test",
    NULL,
};

static bool is_risk(const char *message)
{
    for (const char *const *start = risks; *start; start++)
        if (sq_starts(message, *start))
            return true;
    return false;
}

/* In a value every quote has a bar before it, so none can hold what looks like a key. */
static char *value_of(sq_pool *pool, const char *line, const char *key)
{
    const char *start = sq_fmt(pool, " %s='", key), *at = strstr(line, start);
    sq_buf value = sq_buf_new(pool);
    for (at = at ? at + strlen(start) : ""; *at && *at != '\''; at++) {
        bool escaped = *at == '|' && at[1];
        at += escaped;
        if (escaped && strchr("nr", *at))
            sq_buf_add_char(&value, '\n');
        else
            sq_buf_add_char(&value, *at);
    }
    return value.data;
}

/* The place is like php_qn://FILE::\CLASS::NAME. */
static sq_test *add_test(sq_reading *reading, sq_pool *pool, const char *line)
{
    /* Where a data provider throws or skips, a test of PHPUnit's own stands for its tests. */
    if (strstr(line, ".php::\\PHPUnit\\Framework\\"))
        line = ((const log_state *)reading->state)->group.data;
    /* Data sets are named after their files, at times without the first slash. */
    const char *name = sq_replace(pool, value_of(pool, line, "name"),
                                  sq_fmt(pool, "%s/", reading->checkout + 1), "");
    char *file = value_of(pool, line, "locationHint"), *class = strstr(file, "::\\");
    if (!class || !sq_starts(file, "php_qn://"))
        return sq_reading_add(reading, name, SQ_TEST_PASSED, NULL);
    *class = '\0';
    class += strlen("::\\");
    class[strcspn(class, ":")] = '\0';
    return sq_reading_add(reading, sq_fmt(pool, "%s > %s", class, name), SQ_TEST_PASSED,
                          file + strlen("php_qn://"));
}

static void end_as(sq_reading *reading, sq_pool *pool, const char *line, uint32_t status)
{
    const log_state *state = reading->state;
    const char *message = value_of(pool, line, "message");
    if (status == SQ_TEST_FAILED && is_risk(message))
        return;
    /* From version 10, a test whose set-up does not finish is never said to start. */
    sq_test *test = state->open ? state->open : add_test(reading, pool, line);
    if (test && test->status != SQ_TEST_FAILED)
        sq_test_set_status(test, status);
    sq_test_explain(reading, test, message);
    if (status != SQ_TEST_FAILED)
        return;
    if (strstr(line, " type='comparisonFailure'"))
        sq_test_explain(reading, test,
                        sq_fmt(pool, "expected: %.2000s\nactual: %.2000s",
                               value_of(pool, line, "expected"), value_of(pool, line, "actual")));
    sq_test_explain(reading, test, value_of(pool, line, "details"));
}

static void start_group(log_state *state, const char *line)
{
    sq_buf_truncate(&state->group, 0);
    sq_buf_add(&state->group, line);
}

static void read_line(sq_reading *reading, const char *line)
{
    log_state *state = reading->state;
    if (!sq_starts(line, "##teamcity[test"))
        return;
    const char *event = line + strlen("##teamcity[test");
    sq_pool *pool = sq_pool_new();
    reading->recognised = true;
    if (sq_starts(event, "Count "))
        state->expected += strtoul(value_of(pool, line, "count"), NULL, 10);
    else if (sq_starts(event, "SuiteStarted "))
        start_group(state, line);
    else if (sq_starts(event, "Started "))
        state->open = add_test(reading, pool, line);
    else if (sq_starts(event, "Failed "))
        end_as(reading, pool, line, SQ_TEST_FAILED);
    else if (sq_starts(event, "Ignored "))
        end_as(reading, pool, line, SQ_TEST_SKIPPED);
    else if (sq_starts(event, "Finished "))
        state->open = NULL;
    sq_pool_free(pool);
}

void php_read_log(sq_reading *reading, const char *path)
{
    log_state *state = sq_reading_state(reading, sizeof *state);
    *state = (log_state){.expected = reading->count, .group = sq_buf_new(reading->pool)};
    sq_reading_lines(reading, path, read_line);
    bool failed = state->open != NULL;
    for (size_t i = 0; i < reading->count; i++)
        failed |= reading->tests[i]->status == SQ_TEST_FAILED;
    /* With no failure, fewer tests only mean that a whole class was skipped. */
    reading->partial |= failed && reading->count < state->expected;
    sq_test_set_status(state->open, SQ_TEST_FAILED);
    sq_test_explain(reading, state->open, "PHP ended during this test.");
}

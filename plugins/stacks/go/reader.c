/* `go test -v`, and `go test -json`. A package's name comes after its tests. */
#include <string.h>

#include "go.h"

enum { PACKAGES_LIMIT = 1000 };

typedef struct go_state {
    size_t first;    /* the first test of the package that is being read */
    sq_json *active; /* name: what it has printed, for each test that has begun and not ended */
    sq_buf speaker;
    sq_test *panicked;
    sq_json *complaints; /* package: what the compiler said of it */
    sq_buf compiled;     /* the package of which it is speaking */
} go_state;

static go_state *state_of(sq_reading *reading)
{
    go_state *state = sq_reading_state(reading, sizeof *state);
    if (!state->active) {
        state->active = sq_json_new_obj(reading->pool);
        state->speaker = sq_buf_new(reading->pool);
        state->complaints = sq_json_new_obj(reading->pool);
        state->compiled = sq_buf_new(reading->pool);
    }
    return state;
}

static sq_test *add_test(sq_reading *reading, sq_pool *pool, const char *name, uint32_t status)
{
    return sq_reading_add(reading, sq_replace(pool, name, "/", " > "), status, NULL);
}

static void end_test(sq_reading *reading, sq_pool *pool, const char *name, uint32_t status)
{
    go_state *state = state_of(reading);
    sq_test_explain(reading, add_test(reading, pool, name, status),
                    sq_json_str(sq_json_get(state->active, name), "message", NULL));
    sq_json_remove(state->active, name);
}

static void end_package(sq_reading *reading, sq_pool *pool, const char *line)
{
    go_state *state = state_of(reading);
    const char *start = strchr(line, '\t') + 1;
    const char *package = sq_dup_n(pool, start, strcspn(start, "\t "));
    sq_list unfinished = sq_json_keys(pool, state->active);
    for (size_t i = 0; i < unfinished.len; i++)
        end_test(reading, pool, sq_dup(pool, unfinished.items[i]), SQ_TEST_FAILED);
    reading->partial |= unfinished.len > 0;
    bool one_failed = false;
    for (size_t i = state->first; i < reading->count; i++)
        one_failed |= reading->tests[i]->status == SQ_TEST_FAILED;
    if (sq_starts(line, "FAIL") && !one_failed) {
        sq_test *whole = sq_reading_add(reading, package, SQ_TEST_FAILED, NULL);
        sq_test_set_broken(whole);
        sq_test_explain(reading, whole, sq_json_str(state->complaints, package, NULL));
    }
    sq_buf_truncate(&state->compiled, 0);
    state->panicked = NULL;
    for (; state->first < reading->count; state->first++)
        sq_test_set_suite(reading, reading->tests[state->first], package);
    reading->recognised = true;
}

static void read_event(sq_reading *reading, sq_pool *pool, const char *line)
{
    sq_json *event = sq_json_parse(pool, line, NULL);
    const char *action = sq_json_str(event, "Action", ""), *name = sq_json_str(event, "Test", NULL);
    const char *package = sq_json_str(event, "Package", NULL);
    if (!package || !sq_among(action, SQ_STRINGS("pass", "fail", "skip")))
        return;
    reading->recognised = true;
    sq_test *test = NULL;
    if (name) {
        uint32_t status = *action == 'p'   ? SQ_TEST_PASSED
                          : *action == 'f' ? SQ_TEST_FAILED
                                           : SQ_TEST_SKIPPED;
        test = add_test(reading, pool, name, status);
    } else if (sq_json_get(event, "FailedBuild")) {
        sq_test_set_broken(test = sq_reading_add(reading, package, SQ_TEST_FAILED, NULL));
    }
    sq_test_set_suite(reading, test, package);
    state_of(reading)->first = reading->count;
}

/* What a test prints with no newline runs into the line that reports it. */
static bool read_result(sq_reading *reading, sq_pool *pool, const char *line)
{
    static const struct {
        const char *text;
        uint32_t status;
    } marks[] = {{"--- PASS: ", SQ_TEST_PASSED},
                 {"--- FAIL: ", SQ_TEST_FAILED},
                 {"--- SKIP: ", SQ_TEST_SKIPPED}};
    for (size_t i = 0; i < SQ_COUNT(marks); i++) {
        const char *mark = strstr(line, marks[i].text);
        if (mark && sq_ends(mark, "s)")) {
            mark += strlen(marks[i].text);
            end_test(reading, pool, sq_dup_n(pool, mark, strcspn(mark, " ")), marks[i].status);
            return true;
        }
    }
    return false;
}

static void read_progress(sq_reading *reading, sq_pool *pool, const char *line)
{
    go_state *state = state_of(reading);
    const char *name = strrchr(line, ' ') + 1;
    state->panicked = NULL;
    sq_buf_truncate(&state->compiled, 0);
    sq_buf_truncate(&state->speaker, 0);
    sq_buf_add(&state->speaker, name);
    if (sq_starts(line, "=== RUN ") && strlen(name) <= SQ_NAME_LIMIT &&
        json_object_object_length(state->active) < SQ_TESTS_LIMIT)
        sq_json_set(state->active, name, sq_json_new_obj(pool));
}

static void add_line(sq_pool *pool, sq_json *texts, const char *key, const char *line)
{
    const char *longer = sq_test_message_with(pool, sq_json_str(texts, key, ""), line);
    sq_json_set(texts, key, sq_json_new_str(pool, longer));
}

static void note_output(sq_reading *reading, sq_pool *pool, const char *line)
{
    go_state *state = state_of(reading);
    sq_json *test = sq_json_get(state->active, state->speaker.data);
    if (state->panicked) {
        sq_test_explain(reading, state->panicked, line);
    } else if (test) {
        add_line(pool, test, "message", line);
    } else if (sq_starts(line, "# ") &&
               json_object_object_length(state->complaints) < PACKAGES_LIMIT) {
        sq_buf_truncate(&state->compiled, 0);
        sq_buf_add_n(&state->compiled, line + 2, strcspn(line + 2, " "));
    } else if (state->compiled.len) {
        add_line(pool, state->complaints, state->compiled.data, line);
    }
}

/* It is printed after the result of the test that it ended. */
static void begin_panic(sq_reading *reading, const char *line)
{
    sq_test *last = reading->tests[reading->count - 1];
    reading->partial = true;
    if (last->status == SQ_TEST_FAILED)
        state_of(reading)->panicked = last;
    sq_test_explain(reading, state_of(reading)->panicked, line);
}

void go_read(sq_reading *reading, const char *line)
{
    go_state *state = state_of(reading);
    sq_pool *pool = sq_pool_new();
    if (sq_starts(line, "{\"Time\":"))
        read_event(reading, pool, line);
    else if (sq_starts(line, "=== "))
        read_progress(reading, pool, line);
    else if (sq_starts(line, "ok  \t") || sq_starts(line, "FAIL\t") || sq_starts(line, "?   \t"))
        end_package(reading, pool, line);
    else if (sq_starts(line, "panic: ") && reading->count > state->first)
        begin_panic(reading, line);
    else if (!read_result(reading, pool, line))
        note_output(reading, pool, line);
    sq_pool_free(pool);
}

void go_read_end(sq_reading *reading)
{
    reading->partial |= json_object_object_length(state_of(reading)->active) > 0;
}

/* `cargo test`, which prints what Rust's own test harness does, once for each target. */
#include <string.h>

#include <sequant/kit/map.h>

#include "rust.h"

typedef struct cargo_state {
    const char *suite;
    sq_map *failed;     /* the tests of the target that did, by name */
    bool running;       /* between "running N tests" and "test result:" */
    sq_test *undecided; /* a test whose own output came before its result */
    sq_test *explained;
} cargo_state;

static void end_target(sq_reading *reading, cargo_state *state)
{
    if (state->running) { /* It crashed. */
        sq_test *test =
            sq_reading_add(reading, state->suite ? state->suite : "tests", SQ_TEST_FAILED, NULL);
        sq_test_set_suite(reading, test, state->suite);
        sq_test_set_broken(test);
    }
    *state = (cargo_state){0};
}

/* From "unittests src/lib.rs (target/debug/deps/cart-0123abcd)", "cart src/lib.rs". */
static const char *suite_of(sq_pool *pool, const char *target)
{
    target += sq_starts(target, "unittests ") ? strlen("unittests ") : 0;
    const char *program = strrchr(target, '/'), *hash = strrchr(target, '-');
    if (!program || !hash || hash < program)
        return sq_dup(pool, target);
    return sq_fmt(pool, "%.*s %.*s", (int)(hash - program - 1), program + 1,
                  (int)strcspn(target, " "), target);
}

static void begin_target(sq_reading *reading, cargo_state *state, const char *target, bool is_docs)
{
    sq_pool *pool = sq_pool_new();
    end_target(reading, state);
    state->suite = sq_reading_keep(reading, is_docs ? sq_fmt(pool, "%s docs", target)
                                                    : suite_of(pool, target));
    sq_pool_free(pool);
}

static uint32_t status_of(const char *word)
{
    if (sq_starts(word, "ignored"))
        return SQ_TEST_SKIPPED;
    /* With --nocapture, what the test printed comes first. */
    if (sq_ends(word, "ok") || sq_starts(word, "ok <"))
        return SQ_TEST_PASSED;
    return sq_ends(word, "FAILED") || sq_starts(word, "FAILED") ? SQ_TEST_FAILED : 0;
}

/* A documentation test is called "src/lib.rs - total (line 3) - compile". */
static char *name_of(sq_pool *pool, const char *start, const char *end)
{
    char *name = sq_dup_n(pool, start, (size_t)(end - start));
    char *tail = strstr(name, "(line ");
    if (tail || (tail = strstr(name, " - should panic")))
        *tail = '\0';
    return sq_replace(pool, name, "::", " > ");
}

static void read_test(sq_reading *reading, cargo_state *state, const char *name, const char *dots)
{
    sq_pool *pool = sq_pool_new();
    uint32_t status = status_of(dots + strlen(" ... "));
    sq_test *test =
        sq_reading_add(reading, name_of(pool, name, dots), status ? status : SQ_TEST_FAILED, NULL);
    sq_test_set_suite(reading, test, state->suite);
    state->undecided = status ? NULL : test;
    if (sq_starts(dots, " ... ignored, "))
        sq_test_explain(reading, test, dots + strlen(" ... ignored, "));
    if (test && test->status == SQ_TEST_FAILED) {
        if (!state->failed)
            state->failed = sq_map_new(reading->pool);
        sq_map_set(state->failed, test->name, test);
    }
    sq_pool_free(pool);
}

static void read_failure_heading(cargo_state *state, const char *name)
{
    sq_pool *pool = sq_pool_new();
    name = sq_trim(pool, name_of(pool, name, name + strlen(name) - strlen(" stdout ----")));
    state->explained = state->failed ? sq_map_get(state->failed, name) : NULL;
    sq_pool_free(pool);
}

static void read_while_running(sq_reading *reading, cargo_state *state, const char *line)
{
    const char *dots = strstr(line, " ... ");
    if (sq_starts(line, "test result: ")) {
        state->running = false;
    } else if (sq_starts(line, "---- ") && sq_ends(line + strlen("---- "), " stdout ----")) {
        read_failure_heading(state, line + strlen("---- "));
    } else if (state->explained) {
        if (sq_eq(line, "failures:"))
            state->explained = NULL;
        sq_test_explain(reading, state->explained, line);
    } else if (sq_starts(line, "test ") && dots && dots > line + strlen("test ")) {
        read_test(reading, state, line + strlen("test "), dots);
    } else if (state->undecided && status_of(line)) {
        sq_test_set_status(state->undecided, status_of(line));
    }
}

void cargo_read(sq_reading *reading, const char *line)
{
    cargo_state *state = sq_reading_state(reading, sizeof *state);
    if (sq_starts(line, "     Running ") && sq_ends(line, ")")) {
        begin_target(reading, state, line + strlen("     Running "), false);
    } else if (sq_starts(line, "   Doc-tests ")) {
        begin_target(reading, state, line + strlen("   Doc-tests "), true);
    } else if (sq_starts(line, "running ") && (sq_ends(line, " tests") || sq_ends(line, " test"))) {
        state->running = state->suite != NULL;
        reading->recognised |= state->running;
    } else if (state->running) {
        read_while_running(reading, state, line);
    }
}

void cargo_read_end(sq_reading *reading)
{
    end_target(reading, sq_reading_state(reading, sizeof(cargo_state)));
}

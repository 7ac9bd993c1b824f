/* The Test Anything Protocol, with subtests. Several streams may follow one another. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <sequant/kit/readers.h>
#include <sequant/kit/text.h>

enum { DEPTH_LIMIT = 16, INDENT = 4 };

typedef struct tap_state {
    size_t first[DEPTH_LIMIT]; /* for each depth, the first test that has no parent yet */
    long planned, seen;        /* at the top */
    bool promised;             /* a plan, by a version line or by being there */
    bool in_details;
    sq_test *latest;
    /* tape reports assertions, with each test's name in a comment before them. Its stream is known
     * by starting with one. */
    bool at_start;
    const char *heading;
} tap_state;

/* Cuts off "# SKIP why" and the like. If that excuses the test, returns why; else NULL. */
static const char *take_directive(char *name)
{
    for (char *hash = name; (hash = strchr(hash, '#')); hash++) {
        const char *word = hash + 1 + strspn(hash + 1, " ");
        bool excused = strncasecmp(word, "skip", 4) == 0 || strncasecmp(word, "todo", 4) == 0;
        if ((hash == name || hash[-1] == ' ') && (excused || sq_starts(word, "time="))) {
            *hash = '\0';
            word += strcspn(word, " ");
            return excused ? word + strspn(word, " ") : NULL;
        }
    }
    return NULL;
}

/* Such as " (0.02s)", which some runners put in the name. */
static void drop_duration(char *name)
{
    char *open = strrchr(name, '(');
    size_t digits = open ? strspn(open + 1, "0123456789.") : 0;
    if (digits && sq_among(open + 1 + digits, SQ_STRINGS("s)", "ms)", " s)", " ms)")))
        *open = '\0';
}

/* Subtests come before their parent. Returns whether they tell its whole story. */
static bool adopt(sq_reading *reading, sq_pool *pool, size_t first, const char *name, bool failed)
{
    size_t count = reading->count;
    const char *group = sq_text_clip(pool, name, SQ_NAME_LIMIT / 4);
    bool one_failed = false;
    for (size_t i = first; i < count; i++) {
        sq_test *test = reading->tests[i];
        one_failed |= test->status == SQ_TEST_FAILED;
        test->name = sq_reading_keep(reading, sq_fmt(pool, "%s > %s", group, test->name));
    }
    return first < count && (one_failed || !failed);
}

static void read_point(sq_reading *reading, tap_state *state, size_t depth, const char *point)
{
    bool failed = *point == 'n';
    char *rest;
    long number = strtol(point + strlen(failed ? "not ok" : "ok"), &rest, 10);
    state->seen += depth == 0;
    reading->recognised |= depth == 0 && number == 1 && state->seen == 1 && strchr(" ", *rest);
    rest += strspn(rest, " ");
    sq_pool *pool = sq_pool_new();
    char *name = sq_dup(pool, rest + (sq_starts(rest, "- ") ? 2 : 0));
    const char *excuse = take_directive(name);
    uint32_t status = excuse ? SQ_TEST_SKIPPED : failed ? SQ_TEST_FAILED : SQ_TEST_PASSED;
    drop_duration(name);
    name = sq_replace(pool, name, "\\#", "#");
    name = sq_blank(name) ? sq_fmt(pool, "test %ld", number) : sq_trim(pool, name);
    /* node:test counts a file as a test when it has none, or does not load. */
    bool is_file = sq_starts(name, reading->checkout);
    state->latest = NULL;
    if (!adopt(reading, pool, state->first[depth + 1], name, failed) && (!is_file || failed))
        state->latest = sq_reading_add(reading, name, status, is_file ? name : NULL);
    if (state->latest && !depth)
        state->latest->suite = state->heading;
    if (is_file)
        sq_test_set_broken(state->latest);
    if (excuse) { /* and the comments that follow are no part of its reason */
        sq_test_explain(reading, state->latest, excuse);
        state->latest = NULL;
    }
    for (size_t deeper = depth + 1; deeper < DEPTH_LIMIT; deeper++)
        state->first[deeper] = reading->count;
    sq_pool_free(pool);
}

static bool is_point(const char *text)
{
    text += sq_starts(text, "not ") ? strlen("not ") : 0;
    return sq_eq(text, "ok") || (sq_starts(text, "ok ") && !sq_starts(text, "ok  "));
}

static bool read_plan(sq_reading *reading, tap_state *state, const char *line)
{
    if (!sq_starts(line, "1..") || !strspn(line + 3, "0123456789"))
        return false;
    char *rest;
    long count = strtol(line + 3, &rest, 10);
    if (!strchr("#", rest[strspn(rest, " ")]) || count > 1000L * SQ_TESTS_LIMIT)
        return false;
    state->planned += count;
    reading->recognised = state->promised = true;
    return true;
}

void sq_read_tap(sq_reading *reading, const char *line)
{
    tap_state *state = sq_reading_state(reading, sizeof *state);
    size_t indent = strspn(line, " ");
    const char *text = line + indent;
    if (state->in_details && (indent || !*line)) {
        state->in_details = !sq_eq(text, "...");
        if (state->in_details && !sq_starts(text, "duration_ms"))
            sq_test_explain(reading, state->latest, text);
        return;
    }
    state->in_details = indent && sq_eq(text, "---");
    bool is_heading = sq_starts(line, "# ") && (state->at_start || state->heading);
    state->at_start = sq_starts(line, "TAP version ");
    if (state->at_start || sq_starts(text, "# Subtest"))
        state->heading = NULL;
    else if (is_heading)
        state->heading = sq_reading_keep(reading, line + strlen("# "));
    if (is_point(text) && indent % INDENT == 0 && indent / INDENT + 1 < DEPTH_LIMIT)
        read_point(reading, state, indent / INDENT, text);
    else if (sq_starts(line, "TAP version "))
        reading->recognised = state->promised = true;
    else if (sq_starts(line, "Bail out!"))
        reading->partial = true;
    else if (read_plan(reading, state, line) || sq_starts(text, "# Subtest"))
        state->latest = NULL;
    else if (*text == '#' && !is_heading)
        sq_test_explain(reading, state->latest, text + 1 + (text[1] == ' '));
}

void sq_read_tap_end(sq_reading *reading)
{
    const tap_state *state = sq_reading_state(reading, sizeof *state);
    reading->partial |= state->promised && state->planned != state->seen;
}

void sq_read_tap_file(sq_reading *reading, const char *path)
{
    reading->state = NULL;
    tap_state *state = sq_reading_state(reading, sizeof *state);
    for (size_t depth = 0; depth < DEPTH_LIMIT; depth++)
        state->first[depth] = reading->count;
    sq_reading_lines(reading, path, sq_read_tap);
    sq_read_tap_end(reading);
}

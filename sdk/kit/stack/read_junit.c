/* JUnit XML, as any runner writes it. */
#include <expat.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/readers.h>
#include <sequant/kit/text.h>

enum { DEPTH_LIMIT = 1000 };

typedef struct junit_state {
    XML_Parser parser;
    sq_reading *reading;
    sq_junit_case_fn *add_case;
    bool is_report;
    int depth;
    sq_buf suite; /* the name of the latest one */
    sq_test *test;
    bool in_outcome; /* an element that says why the test failed or was skipped */
    sq_buf summary;  /* that element's `message` */
    sq_buf line;     /* of its text */
} junit_state;

static const char *attribute(const XML_Char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (sq_eq(*attributes, name))
            return attributes[1];
    return "";
}

static void start_case(junit_state *state, const XML_Char **attributes)
{
    sq_pool *pool = sq_pool_new();
    state->test = state->add_case(state->reading, pool, attribute(attributes, "classname"),
                                  attribute(attributes, "name"), attribute(attributes, "file"));
    if (state->test && !state->test->file && !state->test->suite && state->suite.len)
        sq_test_set_suite(state->reading, state->test, state->suite.data);
    const char *status = sq_lower(pool, attribute(attributes, "status"));
    if (sq_among(status, SQ_STRINGS("notrun", "disabled", "skipped")))
        sq_test_set_status(state->test, SQ_TEST_SKIPPED);
    else if (sq_starts(status, "fail"))
        sq_test_set_status(state->test, SQ_TEST_FAILED);
    sq_pool_free(pool);
}

static void start_outcome(junit_state *state, uint32_t status, const char *message)
{
    sq_test_set_status(state->test, status);
    sq_buf_truncate(&state->summary, 0);
    if (sq_eq(message, "collection failure") || sq_eq(message, "collection skipped"))
        sq_test_set_broken(state->test);
    else
        sq_buf_add_n(&state->summary, message, sq_utf8_fit(message, SQ_MESSAGE_LIMIT));
    state->in_outcome = true;
}

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes)
{
    junit_state *state = context;
    if (++state->depth > DEPTH_LIMIT) {
        sq_reading_exceeds(state->reading, "1000 levels of XML");
        XML_StopParser(state->parser, XML_FALSE);
    } else if (!state->is_report) {
        state->is_report = sq_eq(name, "testsuites") || sq_eq(name, "testsuite");
        if (!state->is_report)
            XML_StopParser(state->parser, XML_FALSE);
    } else if (sq_eq(name, "testsuite")) {
        sq_buf_truncate(&state->suite, 0);
        const char *suite = attribute(attributes, "name");
        sq_buf_add_n(&state->suite, suite, sq_utf8_fit(suite, SQ_NAME_LIMIT));
    } else if (sq_eq(name, "testcase")) {
        start_case(state, attributes);
    } else if (!state->test) {
        return; /* the rest say how a test case ended */
    } else if (sq_eq(name, "skipped") && state->test->status != SQ_TEST_FAILED) {
        start_outcome(state, SQ_TEST_SKIPPED, attribute(attributes, "message"));
    } else if (sq_eq(name, "failure") || sq_eq(name, "error")) {
        start_outcome(state, SQ_TEST_FAILED, attribute(attributes, "message"));
    }
}

static void end_line(junit_state *state)
{
    sq_test_explain(state->reading, state->test, state->line.data);
    sq_buf_truncate(&state->line, 0);
}

static void on_text(void *context, const XML_Char *text, int length)
{
    junit_state *state = context;
    if (state->in_outcome && length == 1 && *text == '\n')
        end_line(state);
    else if (state->in_outcome && state->line.len < SQ_MESSAGE_LIMIT)
        sq_buf_add_n(&state->line, text, (size_t)length);
}

/* The text mostly repeats the summary. */
static void end_outcome(junit_state *state)
{
    end_line(state);
    sq_pool *pool = sq_pool_new();
    const char *summary = state->summary.data;
    const char *gist = sq_trim(pool, sq_dup_n(pool, summary, strcspn(summary, "\n")));
    if (state->test && !sq_contains(sq_or(state->test->message, ""), gist))
        sq_test_explain(state->reading, state->test, summary);
    sq_pool_free(pool);
    state->in_outcome = false;
}

static void on_end(void *context, const XML_Char *name)
{
    junit_state *state = context;
    if (state->in_outcome)
        end_outcome(state);
    state->depth--;
    if (sq_eq(name, "testcase"))
        state->test = NULL;
}

/* Expat reads an unfinished tag again with each chunk, so the chunks grow while one is open. */
static bool parse(junit_state *state, int fd)
{
    for (XML_Index total = 0; total <= SQ_REPORT_LIMIT;) {
        XML_Index done = XML_GetCurrentByteIndex(state->parser);
        int room = 16384 + (int)(total - (done > 0 ? done : 0));
        if (room > SQ_REPORT_LIMIT + 1 - total)
            room = (int)(SQ_REPORT_LIMIT + 1 - total);
        char *chunk = XML_GetBuffer(state->parser, room);
        ssize_t got = chunk ? read(fd, chunk, (size_t)room) : -1;
        total += got;
        if (total > SQ_REPORT_LIMIT)
            break;
        if (got < 0 || XML_ParseBuffer(state->parser, (int)got, got == 0) != XML_STATUS_OK)
            return false;
        if (got == 0)
            return true;
    }
    sq_reading_exceeds(state->reading, "128 MiB in one file");
    return false;
}

void sq_read_junit_with(sq_reading *reading, const char *path, sq_junit_case_fn *add_case)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    XML_Parser parser = fd < 0 ? NULL : XML_ParserCreate(NULL);
    if (parser) {
        junit_state state = {parser,
                             reading,
                             add_case,
                             .suite = sq_buf_new(reading->pool),
                             .summary = sq_buf_new(reading->pool),
                             .line = sq_buf_new(reading->pool)};
        XML_SetUserData(parser, &state);
        XML_SetElementHandler(parser, on_start, on_end);
        XML_SetCharacterDataHandler(parser, on_text);
        bool whole = parse(&state, fd);
        reading->recognised |= state.is_report;
        reading->partial |= state.is_report && !whole;
        XML_ParserFree(parser);
    }
    sq_fd_close(&fd);
}

static sq_test *add_any_case(sq_reading *reading, sq_pool *pool, const char *group,
                             const char *name, const char *file)
{
    if (sq_ends(name, "()")) /* Gradle adds these and Maven does not. */
        name = sq_dup_n(pool, name, strlen(name) - 2);
    /* How a class that could not be set up is reported. */
    bool broken = !*name || sq_eq(name, "initializationError") || sq_eq(name, "classMethod");
    const char *full = !*group || sq_eq(group, name) ? name
                       : *name                       ? sq_fmt(pool, "%s > %s", group, name)
                                                     : group;
    sq_test *test = sq_reading_add(reading, full, SQ_TEST_PASSED, file);
    sq_test_set_suite(reading, test, *group ? group : NULL);
    if (broken)
        sq_test_set_broken(test);
    return test;
}

void sq_read_junit(sq_reading *reading, const char *path)
{
    sq_read_junit_with(reading, path, add_any_case);
}

/* What every reader uses. */
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/array.h>
#include <sequant/kit/readers.h>
#include <sequant/kit/text.h>

enum { TEXT_LIMIT = 64 << 20, SHORT_MESSAGE = 250 };

static const char *without_checkout(sq_pool *pool, const sq_reading *reading, const char *text)
{
    text = sq_replace(pool, text, sq_fmt(pool, "file://%s/", reading->checkout), "");
    text = sq_replace(pool, text, sq_fmt(pool, "%s/", reading->checkout), "");
    return sq_replace(pool, text, reading->checkout, ".");
}

/* Repaired first, since that makes it longer. */
static const char *keep(sq_reading *reading, const char *text, size_t limit)
{
    sq_pool *scratch = sq_pool_new();
    const char *kept =
        sq_text_clip(reading->pool, sq_utf8_repair(scratch, text, strlen(text)), limit);
    reading->bytes += strlen(kept);
    sq_pool_free(scratch);
    return kept;
}

const char *sq_reading_keep(sq_reading *reading, const char *name)
{
    return name ? keep(reading, name, SQ_NAME_LIMIT) : NULL;
}

void sq_reading_exceeds(sq_reading *reading, const char *limit)
{
    reading->partial = true;
    reading->limit = limit;
}

sq_test *sq_reading_add(sq_reading *reading, const char *name, uint32_t status, const char *file)
{
    if (reading->count >= SQ_TESTS_LIMIT || reading->bytes > TEXT_LIMIT) {
        sq_reading_exceeds(reading, reading->bytes > TEXT_LIMIT ? "64 MiB of names and messages"
                                                                : "200000 tests");
        return NULL;
    }
    sq_pool *pool = sq_pool_new();
    sq_test *test = SQ_NEW(reading->pool, sq_test);
    test->name = sq_reading_keep(reading, sq_trim(pool, without_checkout(pool, reading, name)));
    test->status = status == SQ_TEST_PASSED || status == SQ_TEST_SKIPPED ? status : SQ_TEST_FAILED;
    if (!sq_blank(file))
        test->file = keep(reading, without_checkout(pool, reading, file), PATH_MAX);
    sq_pool_free(pool);

    reading->tests =
        (sq_test **)sq_array_grow(reading->pool, (void *)reading->tests, reading->count);
    return reading->tests[reading->count++] = test;
}

/* The start says what was asserted, and the end of a log or a traceback what went wrong. */
static const char *without_middle(sq_pool *pool, const char *text, size_t length)
{
    const char *end = text + length - SQ_MESSAGE_LIMIT / 3;
    while ((*end & 0xC0) == 0x80)
        end++;
    return sq_fmt(pool, "%.*s\n…\n%s", (int)sq_utf8_fit(text, SQ_MESSAGE_LIMIT / 2), text, end);
}

const char *sq_test_message_with(sq_pool *pool, const char *message, const char *text)
{
    if (sq_blank(text))
        return message;
    char *whole = sq_fmt(pool, "%s%s%s", message, *message ? "\n" : "", sq_text_plain(pool, text));
    size_t length = strlen(whole);
    while (length && isspace((unsigned char)whole[length - 1]))
        whole[--length] = '\0';
    return length > SQ_MESSAGE_LIMIT ? without_middle(pool, whole, length) : whole;
}

static size_t room_for(const char *message)
{
    return strlen(message) <= SHORT_MESSAGE ? SHORT_MESSAGE : SQ_MESSAGE_LIMIT;
}

void sq_test_explain(sq_reading *reading, sq_test *test, const char *text)
{
    /* Messages leave room for the names of the tests that follow. */
    if (!test || test->status == SQ_TEST_PASSED || sq_blank(text) ||
        reading->bytes > TEXT_LIMIT / 2)
        return;
    sq_pool *pool = sq_pool_new();
    const char *longer = sq_test_message_with(pool, sq_or(test->message, ""), text);
    size_t room = room_for(longer);
    if (!test->message || room > room_for(test->message)) { /* it may come in many lines */
        test->message = sq_alloc(reading->pool, room + 1);
        reading->bytes += room;
    }
    memmove((char *)test->message, longer, strlen(longer) + 1);
    sq_pool_free(pool);
}

void sq_test_set_suite(sq_reading *reading, sq_test *test, const char *suite)
{
    if (!test || !suite)
        return;
    /* Neighbours mostly share theirs. */
    const sq_test *previous = reading->count > 1 ? reading->tests[reading->count - 2] : test;
    test->suite = sq_eq(previous->suite, suite) ? previous->suite : sq_reading_keep(reading, suite);
}

void sq_test_set_status(sq_test *test, uint32_t status)
{
    if (test && status)
        test->status = status;
}

void sq_test_set_broken(sq_test *test)
{
    if (test)
        test->broken = 1;
}

void *sq_reading_state(sq_reading *reading, size_t size)
{
    if (!reading->state)
        reading->state = sq_alloc(reading->pool, size);
    return reading->state;
}

typedef struct relay {
    sq_reading *reading;
    void (*line)(sq_reading *, const char *);
} relay;

static void relay_line(void *context, const char *line, size_t length)
{
    relay *to = context;
    (void)length;
    to->line(to->reading, line);
}

void sq_reading_lines(sq_reading *reading, const char *path,
                      void (*line)(sq_reading *, const char *))
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    sq_pool *pool = sq_pool_new();
    /* A row of JSON holds a whole message, which the hooks do not all cut. */
    sq_liner liner = {sq_buf_new(pool), 64 * (size_t)SQ_LINE_LIMIT, relay_line,
                      &(relay){reading, line}};
    char chunk[16384];
    for (ssize_t got; (got = read(fd, chunk, sizeof chunk)) > 0;)
        sq_liner_add(&liner, chunk, (size_t)got);
    sq_liner_flush(&liner);
    sq_pool_free(pool);
    close(fd);
}

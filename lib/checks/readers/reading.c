/* What every reader uses. */
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/text.h>

#include "lib/checks/readers/reader.h"

enum { TEXT_LIMIT = 64 << 20 };

static const char *without_checkout(sq_pool *pool, const sq_reading *reading, const char *text)
{
    text = sq_replace(pool, text, sq_fmt(pool, "file://%s/", reading->checkout), "");
    text = sq_replace(pool, text, sq_fmt(pool, "%s/", reading->checkout), "");
    return sq_replace(pool, text, reading->checkout, ".");
}

/* Repaired first, since that makes it longer. */
static const char *clip(sq_pool *pool, const char *text, size_t limit)
{
    return sq_text_clip(pool, sq_utf8_repair(pool, text, strlen(text)), limit);
}

void sq_reading_exceeds(sq_reading *reading, const char *limit)
{
    reading->partial = true;
    reading->limit = limit;
}

sq_json *sq_reading_add(sq_reading *reading, const char *name, const char *status, const char *file)
{
    if (sq_json_len(reading->tests) >= SQ_TESTS_LIMIT || reading->bytes > TEXT_LIMIT) {
        sq_reading_exceeds(reading, reading->bytes > TEXT_LIMIT ? "64 MiB of names and messages"
                                                                : "200000 tests");
        return NULL;
    }
    sq_pool *pool = sq_pool_new();
    name = clip(pool, sq_trim(pool, without_checkout(pool, reading, name)), SQ_NAME_LIMIT);
    file = sq_blank(file) ? NULL : clip(pool, without_checkout(pool, reading, file), PATH_MAX);
    reading->bytes +=
        strlen(name) + (file ? strlen(file) : 0) + (sq_eq(status, "failed") ? SQ_MESSAGE_LIMIT : 0);
    sq_json *test = sq_json_make(pool, "name:s status:s file:s", name, status, file);
    sq_json_push(reading->tests, test);
    sq_pool_free(pool);
    return test;
}

void sq_test_explain(sq_json *test, const char *text)
{
    const char *message = sq_json_str(test, "message", "");
    if (!sq_json_is(test, "status", "failed") || sq_blank(text) ||
        strlen(message) >= SQ_MESSAGE_LIMIT - 4)
        return;
    sq_pool *pool = sq_pool_new();
    text = sq_trim(pool, sq_text_plain(pool, text));
    message = sq_fmt(pool, "%s%s%s", message, *message ? "\n" : "", text);
    sq_json_put(test, "message:s", sq_text_clip(pool, message, SQ_MESSAGE_LIMIT));
    sq_pool_free(pool);
}

void sq_test_set(sq_json *test, const char *key, const char *value)
{
    if (!test || !value)
        return;
    sq_pool *pool = sq_pool_new();
    sq_json_set(test, key, sq_json_new_str(pool, clip(pool, value, SQ_NAME_LIMIT)));
    sq_pool_free(pool);
}

void sq_test_set_broken(sq_json *test)
{
    if (test)
        sq_json_put(test, "broken:b", true);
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

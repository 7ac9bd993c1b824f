/* The parts of text.h that take a stream in pieces. */
#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include <sequant/kit/text.h>

sq_excerpt sq_excerpt_new(sq_pool *pool, size_t limit_of_each)
{
    return (sq_excerpt){sq_buf_new(pool), sq_buf_new(pool), limit_of_each, 0};
}

void sq_excerpt_add(sq_excerpt *excerpt, const char *data, size_t length)
{
    excerpt->total += length;
    size_t room = excerpt->limit - excerpt->head.len;
    size_t first = length < room ? length : room;
    sq_buf_add_n(&excerpt->head, data, first);
    size_t last = length - first < excerpt->limit ? length - first : excerpt->limit;
    /* Trimmed only at twice the limit, so that many small pieces do not each move the rest. */
    if (excerpt->tail.len > 2 * excerpt->limit)
        sq_buf_drop_front(&excerpt->tail, excerpt->tail.len - excerpt->limit);
    sq_buf_add_n(&excerpt->tail, data + length - last, last);
}

static void write_to_excerpt(void *excerpt, const char *data, size_t length)
{
    sq_excerpt_add(excerpt, data, length);
}

sq_sink sq_excerpt_sink(sq_excerpt *excerpt)
{
    return (sq_sink){write_to_excerpt, excerpt};
}

/* How many bytes reach to the nearest line break, going from `at` by `step`. It is 0 if that is
 * too far to give up for a clean cut. */
static size_t to_line_break(const char *at, ptrdiff_t step, size_t length)
{
    enum { FARTHEST = 200 };
    for (size_t n = 0; n < length / 2 && n < FARTHEST; n++)
        if (at[(ptrdiff_t)n * step] == '\n')
            return n + 1;
    return 0;
}

char *sq_excerpt_text(sq_pool *pool, const sq_excerpt *excerpt)
{
    size_t head = excerpt->head.len;
    size_t tail = excerpt->tail.len < excerpt->limit ? excerpt->tail.len : excerpt->limit;
    const char *end = excerpt->tail.data + excerpt->tail.len;
    bool is_cut = excerpt->total > head + tail;
    if (is_cut && head) {
        head -= to_line_break(excerpt->head.data + head - 1, -1, head);
        tail -= to_line_break(end - tail, 1, tail);
    }
    sq_buf out = sq_buf_new(pool);
    sq_buf_add_n(&out, excerpt->head.data, head);
    if (is_cut)
        sq_buf_fmt(&out, "\n[… %" PRIu64 " bytes left out …]\n", excerpt->total - head - tail);
    sq_buf_add_n(&out, end - tail, tail);
    return sq_utf8_repair(pool, out.data, out.len);
}

static void deliver(sq_liner *liner)
{
    sq_buf *line = &liner->pending;
    if (line->len && line->data[line->len - 1] == '\r')
        sq_buf_truncate(line, line->len - 1);
    liner->on_line(liner->context, line->data, line->len);
    sq_buf_truncate(line, 0);
}

void sq_liner_add(sq_liner *liner, const char *data, size_t length)
{
    while (length) {
        const char *newline = memchr(data, '\n', length);
        size_t piece = newline ? (size_t)(newline - data) : length;
        size_t room = liner->limit - liner->pending.len;
        sq_buf_add_n(&liner->pending, data, piece < room ? piece : room);
        if (!newline)
            return;
        deliver(liner);
        data += piece + 1;
        length -= piece + 1;
    }
}

static void write_to_liner(void *liner, const char *data, size_t length)
{
    sq_liner_add(liner, data, length);
}

sq_sink sq_liner_sink(sq_liner *liner)
{
    return (sq_sink){write_to_liner, liner};
}

void sq_liner_flush(sq_liner *liner)
{
    if (liner->pending.len)
        deliver(liner);
}

char *sq_text_ends(sq_pool *pool, const char *text, size_t limit)
{
    sq_excerpt excerpt = sq_excerpt_new(pool, limit / 2);
    sq_excerpt_add(&excerpt, text, strlen(text));
    return sq_excerpt_text(pool, &excerpt);
}

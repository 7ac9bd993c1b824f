#include <stdlib.h>
#include <string.h>

#include <sequant/kit/str.h>

sq_buf sq_buf_new(sq_pool *pool)
{
    return (sq_buf){.pool = pool, .data = sq_alloc(pool, 32), .capacity = 32};
}

void sq_buf_add_n(sq_buf *buf, const char *data, size_t length)
{
    if (buf->len + length >= buf->capacity) {
        buf->capacity = (buf->len + length) * 2;
        buf->data = sq_resize(buf->pool, buf->data, buf->capacity);
    }
    if (length)
        memcpy(buf->data + buf->len, data, length);
    buf->len += length;
    buf->data[buf->len] = '\0';
}

void sq_buf_add(sq_buf *buf, const char *text)
{
    sq_buf_add_n(buf, text, strlen(text));
}

void sq_buf_add_char(sq_buf *buf, char c)
{
    sq_buf_add_n(buf, &c, 1);
}

void sq_buf_fmt(sq_buf *buf, const char *format, ...)
{
    sq_pool *scratch = sq_pool_new();
    va_list args;
    va_start(args, format);
    sq_buf_add(buf, sq_vfmt(scratch, format, args));
    va_end(args);
    sq_pool_free(scratch);
}

void sq_buf_truncate(sq_buf *buf, size_t length)
{
    if (length < buf->len)
        buf->len = length;
    buf->data[buf->len] = '\0';
}

void sq_buf_drop_front(sq_buf *buf, size_t length)
{
    if (length > buf->len)
        length = buf->len;
    buf->len -= length;
    memmove(buf->data, buf->data + length, buf->len + 1);
}

static void write_to_buf(void *buf, const char *data, size_t length)
{
    sq_buf_add_n(buf, data, length);
}

sq_sink sq_buf_sink(sq_buf *buf)
{
    return (sq_sink){write_to_buf, buf};
}

void sq_sink_write(const sq_sink *sink, const char *text)
{
    if (sink)
        sink->write(sink->context, text, strlen(text));
}

sq_list sq_list_new(sq_pool *pool)
{
    return (sq_list){.pool = pool, .items = sq_alloc(pool, 4 * sizeof(char *)), .capacity = 4};
}

void sq_list_add(sq_list *list, const char *item)
{
    if (list->len + 1 >= list->capacity) {
        list->capacity *= 2;
        list->items = sq_resize(list->pool, list->items, list->capacity * sizeof(char *));
    }
    list->items[list->len++] = item;
    list->items[list->len] = NULL;
}

void sq_list_add_all(sq_list *list, const char *const *items)
{
    for (; items && *items; items++)
        sq_list_add(list, *items);
}

void sq_list_add_once(sq_list *list, const char *item)
{
    if (!sq_among(item, list->items))
        sq_list_add(list, item);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void sq_list_sort(sq_list *list)
{
    qsort(list->items, list->len, sizeof(char *), by_bytes);
}

sq_list sq_split(sq_pool *pool, const char *text, const char *separators)
{
    sq_list pieces = sq_list_new(pool);
    char *rest = NULL;
    for (char *piece = strtok_r(sq_dup(pool, text), separators, &rest); piece;
         piece = strtok_r(NULL, separators, &rest))
        sq_list_add(&pieces, piece);
    return pieces;
}

sq_list sq_lines(sq_pool *pool, const char *text)
{
    sq_list lines = sq_list_new(pool);
    for (char *line = sq_dup(pool, text); *line;) {
        size_t length = strcspn(line, "\n");
        char *next = line + length + (line[length] == '\n');
        line[length - (length && line[length - 1] == '\r')] = '\0';
        sq_list_add(&lines, line);
        line = next;
    }
    return lines;
}

sq_list sq_records(sq_pool *pool, const sq_buf *buf)
{
    sq_list records = sq_list_new(pool);
    const char *copy = sq_dup_n(pool, buf->data, buf->len);
    for (size_t at = 0; at < buf->len; at += strlen(copy + at) + 1)
        sq_list_add(&records, copy + at);
    return records;
}

char *sq_join(sq_pool *pool, const char *const *items, const char *separator)
{
    sq_buf out = sq_buf_new(pool);
    for (size_t i = 0; items && items[i]; i++) {
        sq_buf_add(&out, i ? separator : "");
        sq_buf_add(&out, items[i]);
    }
    return out.data;
}

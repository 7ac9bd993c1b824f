/* A file as an editor saved it, to UTF-8 with LF. */
#include <iconv.h>
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/text.h>

static size_t line_at(const char *data, size_t offset)
{
    size_t line = 1;
    for (size_t at = 0; at < offset; at++)
        line += data[at] == '\n';
    return line;
}

/* `data` starts with a byte order mark. */
static int from_utf16(sq_buf *out, const char *data, size_t length, sq_error *err)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return sq_fail(err, SQ_EUNSUPPORTED,
                       "this system cannot read UTF-16; save the file as UTF-8");
    size_t room = length / 2 * 3; /* the most that two bytes can become */
    char *converted = sq_alloc(out->pool, room + 1), *to = converted, *from = (char *)data;
    bool whole = iconv(converter, &from, &length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    sq_buf_add_n(out, converted, (size_t)(to - converted));
    return whole ? 0
                 : sq_fail(err, SQ_EINPUT, "line %zu is not UTF-16 text; save the file as UTF-8",
                           line_at(out->data, out->len));
}

char *sq_text_decode(sq_pool *pool, const char *data, size_t length, sq_error *err)
{
    if (length >= 2 && (!memcmp(data, "\xFF\xFE", 2) || !memcmp(data, "\xFE\xFF", 2))) {
        sq_buf converted = sq_buf_new(pool);
        if (from_utf16(&converted, data, length, err) < 0)
            return NULL;
        data = converted.data;
        length = converted.len;
    }
    size_t good = sq_utf8_valid_length(data, length);
    if (good < length)
        return sq_fail_null(
            err, SQ_EINPUT, "line %zu %s save the file as UTF-8", line_at(data, good),
            data[good] ? "is not UTF-8 text;"
                       : "has a NUL, as UTF-16 without a byte order mark has; remove that, or");
    const char *text = sq_dup_n(pool, data, length);
    while (sq_starts(text, "\xEF\xBB\xBF"))
        text += 3;
    return sq_replace(pool, sq_replace(pool, text, "\r\n", "\n"), "\r", "\n");
}

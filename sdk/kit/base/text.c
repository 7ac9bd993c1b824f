#include <string.h>

#include <sequant/kit/text.h>

static const char replacement[] = "\xEF\xBF\xBD";

size_t sq_utf8_decode(uint32_t *point, const char *data, size_t length)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)data;
    if (!length || (bytes[0] & 0xC0) == 0x80 || bytes[0] >= 0xF8)
        return 0;
    size_t size = 1U + (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (size > length)
        return 0;
    uint32_t value = size == 1 ? bytes[0] : bytes[0] & (0xFFU >> (size + 1));
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *point = value;
    return size;
}

/* Whether each of the next eight bytes is from 1 to 127. */
static bool is_ascii_word(const char *data)
{
    uint64_t word;
    memcpy(&word, data, sizeof word);
    return !((word | (word - 0x0101010101010101U)) & 0x8080808080808080U);
}

size_t sq_utf8_valid_length(const char *data, size_t length)
{
    size_t at = 0;
    while (at < length && data[at]) {
        if (length - at >= sizeof(uint64_t) && is_ascii_word(data + at)) {
            at += sizeof(uint64_t);
            continue;
        }
        uint32_t point;
        size_t size = data[at] & 0x80 ? sq_utf8_decode(&point, data + at, length - at) : 1;
        if (!size)
            break;
        at += size;
    }
    return at;
}

bool sq_utf8_valid(const char *data, size_t length)
{
    return sq_utf8_valid_length(data, length) == length;
}

char *sq_utf8_repair(sq_pool *pool, const char *data, size_t length)
{
    sq_buf out = sq_buf_new(pool);
    for (size_t at = 0; at < length; at++) {
        size_t good = sq_utf8_valid_length(data + at, length - at);
        sq_buf_add_n(&out, data + at, good);
        at += good;
        if (at < length)
            sq_buf_add(&out, replacement);
    }
    return out.data;
}

size_t sq_utf8_fit(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    while (length && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

char *sq_text_clip(sq_pool *pool, const char *text, size_t limit)
{
    if (strnlen(text, limit + 1) <= limit)
        return sq_dup(pool, text);
    return sq_fmt(pool, "%.*s…", (int)sq_utf8_fit(text, limit > 3 ? limit - 3 : 0), text);
}

/* The length of the escape sequence that starts at `text`. */
static size_t escape_length(const char *text)
{
    size_t at = 1;
    if (text[1] == '[') {
        for (at = 2; text[at] >= 0x20 && text[at] <= 0x3F;)
            at++;
    } else if (text[1] && strchr("]PX^_", text[1])) {
        at = 2 + strcspn(text + 2, "\a\x1B\n");
        return at + (text[at] == '\a');
    }
    return at + (text[at] >= 0x30 && text[at] <= 0x7E);
}

static bool is_unprintable(uint32_t point)
{
    bool control = point < 0x20 || (point >= 0x7F && point <= 0x9F);
    bool reorders = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    return (control && point != '\n' && point != '\t') || reorders;
}

char *sq_text_plain(sq_pool *pool, const char *text)
{
    sq_buf out = sq_buf_new(pool);
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t point = 0;
        size_t size = sq_utf8_decode(&point, text, (size_t)(end - text));
        if (!size)
            sq_buf_add(&out, replacement);
        else if (point == 0x1B)
            size = escape_length(text);
        else if (point == '\r' && text[1] != '\n')
            sq_buf_add_char(&out, '\n');
        else if (!is_unprintable(point))
            sq_buf_add_n(&out, text, size);
        text += size ? size : 1;
    }
    return out.data;
}

char *sq_text_line(sq_pool *pool, const char *text)
{
    return sq_join(pool, sq_split(pool, sq_text_plain(pool, text), " \t\n").items, " ");
}

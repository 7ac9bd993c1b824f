/* Decoding, cutting and showing text. */
#include <sequant/kit/call.h>
#include <sequant/kit/clock.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/term.h>
#include <sequant/kit/text.h>

#include "fuzz.h"
#include "lib/command/version.h"

static void add_unit(sq_buf *out, uint32_t unit, bool big)
{
    sq_buf_add_char(out, (char)(big ? unit >> 8 : unit));
    sq_buf_add_char(out, (char)(big ? unit : unit >> 8));
}

static sq_buf as_utf16(sq_pool *pool, const char *text, bool big)
{
    sq_buf out = sq_buf_new(pool);
    add_unit(&out, 0xFEFF, big);
    for (uint32_t point; *text;) {
        text += sq_utf8_decode(&point, text, strnlen(text, 4));
        if (point > 0xFFFF)
            add_unit(&out, 0xD800 + ((point - 0x10000) >> 10), big);
        add_unit(&out, point > 0xFFFF ? 0xDC00 + (point & 0x3FF) : point, big);
    }
    return out;
}

FUZZ(decoding)
{
    sq_error err = {0};
    const char *text = sq_text_decode(in->pool, in->data, in->size, &err);
    HOLDS(fuzz_is_utf8(fuzz_utf8(in)));
    HOLDS(text ? fuzz_is_utf8(text) && !strchr(text, '\r') : sq_starts(err.message, "line "));
    if (!text)
        return;
    const char *windows =
        sq_fmt(in->pool, "\xEF\xBB\xBF%s", sq_replace(in->pool, text, "\n", "\r\n"));
    HOLDS(sq_eq(text, sq_text_decode(in->pool, windows, strlen(windows), NULL)));
    sq_buf wide = as_utf16(in->pool, text, in->size % 2);
    HOLDS(sq_eq(text, sq_text_decode(in->pool, wide.data, wide.len, NULL)));
}

static void keep_line(void *lines, const char *line, size_t length)
{
    sq_buf_fmt(lines, "%zu %s\n", length, line);
}

static char *stream_in_pieces(const fuzz_input *in, size_t piece)
{
    sq_buf seen = sq_buf_new(in->pool);
    sq_liner liner = {sq_buf_new(in->pool), 20, keep_line, &seen};
    sq_excerpt excerpt = sq_excerpt_new(in->pool, 16);
    for (size_t at = 0; at < in->size; at += piece) {
        size_t length = in->size - at < piece ? in->size - at : piece;
        sq_liner_add(&liner, in->data + at, length);
        sq_excerpt_add(&excerpt, in->data + at, length);
        HOLDS(liner.pending.len <= 20 && excerpt.head.len + excerpt.tail.len <= 4 * 16);
    }
    sq_liner_flush(&liner);
    sq_buf_add(&seen, sq_excerpt_text(in->pool, &excerpt));
    return seen.data;
}

FUZZ(streams)
{
    HOLDS(sq_eq(stream_in_pieces(in, in->size), stream_in_pieces(in, 1 + in->size % 23)));
}

FUZZ(terminal)
{
    const char *plain = sq_text_plain(in->pool, in->data);
    HOLDS(fuzz_is_plain(plain) && sq_eq(plain, sq_text_plain(in->pool, plain)));
    const char *safe = sq_term_safe(in->pool, in->data);
    HOLDS(fuzz_is_plain(safe) && !strchr(safe, '\n') && !strstr(safe, "##["));

    int columns = (int)(in->size % 40);
    const char *fitted = sq_term_fit(in->pool, safe, columns);
    HOLDS(fuzz_is_utf8(fitted) && sq_term_width(fitted) <= columns);
    const char *clipped = sq_text_clip(in->pool, safe, (size_t)columns + 3);
    HOLDS(fuzz_is_utf8(clipped) && strlen(clipped) <= (size_t)columns + 3);

    sq_page page = sq_page_new(in->pool, false);
    sq_page_quote(&page, "| ", in->data, 5);
    HOLDS(fuzz_is_plain(page.text.data) && !strstr(page.text.data, "##["));
}

FUZZ(secrets)
{
    size_t length = strlen(in->data);
    sq_secret secret;
    for (size_t at = 0; sq_secret_find(&secret, in->data, at); at = secret.start + secret.length)
        HOLDS(secret.kind && secret.start >= at && secret.length > 0 &&
              secret.start + secret.length <= length);
    HOLDS(strlen(sq_secret_strip(in->pool, in->data)) <= length);
    /* Whatever stands before a token, it does not get out. It is in two parts for secret scanners.
     */
    const char *body = "q7Lm2Xc9Rt4Vb8Nz1Kd5Hs3Wf6Jy0PgAeUiO";
    const char *text = sq_fmt(in->pool, "%s\nghp_%s\n", in->data, body);
    HOLDS(strstr(in->data, body) || !strstr(sq_mask(in->pool, text, NULL), body));
}

/* Times, versions and numbers. */
FUZZ(values)
{
    int64_t ms = sq_clock_parse(in->data);
    HOLDS(ms < 0 || ms >= 253402300800000 /* the year 10000 */ ||
          sq_clock_parse(sq_clock_iso(in->pool, ms)) == ms);
    const char *second = in->data, *first = fuzz_take(in->pool, &second, "\n");
    int order = sq_version_compare(first, second), reverse = sq_version_compare(second, first);
    HOLDS((order < 0) == (reverse > 0) && sq_version_compare(first, first) == 0);
    int number;
    HOLDS(sq_issue_number(&number, first, NULL) < 0 || number > 0);
}

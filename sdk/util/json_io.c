/* The parts of json.h that turn text into values and back. */
#include <string.h>

#include "util/error.h"
#include "util/file.h"
#include "util/json.h"
#include "util/text.h"

enum { DEPTH_MAX = 128, TEXT_MAX = 256 << 20, HAND_WRITTEN_MAX = 4 << 20 };

static void *fail_at(sq_error *err, const char *text, size_t offset, const char *why)
{
    size_t line = 1, column = 1;
    for (size_t at = 0; at < offset && text[at]; at++) {
        line += text[at] == '\n';
        column = text[at] == '\n' ? 1 : column + ((text[at] & 0xC0) != 0x80);
    }
    return sq_fail_null(err, SQ_EINPUT, "line %zu, column %zu: %s", line, column, why);
}

static sq_json *parse(sq_pool *pool, const char *text, size_t length, sq_error *err)
{
    json_tokener *tokener = json_tokener_new_ex(DEPTH_MAX);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    /* The final NUL tells the tokener that a bare number has ended. */
    sq_json *parsed = json_tokener_parse_ex(tokener, text, (int)length + 1);
    enum json_tokener_error problem = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    sq_json *value = sq_json_keep(pool, parsed);
    json_object_put(parsed);
    if (problem != json_tokener_success)
        return fail_at(err, text, end, json_tokener_error_desc(problem));
    return value ? value : fail_at(err, text, 0, "expected a value, not null");
}

sq_json *sq_json_parse_n(sq_pool *pool, const char *text, size_t length, sq_error *err)
{
    if (length > TEXT_MAX)
        return sq_fail_null(err, SQ_EINPUT, "more than %d MiB of JSON", TEXT_MAX >> 20);
    sq_pool *scratch = sq_pool_new();
    const char *clean = sq_utf8_repair(scratch, text, length);
    sq_json *value = parse(pool, clean, strlen(clean), err);
    sq_pool_free(scratch);
    return value;
}

sq_json *sq_json_parse(sq_pool *pool, const char *text, sq_error *err)
{
    return sq_json_parse_n(pool, text, strlen(text), err);
}

static char *skip_string(char *at)
{
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

static char *blank_out(char *from, const char *to)
{
    for (; from < to; from++)
        *from = *from == '\n' ? '\n' : ' ';
    return from;
}

/* Comments and trailing commas become spaces, so that errors keep their positions. */
static void tighten(char *at)
{
    char *comma = NULL;
    char previous = '[';
    while (*at) {
        if (sq_starts(at, "//")) {
            at = blank_out(at, at + strcspn(at, "\n"));
        } else if (sq_starts(at, "/*") && strstr(at + 2, "*/")) {
            at = blank_out(at, strstr(at + 2, "*/") + 2);
        } else if (strchr(" \t\r\n", *at)) {
            at++;
        } else if (sq_starts(at, "\xC2\xA0")) { /* a no-break space, pasted from a page */
            at = blank_out(at, at + 2);
        } else {
            if (comma && strchr("]}", *at))
                *comma = ' ';
            comma = *at == ',' && !strchr("[{,:", previous) ? at : NULL;
            previous = *at;
            at = *at == '"' ? skip_string(at) : at + 1;
        }
    }
}

sq_json *sq_json_parse_loose(sq_pool *pool, const char *text, sq_error *err)
{
    char *strict = sq_dup(pool, text);
    tighten(strict);
    return sq_blank(strict) ? sq_json_new_obj(pool) : sq_json_parse(pool, strict, err);
}

sq_json *sq_json_load(sq_pool *pool, const char *path, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    sq_buf text = sq_buf_new(scratch);
    sq_json *value = NULL;
    if (sq_file_read(&text, path, TEXT_MAX, err) == 0) {
        size_t bom = sq_starts(text.data, "\xEF\xBB\xBF") ? 3 : 0;
        value = sq_json_parse_n(pool, text.data + bom, text.len - bom, err);
        if (!value)
            sq_error_wrap(err, "%s", path);
    }
    sq_pool_free(scratch);
    return value;
}

sq_json *sq_json_load_loose(sq_pool *pool, const char *path, sq_error *err)
{
    const char *text = sq_file_text(pool, path, HAND_WRITTEN_MAX, err);
    sq_json *value = text ? sq_json_parse_loose(pool, text, err) : NULL;
    if (text && !value)
        sq_error_wrap(err, "%s", path);
    return value;
}

char *sq_json_text(sq_pool *pool, sq_json *value)
{
    return sq_dup(pool, json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

char *sq_json_pretty(sq_pool *pool, sq_json *value)
{
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *text = json_object_to_json_string_ext(value, style);
    /* json-c spreads an empty array or object over two lines. No string holds a raw newline. */
    sq_buf out = sq_buf_new(pool);
    while (*text) {
        size_t length = strcspn(text, "\n");
        sq_buf_add_n(&out, text, length);
        text += length;
        if (!*text)
            break;
        const char *next = text + strspn(text, "\n ");
        bool empty = length && strchr("[{", text[-1]) && *next && strchr("]}", *next);
        sq_buf_add(&out, empty ? "" : "\n");
        text = empty ? next : text + 1;
    }
    return out.data;
}

void sq_json_write(const sq_sink *sink, sq_json *value)
{
    sq_sink_write(sink, json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

int sq_json_save(const char *path, sq_json *value, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    int rc = sq_file_write_text(path, sq_json_pretty(scratch, value), err);
    sq_pool_free(scratch);
    return rc;
}

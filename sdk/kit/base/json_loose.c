/* The parts of json.h for JSON that a person wrote. */
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/json.h>

enum { HAND_WRITTEN_MAX = 4 << 20 };

static char *skip_string(char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

static char *blank_out(char *from, const char *to)
{
    for (; from < to; from++)
        *from = *from == '\n' ? '\n' : ' ';
    return from;
}

/* Comments and trailing commas become spaces, so that errors keep their positions. Returns where
 * it met what this cannot mend, or NULL. */
static const char *tighten(char *at)
{
    char *comma = NULL;
    char previous = '[';
    while (*at) {
        if (sq_starts(at, "//")) {
            at = blank_out(at, at + strcspn(at, "\n"));
        } else if (sq_starts(at, "/*") && strstr(at + 2, "*/")) {
            at = blank_out(at, strstr(at + 2, "*/") + 2);
        } else if (sq_starts(at, "/*") || *at == '\'') { /* json-c takes some single quotes */
            return at;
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
    return NULL;
}

sq_json *sq_json_parse_loose(sq_pool *pool, const char *text, sq_error *err)
{
    char *strict = sq_dup(pool, text);
    const char *fault = tighten(strict);
    if (fault)
        return sq_json_fail_at(err, text, (size_t)(fault - strict),
                               *fault == '/' ? "this comment is never closed"
                                             : "unexpected character");
    bool empty = !strict[strspn(strict, " \t\r\n")]; /* JSON's white space has no form feed */
    return empty ? sq_json_new_obj(pool) : sq_json_parse(pool, strict, err);
}

sq_json *sq_json_load_loose(sq_pool *pool, const char *path, sq_error *err)
{
    const char *text = sq_file_text(pool, path, HAND_WRITTEN_MAX, err);
    sq_json *value = text ? sq_json_parse_loose(pool, text, err) : NULL;
    if (text && !value)
        sq_error_wrap(err, "%s", path);
    return value;
}

char *sq_json_repeated_key(sq_pool *pool, const char *text)
{
    sq_json *open = sq_json_new_arr(pool); /* the keys so far, of each object that is open */
    char *at = sq_dup(pool, text);
    tighten(at);
    while (*(at += strcspn(at, "\"{}"))) {
        char *end = *at == '"' ? skip_string(at) : at + 1;
        size_t depth = sq_json_len(open);
        if (*at == '{') {
            sq_json_push(open, sq_json_new_obj(pool));
        } else if (*at == '}' && depth) {
            json_object_array_del_idx(open, depth - 1, 1);
        } else if (depth && end - at > 1 && end[strspn(end, " \t\r\n")] == ':') {
            char *key = sq_dup_n(pool, at + 1, (size_t)(end - at) - 2);
            if (sq_json_get(sq_json_at(open, depth - 1), key))
                return key;
            sq_json_set(sq_json_at(open, depth - 1), key, sq_json_new_bool(pool, true));
        }
        at = end;
    }
    return NULL;
}

/* The parts of json.h that turn text into values and back. */
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/json.h>
#include <sequant/kit/text.h>

/* In memory an object takes about 800 bytes and another value 100, however short their text. */
enum { DEPTH_MAX = 128, TEXT_MAX = 256 << 20, OBJECTS_MAX = 500000, VALUES_MAX = 4000000 };

/* For the mistakes that are hard to see, or that other formats allow. */
static const char *advice_on(sq_pool *pool, const char *text, size_t offset)
{
    uint32_t point = 0;
    sq_utf8_decode(&point, text + offset, strnlen(text + offset, 4));
    if (offset && text[offset - 1] == '\\')
        return " (write a backslash twice)";
    if (point == '\'' || (point >= 0x2018 && point <= 0x201F))
        return " (use straight double quotes)";
    if (sq_starts(text + offset, "```"))
        return " (leave out the ``` lines around it)";
    if (point == '#')
        return " (a comment starts with //)";
    return point > '~' || (point && point < ' ') ? sq_fmt(pool, " (U+%04X)", (unsigned)point) : "";
}

sq_json *sq_json_fail_at(sq_error *err, const char *text, size_t offset, const char *why)
{
    if (!err)
        return NULL;
    size_t line = 1, column = 1, at = 0;
    for (; at < offset && text[at]; at++) {
        line += text[at] == '\n';
        column = text[at] == '\n' ? 1 : column + ((text[at] & 0xC0) != 0x80);
    }
    sq_pool *scratch = sq_pool_new();
    sq_error_set(err, SQ_EINPUT, "line %zu, column %zu: %s%s", line, column, why,
                 advice_on(scratch, text, at));
    sq_pool_free(scratch);
    return NULL;
}

static int check_counts(const char *text, sq_error *err)
{
    size_t objects = 0, values = 1;
    for (bool in_string = false; *text; text++) {
        if (in_string && *text == '\\' && text[1])
            text++;
        else if (*text == '"')
            in_string = !in_string;
        objects += !in_string && *text == '{';
        values += !in_string && (*text == ',' || *text == '[' || *text == '{');
        if (objects > OBJECTS_MAX)
            return sq_fail(err, SQ_EINPUT, "the JSON has more than %d objects", OBJECTS_MAX);
        if (values > VALUES_MAX)
            return sq_fail(err, SQ_EINPUT, "the JSON has more than %d values", VALUES_MAX);
    }
    return 0;
}

/* An escaped NUL would end its string early, and hide the rest. It becomes U+FFFD. */
static void replace_nuls(char *text)
{
    for (char *at = strstr(text, "\\u0000") ? text : ""; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (sq_starts(at, "\\u0000"))
            memcpy(at + 2, (const char[]){'F', 'F', 'F', 'D'}, 4);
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
    if (problem == json_tokener_error_depth)
        return sq_json_fail_at(err, text, end, "it is nested more than 128 deep");
    if (problem != json_tokener_success)
        return sq_json_fail_at(err, text, end, json_tokener_error_desc(problem));
    return value ? value : sq_json_fail_at(err, text, 0, "expected a value, not null");
}

sq_json *sq_json_parse_n(sq_pool *pool, const char *text, size_t length, sq_error *err)
{
    if (length > TEXT_MAX)
        return sq_fail_null(err, SQ_EINPUT, "more than %d MiB of JSON", TEXT_MAX >> 20);
    sq_pool *scratch = sq_pool_new();
    char *clean = sq_utf8_repair(scratch, text, length);
    replace_nuls(clean);
    bool fits = length <= OBJECTS_MAX || check_counts(clean, err) == 0;
    sq_json *value = fits ? parse(pool, clean, strlen(clean), err) : NULL;
    sq_pool_free(scratch);
    return value;
}

sq_json *sq_json_parse(sq_pool *pool, const char *text, sq_error *err)
{
    return sq_json_parse_n(pool, text, strlen(text), err);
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

bool sq_json_equal(sq_json *a, sq_json *b)
{
    /* json-c reads NaN, and then finds it unequal to itself. */
    return json_object_equal(a, b) ||
           strcmp(json_object_to_json_string(a), json_object_to_json_string(b)) == 0;
}

void sq_json_write(const sq_sink *sink, sq_json *value)
{
    sq_sink_write(sink, json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

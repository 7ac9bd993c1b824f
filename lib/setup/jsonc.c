/* Editing JSON that a person wrote, without disturbing their comments or layout. The text has
 * already been parsed, so this only has to find its way through it. */
#include <string.h>

#include "lib/setup/parts.h"

static const char *skip_space(const char *at)
{
    for (;;) {
        const char *end = sq_starts(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (sq_starts(at, "//"))
            at += strcspn(at, "\n");
        else if (*at && strchr(" \t\r\n\xC2\xA0", *at))
            at++;
        else
            return at;
    }
}

static const char *skip_token(const char *at)
{
    char first = *at;
    if (first != '"') {
        size_t length = strcspn(at, " \t\r\n,:{}[]/");
        return at + (length ? length : first != '\0');
    }
    for (at++; *at && *at != first; at++)
        at += *at == '\\' && at[1];
    return at + (*at != '\0');
}

static const char *skip_value(const char *at)
{
    for (int depth = 0;; at = skip_space(at)) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = skip_token(at);
        if (depth <= 0 || !*at)
            return at;
    }
}

/* Where one member stands in an object, or where it could be added. */
struct place {
    const char *value;    /* NULL if there is no such member */
    const char *last_end; /* of the last member's value; NULL in an empty object */
    const char *close;
};

static struct place find_member(sq_pool *pool, const char *object, const char *key)
{
    struct place place = {0};
    const char *at = skip_space(object + 1);
    while (*at && *at != '}') {
        const char *value = skip_space(skip_token(skip_space(skip_token(at))));
        sq_json *name = sq_json_parse_n(pool, at, (size_t)(skip_token(at) - at), NULL);
        if (sq_eq(sq_json_as_str(name, NULL), key))
            place.value = value;
        place.last_end = skip_value(value);
        at = skip_space(place.last_end);
        at = *at == ',' ? skip_space(at + 1) : at;
    }
    place.close = at;
    return place;
}

struct edit {
    sq_pool *pool;
    const char *text;
    const char *unit; /* one level of indentation */
};

static const char *indentation_of(sq_pool *pool, const char *text)
{
    const char *line = strchr(skip_space(text), '\n');
    size_t length = line ? strspn(line + 1, " \t") : 0;
    return length ? sq_dup_n(pool, line + 1, length) : "  ";
}

static void add_newline(const struct edit *edit, sq_buf *out, size_t depth)
{
    sq_buf_add_char(out, '\n');
    for (size_t i = 0; i < depth; i++)
        sq_buf_add(out, edit->unit);
}

/* Adds `value`, inside an object for each of `keys`. */
static void add_value(const struct edit *edit, sq_buf *out, const char *const *keys, sq_json *value,
                      size_t depth)
{
    size_t count = 0;
    while (keys[count])
        count++;
    while (count--) {
        sq_json *wrapper = sq_json_new_obj(edit->pool);
        sq_json_set(wrapper, keys[count], value);
        value = wrapper;
    }
    sq_list lines = sq_lines(edit->pool, sq_json_pretty(edit->pool, value));
    for (size_t i = 0; i < lines.len; i++) {
        size_t spaces = strspn(lines.items[i], " ");
        if (i)
            add_newline(edit, out, depth + spaces / 2);
        sq_buf_add(out, lines.items[i] + spaces);
    }
}

/* Copies the text up to where the new member's value goes. */
static void open_member(const struct edit *edit, sq_buf *out, const struct place *place,
                        const char *key, size_t depth)
{
    const char *end = place->close;
    while (strchr(" \t\n", end[-1]))
        end--;
    const char *comma = place->last_end ? place->last_end : end;
    sq_buf_add_n(out, edit->text, (size_t)(comma - edit->text));
    if (place->last_end && *skip_space(comma) != ',')
        sq_buf_add_char(out, ',');
    sq_buf_add_n(out, comma, (size_t)(end - comma));
    add_newline(edit, out, depth);
    sq_buf_fmt(out, "\"%s\": ", key);
}

char *sq_jsonc_set(sq_pool *pool, const char *text, const char *const *keys, sq_json *value)
{
    if (!*skip_space(text))
        text = sq_fmt(pool, "%s%s{}\n", text, *text && !sq_ends(text, "\n") ? "\n" : "");
    struct edit edit = {pool, text, indentation_of(pool, text)};
    sq_buf out = sq_buf_new(pool);
    const char *at = skip_space(text);
    size_t depth = 0;
    for (; keys[depth] && *at == '{'; depth++) {
        struct place place = find_member(pool, at, keys[depth]);
        if (!place.value) {
            open_member(&edit, &out, &place, keys[depth], depth + 1);
            add_value(&edit, &out, keys + depth + 1, value, depth + 1);
            add_newline(&edit, &out, depth);
            sq_buf_add(&out, place.close);
            return out.data;
        }
        at = place.value;
    }
    sq_buf_add_n(&out, text, (size_t)(at - text));
    add_value(&edit, &out, keys + depth, value, depth);
    sq_buf_add(&out, skip_value(at));
    return out.data;
}

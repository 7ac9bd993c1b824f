#include <string.h>

#include <sequant/kit/toml.h>

enum { INLINE_DEPTH = 8 };

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

static size_t quote_length(const char *at)
{
    return at[1] == *at && at[2] == *at ? 3 : 1;
}

/* `at` is its opening quote. One that is not closed ends with its line, or with the text. */
static const char *skip_string(const char *at)
{
    const char *opening = at;
    size_t length = quote_length(at);
    for (at += length; *at && (length == 3 || *at != '\n'); at++) {
        if (strncmp(at, opening, length) == 0)
            return at + length;
        if (*at == '\\' && *opening == '"' && at[1] && at[1] != '\n')
            at++;
    }
    return at;
}

static const char *plain_name(sq_pool *pool, const char *start, const char *end)
{
    char *name = sq_dup_n(pool, start, (size_t)(end - start)), *to = name;
    for (const char *from = name; *from; from++)
        if (!strchr(" \t\"'", *from))
            *to++ = *from;
    *to = '\0';
    return name;
}

/* NULL if the line is no heading. */
static const char *read_heading(sq_pool *pool, const char *at)
{
    const char *end = at + strcspn(at, "]\n");
    if (*at != '[' || *end != ']' || !strchr("#;\r\n", end[strspn(end, "] \t")]))
        return NULL;
    return plain_name(pool, at + 1, end + (at[1] == '['));
}

/* Returns where its last line ends. */
static const char *read_toml_value(sq_buf *value, const char *at)
{
    for (size_t depth = 0; *at && (depth || *at != '\n');) {
        if (*at == '#') {
            at += strcspn(at, "\n");
            continue;
        }
        const char *end = *at == '"' || *at == '\'' ? skip_string(at) : at + 1;
        depth += *at == '[' || *at == '{';
        depth -= depth && (*at == ']' || *at == '}');
        sq_buf_add_n(value, at, (size_t)(end - at));
        at = end;
    }
    return next_line(at);
}

static const char *read_ini_value(sq_buf *value, const char *at)
{
    const char *end = next_line(at);
    while (*end == ' ' || *end == '\t')
        end = next_line(end);
    sq_buf_add_n(value, at, (size_t)(end - at));
    return end;
}

static sq_toml read_outline(sq_pool *pool, const char *text, bool is_ini)
{
    sq_toml toml = {0};
    const char *table = "";
    sq_buf value = sq_buf_new(pool);
    for (const char *line = text, *end; *line; line = end) {
        const char *at = line + (is_ini ? 0 : strspn(line, " \t"));
        const char *heading = read_heading(pool, at), *equals = at + strcspn(at, "=#;\n");
        end = next_line(at);
        if (!heading && *equals != '=')
            continue;

        sq_toml_entry *entry = SQ_NEW(pool, sq_toml_entry);
        entry->table = table = sq_or(heading, table);
        if (!heading) {
            sq_buf_truncate(&value, 0);
            end = (is_ini ? read_ini_value : read_toml_value)(&value, equals + 1);
            entry->key = plain_name(pool, at, equals);
            entry->value = sq_trim(pool, value.data);
        }
        entry->start = (size_t)(line - text);
        entry->end = (size_t)(end - text);
        SQ_APPEND(pool, &toml, entry);
    }
    return toml;
}

sq_toml sq_toml_read(sq_pool *pool, const char *text)
{
    return read_outline(pool, text, false);
}

/* The keys of an inline table, one to a line. */
static const char *inline_lines(sq_pool *pool, const char *value)
{
    char *lines = sq_dup_n(pool, value + 1, strlen(value + 1) - sq_ends(value, "}"));
    size_t depth = 0;
    for (char *at = lines; *at; at += *at == '"' || *at == '\'' ? skip_string(at) - at : 1) {
        depth += *at == '[' || *at == '{';
        depth -= depth && (*at == ']' || *at == '}');
        if (*at == ',' && !depth)
            *at = '\n';
    }
    return lines;
}

static void add_plain(sq_pool *pool, sq_toml *out, sq_toml_entry written, int depth)
{
    sq_toml_entry *entry = SQ_NEW(pool, sq_toml_entry);
    *entry = written;
    SQ_APPEND(pool, out, entry);
    if (!written.key)
        return;
    const char *name =
        sq_fmt(pool, "%s%s%s", written.table, *written.table ? "." : "", written.key);
    const char *dot = strrchr(name, '.');
    if (dot) {
        entry->table = sq_dup_n(pool, name, (size_t)(dot - name));
        entry->key = dot + 1;
    }
    if (*written.value != '{' || depth == INLINE_DEPTH)
        return;
    SQ_EACH (inner, sq_toml_read(pool, inline_lines(pool, written.value)))
        add_plain(pool, out,
                  (sq_toml_entry){name, inner->key, inner->value, written.start, written.end},
                  depth + 1);
}

sq_toml sq_toml_read_plain(sq_pool *pool, const char *text)
{
    sq_toml plain = {0};
    SQ_EACH (entry, sq_toml_read(pool, text))
        add_plain(pool, &plain, *entry, 0);
    return plain;
}

sq_toml sq_ini_read(sq_pool *pool, const char *text)
{
    return read_outline(pool, text, true);
}

const char *sq_toml_value(sq_toml toml, const char *table, const char *key)
{
    SQ_EACH (entry, toml)
        if (sq_eq(entry->table, table) && sq_eq(entry->key, key))
            return entry->value;
    return NULL;
}

sq_list sq_toml_strings(sq_pool *pool, const char *value)
{
    sq_list strings = sq_list_new(pool);
    int depth = 0;
    for (const char *at = value, *end; at && *at; at = end) {
        end = at + 1;
        depth += (*at == '{') - (*at == '}');
        if (*at != '"' && *at != '\'')
            continue;
        end = skip_string(at);
        size_t quotes = quote_length(at), length = (size_t)(end - at);
        if (depth || length < 2 * quotes)
            continue;
        const char *inner = sq_dup_n(pool, at + quotes, length - 2 * quotes);
        sq_list_add(&strings, *at == '"' ? sq_replace(pool, inner, "\\\"", "\"") : inner);
    }
    return strings;
}

sq_list sq_toml_strings_under(sq_pool *pool, const sq_toml_entry *entry, const char *key)
{
    if (sq_eq(entry->key, key) || sq_ends(entry->key, sq_fmt(pool, ".%s", key)))
        return sq_toml_strings(pool, entry->value);
    sq_list strings = sq_list_new(pool);
    const char *start = entry->value; /* of the key that is being read */
    bool is_wanted = false;
    for (const char *at = start, *end; at && *at; at = end) {
        bool is_string = *at == '"' || *at == '\'';
        end = is_string ? skip_string(at) : at + 1;
        if (is_string && is_wanted)
            sq_list_add_all(&strings,
                            sq_toml_strings(pool, sq_dup_n(pool, at, (size_t)(end - at))).items);
        if (strchr("{,}=", *at)) {
            is_wanted = *at == '=' && sq_eq(sq_trim(pool, plain_name(pool, start, at)), key);
            start = end;
        }
    }
    return strings;
}

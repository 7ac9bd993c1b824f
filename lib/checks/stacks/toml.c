/* Just enough of TOML and INI to see which tables and keys a manifest has. */
#include <string.h>

#include "lib/checks/stacks/detect.h"
#include "sdk/kit/source/syntax.h"

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

char *sq_toml_table(sq_pool *pool, const char *text, const char *name)
{
    const char *heading = sq_fmt(pool, "[%s]", name);
    while (*text && !sq_starts(text, heading))
        text = next_line(text);
    const char *start = next_line(text), *end = start;
    while (*end && *end != '[')
        end = next_line(end);
    return sq_dup_n(pool, start, (size_t)(end - start));
}

char *sq_toml_value(sq_pool *pool, const char *table, const char *key)
{
    const sq_language *like = sq_language_of("a.py", NULL);
    table = sq_source_blank(pool, like, table, SQ_BLANK_COMMENTS);
    const char *code = sq_source_blank(pool, like, table, SQ_BLANK_STRINGS);
    for (const char *line = table; *line; line = next_line(line)) {
        const char *name = line + strspn(line, " \"");
        if (!sq_starts(name, key))
            continue;
        const char *equals = name + strlen(key) + strspn(name + strlen(key), " \"");
        if (*equals != '=')
            continue;
        size_t start = sq_code_skip_space(code, (size_t)(equals + 1 - table));
        size_t end = code[start] == '[' || code[start] == '{' ? sq_code_skip_group(code, start)
                                                              : sq_code_line_end(code, start);
        return sq_dup_n(pool, table + start, end - start);
    }
    return NULL;
}

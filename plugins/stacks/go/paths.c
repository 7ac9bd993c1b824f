/* The folders that `replace` and `use` name, in a go.mod or a go.work. */
#include <string.h>

#include "go.h"

/* The first word of `text`, which may be in quotes; "" for a comment. */
static const char *first_word(sq_pool *pool, const char *text)
{
    text += strspn(text, " \t");
    if (*text == '"' || *text == '`')
        return sq_dup_n(pool, text + 1, strcspn(text + 1, *text == '"' ? "\"" : "`"));
    const char *comment = strstr(text, "//");
    size_t length = strcspn(text, " \t\r()");
    return sq_dup_n(pool, text,
                    comment && comment < text + length ? (size_t)(comment - text) : length);
}

void go_find_paths(const sq_manifest *manifest)
{
    sq_pool *pool = manifest->pool;
    sq_list lines = sq_lines(pool, manifest->text);
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]);
        const char *arrow = strstr(line, "=>"), *comment = strstr(line, "//");
        if (arrow && (!comment || arrow < comment))
            line = arrow + strlen("=>");
        else if (sq_eq(first_word(pool, line), "use"))
            line += strlen("use");
        /* No module's name begins like a path, so inside a block a line may be one alone. */
        const char *word = first_word(pool, line);
        if (*word == '.' || *word == '/')
            manifest->depends_on(manifest, word);
    }
}

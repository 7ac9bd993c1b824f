/* The user's gradle.properties, for a command that gets no logins. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

#include "gradle.h"

static bool is_harmless(sq_pool *pool, const char *key, const char *value)
{
    if (sq_secret_is_name(key) || !sq_eq(value, sq_secret_strip(pool, value)))
        return false;
    return sq_starts(key, "org.gradle.") || sq_among(value, SQ_STRINGS("true", "false")) ||
           sq_ends(key, "roxyHost") || sq_ends(key, "roxyHosts") || sq_ends(key, "proxyPort") ||
           ((sq_starts(value, "https://") || sq_starts(value, "http://")) && !strchr(value, '?'));
}

/* A build fails if a property that it names is missing, even one that it will not use. So every
 * name is kept, but only those values that cannot be a login. */
static char *harmless_properties(sq_pool *pool, const char *text)
{
    sq_buf kept = sq_buf_new(pool);
    sq_list lines = sq_lines(pool, text);
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]), *end = line + strcspn(line, "=:");
        bool continues = i > 0 && sq_ends(lines.items[i - 1], "\\");
        if (continues || !*end || strchr("#!", *line))
            continue;
        const char *key = sq_trim(pool, sq_dup_n(pool, line, (size_t)(end - line)));
        const char *value = sq_trim(pool, end + 1);
        if (strpbrk(key, " \t")) /* a space ends a key too, so the rest is a value */
            continue;
        if (!sq_ends(value, "\\") && is_harmless(pool, key, value))
            sq_buf_fmt(&kept, "%s=%s\n", key, value);
        else if (!sq_starts(key, "org.gradle.") && !sq_starts(key, "systemProp."))
            sq_buf_fmt(&kept, "%s=withheld\n", key);
    }
    return sq_dup(pool, kept.len ? kept.data : "");
}

int gradle_without_logins(const char *path, const char *text, const sq_sink *rest)
{
    if (!sq_eq(sq_path_name(path), "gradle.properties"))
        return 0;
    sq_pool *pool = sq_pool_new();
    sq_sink_write(rest, harmless_properties(pool, text));
    sq_pool_free(pool);
    return 1;
}

/* What the stacks' tools find in a guest's home, where it is not the user's own file. */
#include <string.h>

#include <sequant/kit/secrets.h>

#include "lib/checks/stack.h"

static const char maven_setup[] = {
#include "lib/checks/stacks/home/maven-setup.sh.inc"
};
static const char gradle_setup[] = {
#include "lib/checks/stacks/home/gradle-setup.sh.inc"
};
static const char gradle_task[] = {
#include "lib/checks/stacks/home/gradle-setup.gradle.inc"
};

const sq_stack_file sq_stack_files[] = {
    {".setup/maven-setup.sh", maven_setup, true},
    {".setup/gradle-setup.sh", gradle_setup, true},
    {".setup/gradle-setup.gradle", gradle_task, true},
    /* With its home on another mount, pnpm would put its store in the checkout. A variable would do
     * too, but npm warns of it. */
    {".config/pnpm/rc", "store-dir=~/.local/share/pnpm/store\n", false},
    {".config/pnpm/config.yaml", "storeDir: ~/.local/share/pnpm/store\n", false},
    {0},
};

static bool is_harmless(sq_pool *pool, const char *key, const char *value)
{
    if (sq_secret_is_name(key) || !sq_eq(value, sq_secret_strip(pool, value)))
        return false;
    return sq_starts(key, "org.gradle.") || sq_among(value, SQ_STRINGS("true", "false")) ||
           sq_ends(key, "roxyHost") || sq_ends(key, "roxyHosts") || sq_ends(key, "proxyPort") ||
           ((sq_starts(value, "https://") || sq_starts(value, "http://")) && !strchr(value, '?'));
}

char *sq_gradle_properties_without_logins(sq_pool *pool, const char *text)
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

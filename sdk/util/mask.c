#include "util/mask.h"

#include <string.h>

#include "util/proc.h"
#include "util/secrets.h"

/* Shorter values, such as "1" or "true", would be found all over ordinary text. */
enum { SECRET_MIN = 8 };

static bool names_a_secret(const char *name)
{
    static const char *const words[] = {"TOKEN", "SECRET", "PASSWORD", "API_KEY", "ACCESS_KEY"};
    for (size_t i = 0; i < SQ_COUNT(words); i++)
        if (strstr(name, words[i]))
            return true;
    return false;
}

char *sq_mask(sq_pool *pool, const char *text, const char *const *folders)
{
    sq_list env = sq_proc_env(pool, NULL);
    for (size_t i = 0; i < env.len; i++) {
        const char *entry = env.items[i];
        const char *value = strchr(entry, '=');
        if (value && strlen(value) > SECRET_MIN &&
            names_a_secret(sq_dup_n(pool, entry, (size_t)(value - entry))))
            text = sq_replace(pool, text, value + 1, "***");
    }
    text = sq_secret_hide(pool, text);
    for (; folders && *folders; folders++)
        text = sq_replace(pool, text, *folders, ".");
    const char *home = sq_env("HOME");
    return home && strlen(home) > 1 ? sq_replace(pool, text, home, "~") : sq_dup(pool, text);
}

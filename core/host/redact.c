#include "core/host/redact.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "util/proc.h"

#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
enum { TOKEN_MIN = 8 };

static bool matches(const char *name, const sq_list *patterns)
{
    for (size_t i = 0; i < patterns->len; i++)
        if (fnmatch(patterns->items[i], name, 0) == 0)
            return true;
    return false;
}

sq_list sq_variables_matching(sq_pool *pool, const sq_host *host, const char *key)
{
    sq_list patterns = sq_setting_list(pool, host, key), names = sq_list_new(pool);
    sq_list ours = sq_proc_env(pool, NULL);
    for (size_t i = 0; i < ours.len; i++) {
        const char *name = sq_dup_n(pool, ours.items[i], strcspn(ours.items[i], "="));
        if (matches(name, &patterns))
            sq_list_add(&names, name);
    }
    return names;
}

static bool is_secret(const char *name)
{
    return sq_contains(name, "TOKEN") || sq_ends(name, "KEY");
}

/* Each of these is given a word and what follows it. It copies what may stay, and returns where to
 * go on, or NULL if the word is none of its business. */

static const char *skip_known_token(const char *word)
{
    for (const char *const *prefix =
             SQ_STRINGS("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-");
         *prefix; prefix++)
        if (sq_starts(word, *prefix))
            return word + strspn(word, NAME_BYTES "-");
    return NULL;
}

static const char *skip_login(sq_buf *out, const char *word, size_t length)
{
    if (!sq_starts(word, "http://") && !sq_starts(word, "https://"))
        return NULL;
    const char *host = word + length + strlen("://"), *end = host + strcspn(host, "/ \t\r\n\"'");
    while (end > host && end[-1] != '@')
        end--;
    sq_buf_add_n(out, word, (size_t)(host - word));
    return end;
}

static const char *skip_header(sq_buf *out, const char *word, size_t length)
{
    const char *rest = word + length + strspn(word + length, " \t");
    if (length != strlen("extraheader") || strncasecmp(word, "extraheader", length) != 0 ||
        *rest != '=')
        return NULL;
    sq_buf_add(out, "extraheader =");
    return rest + strcspn(rest, "\r\n");
}

static const char *skip_value(sq_buf *out, const char *word, size_t length, const sq_list *names)
{
    const char *value = word + length + strspn(word + length, "=:\"' ");
    size_t size = strspn(value, NAME_BYTES "-.");
    if (size < TOKEN_MIN)
        return NULL;
    const char *name = sq_dup_n(out->pool, word, length);
    if (!sq_starts(word, "password=") && !(is_secret(name) && matches(name, names)))
        return NULL;
    sq_buf_add_n(out, word, (size_t)(value - word));
    return value + size;
}

const char *sq_redact(sq_pool *pool, const sq_host *host, const char *text, bool model_keys)
{
    sq_list ours = sq_variables_matching(pool, host, "run.forgeVariables");
    sq_list names = sq_setting_list(pool, host, "run.forgeVariables");
    if (model_keys) {
        sq_list_add_all(&ours, sq_variables_matching(pool, host, "run.modelVariables").items);
        sq_list_add_all(&names, sq_setting_list(pool, host, "run.modelVariables").items);
    }
    for (size_t i = 0; i < ours.len; i++) {
        const char *token = sq_env(ours.items[i]);
        if (is_secret(ours.items[i]) && token && strlen(token) >= TOKEN_MIN)
            text = sq_replace(pool, text, token, "");
    }
    sq_buf out = sq_buf_new(pool);
    while (*text) {
        size_t length = strspn(text, NAME_BYTES);
        const char *next = NULL;
        if (length && !(next = skip_known_token(text)) &&
            !(next = skip_login(&out, text, length)) && !(next = skip_header(&out, text, length)))
            next = skip_value(&out, text, length, &names);
        if (!next) {
            next = text + (length ? length : 1);
            sq_buf_add_n(&out, text, (size_t)(next - text));
        }
        text = next;
    }
    return out.data;
}

void sq_redact_git_variables(sq_list *env, const sq_host *host)
{
    sq_pool *pool = env->pool;
    for (int i = 0;; i++) {
        const char *key = sq_env(sq_fmt(pool, "GIT_CONFIG_KEY_%d", i));
        const char *value = sq_env(sq_fmt(pool, "GIT_CONFIG_VALUE_%d", i));
        if (!key)
            return;
        if (!value || sq_ends(sq_lower(pool, key), ".extraheader"))
            value = "";
        sq_list_add(env,
                    sq_fmt(pool, "GIT_CONFIG_KEY_%d=%s", i, sq_redact(pool, host, key, false)));
        sq_list_add(env,
                    sq_fmt(pool, "GIT_CONFIG_VALUE_%d=%s", i, sq_redact(pool, host, value, false)));
    }
}

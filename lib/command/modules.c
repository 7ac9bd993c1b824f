#include "lib/command/modules.h"

#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#define SECTION "submodule."
enum { FETCH_SECONDS = 900, LINK_BYTES = 65536 };

sq_list sq_modules_parse(sq_pool *pool, const char *text)
{
    sq_output output;
    sq_proc list = {.argv = SQ_STRINGS("config", "--no-includes", "--file", "-", "--list", "-z"),
                    .folder = "/",
                    .input = text};
    return text && sq_git_check(pool, &list, &output, NULL) == 0 ? sq_records(pool, &output.out)
                                                                 : sq_list_new(pool);
}

sq_declared sq_modules_find(sq_pool *pool, const sq_list *entries, const char *path)
{
    const char *ending = sq_fmt(pool, ".path\n%s", path);
    sq_list names = sq_list_new(pool), urls = sq_list_new(pool);
    for (const char **entry = entries->items; *entry; entry++)
        if (sq_starts(*entry, SECTION) && sq_ends(*entry + strlen(SECTION), ending))
            sq_list_add_once(&names, sq_dup_n(pool, *entry + strlen(SECTION),
                                              strlen(*entry) - strlen(SECTION) - strlen(ending)));
    if (names.len != 1)
        return (sq_declared){0};
    const char *lead = sq_fmt(pool, SECTION "%s.url\n", names.items[0]);
    for (const char **entry = entries->items; *entry; entry++)
        if (sq_starts(*entry, lead))
            sq_list_add_once(&urls, *entry + strlen(lead));
    return urls.len == 1 ? (sq_declared){names.items[0], urls.items[0]} : (sq_declared){0};
}

bool sq_modules_declare(sq_pool *pool, const sq_list *entries, sq_declared module)
{
    return module.url &&
           sq_among(sq_fmt(pool, SECTION "%s.url\n%s", module.name, module.url), entries->items);
}

sq_gitlink *sq_modules_list(sq_pool *pool, const char *folder, sq_error *err)
{
    static const char mode[] = "160000 ";
    sq_list rows;
    size_t count = 0;
    if (sq_git_records(&rows, pool, folder, SQ_STRINGS("ls-files", "-z", "--stage"), err) < 0)
        return NULL;
    sq_gitlink *links = sq_alloc(pool, (rows.len + 1) * sizeof *links);
    for (const char **row = rows.items; *row; row++) {
        if (!sq_starts(*row, mode))
            continue;
        const char *commit = *row + strlen(mode), *stage = strchr(commit, ' ');
        if (sq_starts(stage, " 0\t")) /* else it is in conflict */
            links[count++] = (sq_gitlink){stage + strlen(" 0\t"),
                                          sq_dup_n(pool, commit, (size_t)(stage - commit))};
    }
    return links;
}

const char *sq_modules_link(sq_pool *pool, const char *folder)
{
    static const char lead[] = "gitdir: ";
    const char *file = sq_path(pool, folder, ".git");
    sq_buf text = sq_buf_new(pool);
    if (!sq_is_file(file) || sq_file_read(&text, file, LINK_BYTES, NULL) < 0 ||
        !sq_starts(text.data, lead))
        return NULL;
    return sq_path(pool, folder, sq_trim(pool, text.data + strlen(lead)));
}

const char *sq_modules_resolve(sq_pool *pool, const char *origin, const char *url)
{
    if (!origin || (!sq_starts(url, "./") && !sq_starts(url, "../")))
        return url;
    char *start = sq_dup(pool, origin);
    char separator = '/';
    for (; sq_starts(url, "./") || sq_starts(url, "../"); url = strchr(url, '/') + 1) {
        char *last = strrchr(start, '/') ? strrchr(start, '/') : strrchr(start, ':');
        if (url[1] == '.' && last) {
            separator = *last;
            *last = '\0';
        }
    }
    return sq_fmt(pool, "%s%c%s", start, separator, url);
}

static const char *after_login(const char *rest)
{
    for (size_t i = strcspn(rest, "/"); i; i--)
        if (rest[i - 1] == '@')
            return rest + i;
    return rest;
}

static const char *without_login(sq_pool *pool, const char *url)
{
    for (const char *const *scheme = SQ_STRINGS("https://", "http://", "git://"); *scheme; scheme++)
        if (sq_starts(url, *scheme))
            return sq_fmt(pool, "%s%s", *scheme, after_login(url + strlen(*scheme)));
    bool is_ssh = sq_starts(url, "ssh://");
    const char *host = after_login(is_ssh ? url + strlen("ssh://") : url);
    size_t length = strcspn(host, ":/");
    if (!length || (!is_ssh && (host[length] != ':' || strchr(":/", host[length + 1]))))
        return NULL;
    const char *path = is_ssh ? strchr(host, '/') : host + length;
    return path ? sq_fmt(pool, "https://%.*s/%s", (int)length, host, path + 1) : NULL;
}

const char *sq_modules_public_url(sq_pool *pool, const char *origin, const char *url)
{
    return without_login(
        pool, sq_modules_resolve(pool, origin ? without_login(pool, origin) : NULL, url));
}

/* Helpers, headers and rewritten addresses come from git's configuration, .netrc from the home
 * folder, and the rest from variables. */
static sq_list bare_environment(sq_pool *pool)
{
    sq_list ours = sq_proc_env(pool, NULL), env = sq_list_new(pool);
    for (const char **entry = ours.items; *entry; entry++)
        if (sq_starts(*entry, "GIT_") && !sq_starts(*entry, "GIT_SSL_CA") &&
            !sq_starts(*entry, "GIT_EXEC_PATH="))
            sq_list_add(&env, sq_dup_n(pool, *entry, strcspn(*entry, "=")));
    sq_list_add_all(&env, SQ_STRINGS("HOME=/nonexistent", "XDG_CONFIG_HOME", "NETRC", "SSH_ASKPASS",
                                     "SSH_AUTH_SOCK", "GIT_CONFIG_GLOBAL=/dev/null",
                                     "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
                                     "GIT_ALLOW_PROTOCOL=https:http:git"));
    return env;
}

int sq_modules_fetch_public(sq_pool *pool, const sq_host *host, const char *store, const char *url,
                            const char *commit, sq_error *err)
{
    /* Not every server gives a commit by its id. */
    static const char script[] =
        "git init --quiet --bare --template= --object-format=\"$3\" . && export GIT_DIR=. &&\n"
        "get() { git -c http.emptyAuth=false fetch --quiet --no-tags -- \"$@\"; } &&\n"
        "{ get \"$1\" \"$2\" 2>/dev/null || get \"$1\" '+refs/heads/*:refs/seen/*'; } &&\n"
        "git update-ref \"refs/heads/at-$2\" \"$2\"";
    if (!url)
        return sq_fail(err, SQ_EINPUT, "its address is not a server's");
    sq_excerpt output = sq_excerpt_new(pool, 400);
    sq_sink sink = sq_excerpt_sink(&output);
    sq_spawn spawn = {.size = sizeof spawn,
                      .traits = SQ_SPAWN_SETUP,
                      .argv = SQ_STRINGS("sh", "-c", script, "sh", url, commit,
                                         strlen(commit) > 40 ? "sha256" : "sha1"),
                      .folder = store,
                      .env = bare_environment(pool).items,
                      .timeout_seconds = FETCH_SECONDS,
                      .out = &sink,
                      .errors = &sink};
    sq_exit ended;
    if (sq_dir_make(store, err) < 0 || host->spawn(host, &spawn, &ended, err) < 0)
        return -1;
    return ended.code == 0
               ? 0
               : sq_fail(err, SQ_EINPUT, "%s", sq_trim(pool, sq_excerpt_text(pool, &output)));
}

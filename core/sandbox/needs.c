#include "core/sandbox/needs.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>

#include <sequant/kit/file.h>

bool sq_need_applies(const sq_need *need)
{
    return !need->when || sq_env(need->when);
}

sq_list sq_needs_words(sq_pool *pool, const sq_need *needs, uint32_t kind)
{
    sq_list words = sq_list_new(pool);
    for (; needs && needs->kind; needs++)
        if (needs->kind == kind && needs->names && sq_need_applies(needs))
            sq_list_add_all(&words, sq_split(pool, needs->names, " ").items);
    return words;
}

bool sq_needs_match(const sq_list *patterns, const char *name)
{
    for (size_t i = patterns->len; i-- > 0;) {
        const char *pattern = patterns->items[i];
        if (fnmatch(pattern + (*pattern == '!'), name, 0) == 0)
            return *pattern != '!';
    }
    return false;
}

/* `folder` is no pattern, since a home folder may have any name. */
static void add_matches(sq_list *paths, const char *folder, const char *pattern)
{
    sq_pool *pool = paths->pool;
    glob_t found;
    for (const char *const *mark = SQ_STRINGS("\\", "[", "*", "?"); *mark; mark++)
        folder = sq_replace(pool, folder, *mark, sq_fmt(pool, "\\%s", *mark));
    if (glob(sq_path(pool, folder, pattern), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            sq_list_add(paths, sq_dup(pool, found.gl_pathv[i]));
    globfree(&found);
}

static const char *expand(sq_pool *pool, const char *path, const char *relative_to)
{
    size_t length = strcspn(path, "/");
    if (*path == '$' || (*path == '~' && length == 1)) {
        const char *value = sq_env(*path == '~' ? "HOME" : sq_dup_n(pool, path + 1, length - 1));
        return sq_starts(value, "/") ? sq_fmt(pool, "%s%s", value, path + length) : NULL;
    }
    return *path == '/' ? path : relative_to ? sq_path(pool, relative_to, path) : NULL;
}

const char *sq_need_folder(sq_pool *pool, const sq_need *need)
{
    const char *moved = need->variable ? sq_env(need->variable) : NULL;
    return sq_starts(moved, "/") ? moved : expand(pool, need->folder ? need->folder : "~", NULL);
}

sq_list sq_need_paths(sq_pool *pool, const sq_need *need)
{
    const char *folder = sq_need_folder(pool, need);
    sq_list paths = sq_list_new(pool);
    if (!folder || !sq_need_applies(need) || !sq_exists(folder))
        return paths;
    if (!need->names)
        sq_list_add(&paths, folder);
    sq_list names = sq_split(pool, need->names ? need->names : "", " ");
    for (size_t i = 0; i < names.len; i++)
        add_matches(&paths, folder, names.items[i]);
    return paths;
}

sq_list sq_expand_paths(sq_pool *pool, const sq_sandbox *sandbox, const char *const *written)
{
    sq_list paths = sq_list_new(pool);
    const char *checkout = sandbox->repo ? sandbox->repo->checkout : NULL;
    for (; *written; written++) {
        const char *path = sq_blank(*written) ? NULL : expand(pool, *written, checkout);
        if (path && !sq_exists(path) && strpbrk(sq_path_name(*written), "*?["))
            add_matches(&paths, sq_path_parent(pool, path), sq_path_name(path));
        else if (path)
            sq_list_add(&paths, path);
    }
    return paths;
}

sq_list sq_setting_paths(sq_pool *pool, const sq_sandbox *sandbox, const char *key)
{
    return sq_expand_paths(pool, sandbox, sq_setting_list(pool, sandbox->host, key).items);
}

static bool is_trusted(const sq_guest *guest)
{
    return guest->asked.is_base || !guest->sandbox->tenant.is_stranger;
}

bool sq_guest_has_registry_logins(const sq_guest *guest)
{
    return guest->asked.kind == SQ_GUEST_SETUP && is_trusted(guest);
}

bool sq_guest_has_git_logins(const sq_guest *guest)
{
    sq_guest_kind kind = guest->asked.kind;
    return (kind == SQ_GUEST_SETUP || kind == SQ_GUEST_HOOK) && is_trusted(guest) &&
           (!sq_sandbox_is_on(guest->sandbox) ||
            sq_setting_bool(guest->sandbox->host, "sandbox.setupLogins"));
}

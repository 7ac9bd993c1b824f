#include "core/host/conceal.h"

#include <glob.h>
#include <string.h>

#include "core/host/redact.h"
#include "core/repo/shadow.h"
#include "util/file.h"

enum { REDACTED_BYTES = 1 << 20 };

/* What git and package managers sign in with. */
static const char *const logins[] = {
    "~/.ssh",
    "$SSH_AUTH_SOCK",
    "~/.netrc",
    "$NETRC",
    "~/.git-credentials",
    "~/.config/git/credentials",
    "$XDG_CONFIG_HOME/git/credentials",
    "~/.git-credential-cache",
    "~/.cache/git/credential",
    "$XDG_CACHE_HOME/git/credential",
    "$RUNNER_TEMP/git-credentials-*",
    NULL,
};

static const char *const others[] = {
    "~/.config/gh",
    "$XDG_CONFIG_HOME/gh",
    "$GH_CONFIG_DIR",
    "~/.config/hub",
    "~/.config/tea",
    "$XDG_CONFIG_HOME/tea",
    "~/.tea",
    "~/.config/glab-cli",
    "~/.local/share/forgejo-cli",
    "~/.gnupg",
    "$GNUPGHOME",
    "~/.password-store",
    "~/.local/share/keyrings",
    "~/.1password",
    "~/.kube",
    "~/.docker",
    "~/.*_history",
    "~/.local/share/fish/fish_history",
    "~/.mozilla",
    "~/.config/google-chrome",
    "~/.config/chromium",
    "$XDG_RUNTIME_DIR",
    NULL,
};

/* Files that a guest needs, and in which people also keep a forge token. */
static const char *const shared_files[] = {
    "~/.bashrc",    "~/.bash_profile",
    "~/.profile",   "~/.zshrc",
    "~/.zshenv",    "~/.zprofile",
    "~/.gitconfig", "~/.config/git/config",
    ".env",         "~/.config/fish/config.fish",
    ".envrc",       "$XDG_CONFIG_HOME/git/config",
    ".mcp.json",    "$GIT_CONFIG_GLOBAL",
    NULL,
};

const char *sq_conceal_expand(sq_pool *pool, const sq_core *core, const char *path)
{
    size_t length = strcspn(path, "/");
    if (*path == '$' || (*path == '~' && length == 1)) {
        const char *value = sq_env(*path == '~' ? "HOME" : sq_dup_n(pool, path + 1, length - 1));
        return sq_starts(value, "/") ? sq_fmt(pool, "%s%s", value, path + length) : NULL;
    }
    return *path == '/' || core->repo ? sq_path(pool, core->repo ? core->repo->checkout : "/", path)
                                      : NULL;
}

static void add_matches(sq_list *paths, const char *pattern)
{
    glob_t found;
    /* Only the last part is a pattern, since a home folder may have any name. */
    const char *folder = sq_path_parent(paths->pool, pattern);
    for (const char *const *mark = SQ_STRINGS("\\", "[", "*", "?"); *mark; mark++)
        folder = sq_replace(paths->pool, folder, *mark, sq_fmt(paths->pool, "\\%s", *mark));
    if (glob(sq_path(paths->pool, folder, sq_path_name(pattern)), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            sq_list_add(paths, sq_dup(paths->pool, found.gl_pathv[i]));
    globfree(&found);
}

static sq_list expand_all(sq_pool *pool, const sq_core *core, const char *const *written,
                          bool as_patterns)
{
    sq_list paths = sq_list_new(pool);
    for (; *written; written++) {
        const char *path = sq_blank(*written) ? NULL : sq_conceal_expand(pool, core, *written);
        if (path && as_patterns && strpbrk(sq_path_name(*written), "*?["))
            add_matches(&paths, path);
        else if (path)
            sq_list_add(&paths, path);
    }
    return paths;
}

sq_list sq_conceal_setting(sq_pool *pool, sq_core *core, const char *key, bool as_patterns)
{
    return expand_all(pool, core, sq_setting_list(pool, &core->host, key).items, as_patterns);
}

bool sq_conceal_spares(sq_core *core, sq_guest guest)
{
    return guest == SQ_GUEST_SETUP &&
           (!sq_sandbox_is_on(core) || sq_setting_bool(&core->host, "sandbox.setupLogins"));
}

static void hide(sq_view *view, const char *path)
{
    const char *real = sq_path_real(view->pool, path);
    if (!real || sq_view_access(view, real) == SQ_PRIVATE)
        return;
    sq_view_set(view, real, SQ_HIDDEN);
    /* Git writes this file anew whenever it has used it, as ours may while the guest runs. */
    if (sq_is_file(real) && sq_ends(real, "credentials"))
        sq_view_rebuild(view, sq_path_parent(view->pool, real), SQ_HIDDEN, SQ_STRINGS("*.lock"));
}

static int show_redacted(sq_view *view, sq_core *core, const char *path, sq_error *err)
{
    sq_pool *pool = view->pool;
    const char *real = sq_is_file(path) ? sq_path_real(pool, path) : NULL;
    sq_buf text = sq_buf_new(pool);
    if (!real || sq_view_access(view, real) == SQ_HIDDEN ||
        sq_file_read(&text, real, REDACTED_BYTES, NULL) < 0)
        return 0;
    const char *redacted = sq_redact(pool, &core->host, text.data);
    if (sq_eq(redacted, text.data))
        return 0;
    const char *folder = sq_dir_temp(pool, "redacted", err);
    if (!folder || sq_file_write_text(sq_path(pool, folder, "file"), redacted, err) < 0)
        return -1;
    if (core->repo && sq_eq(sq_path_parent(pool, real), core->repo->git_dir))
        sq_shadow_git_folder(view, core->repo);
    sq_view_put(view, real, sq_path(pool, folder, "file"), SQ_READ);
    return 0;
}

static void reveal(sq_view *view, const sq_list *paths)
{
    for (size_t i = 0; i < paths->len; i++) {
        const char *real = sq_path_real(view->pool, paths->items[i]);
        if (real && sq_view_access(view, real) != SQ_WRITE)
            sq_view_set(view, real, SQ_READ);
    }
}

int sq_conceal(sq_view *view, sq_core *core, const sq_confinement *confinement, sq_error *err)
{
    sq_pool *pool = view->pool;
    bool spared = sq_conceal_spares(core, confinement->guest);
    sq_list hidden = expand_all(pool, core, others, true);
    sq_list lent = expand_all(pool, core, logins, true);
    sq_list shown = sq_conceal_setting(pool, core, "sandbox.readable", true);
    sq_list_add_all(spared ? &shown : &hidden, lent.items);
    sq_list_add_all(&hidden, sq_conceal_setting(pool, core, "sandbox.hidden", true).items);
    if (confinement->guest != SQ_GUEST_AGENT)
        sq_list_add_all(&hidden, sq_conceal_setting(pool, core, "sandbox.modelFiles", true).items);
    for (size_t i = 0; i < hidden.len; i++)
        hide(view, hidden.items[i]);
    sq_list files = expand_all(pool, core, shared_files, false);
    if (core->repo) /* FETCH_HEAD names the URL, but without its login */
        sq_list_add(&files, sq_path(pool, core->repo->git_dir, "config"));
    for (size_t i = 0; i < files.len && !spared; i++)
        if (show_redacted(view, core, files.items[i], err) < 0)
            return -1;
    reveal(view, &shown);
    return 0;
}

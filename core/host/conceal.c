#include "core/host/conceal.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "core/host/git_logins.h"
#include "core/host/redact.h"
#include "core/repo/shadow.h"
#include "util/file.h"

enum { REDACTED_BYTES = 1 << 20 };

/* In these tables, a path in one of XDG's folders also stands for the place that it was moved to.
 */
static const char *const xdg_folders[][2] = {
    {"~/.config/", "$XDG_CONFIG_HOME/"},
    {"~/.local/share/", "$XDG_DATA_HOME/"},
    {"~/.cache/", "$XDG_CACHE_HOME/"},
};

/* clang-format off */
/* What git and package managers sign in with. */
static const char *const logins[] = {
    "~/.ssh", "$SSH_AUTH_SOCK", "~/.netrc", "$NETRC",
    "~/.git-credentials", "~/.config/git/credentials", "$RUNNER_TEMP/git-credentials-*",
    "~/.git-credential-cache", "~/.cache/git/credential", "~/.gcm",
    NULL,
};

static const char *const others[] = {
    "~/.config/gh", "$GH_CONFIG_DIR", "~/.config/hub", "~/.config/tea", "~/.tea",
    "~/.config/glab-cli", "~/.local/share/forgejo-cli", "~/.config/Claude",
    "~/.gnupg", "$GNUPGHOME", "~/.password-store", "~/.local/share/keyrings", "~/.1password",
    "~/.kube", "~/.docker", "$DOCKER_CONFIG",
    "~/.*_history", "$HISTFILE", "$ZDOTDIR/.zsh_history", "~/.local/share/fish/fish_history",
    "~/.mozilla", "~/.config/google-chrome", "~/.config/chromium",
    "$XDG_RUNTIME_DIR",
    NULL,
};

/* Files that a guest needs, and in which people also keep a token. */
static const char *const shared_files[] = {
    "~/.profile", "~/.bashrc", "~/.bash_profile", "~/.bash_aliases",
    "~/.zshrc", "~/.zshenv", "~/.zprofile", "$ZDOTDIR/.zshrc", "$ZDOTDIR/.zshenv",
    "$ZDOTDIR/.zprofile", "~/.config/fish/config.fish",
    "~/.gitconfig", "~/.config/git/config", "$GIT_CONFIG_GLOBAL", "/etc/gitconfig",
    NULL,
};
static const char *const project_files[] = {".env", ".envrc", ".mcp.json", NULL};
/* clang-format on */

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

static sq_list expand_table(sq_pool *pool, const sq_core *core, const char *const *table)
{
    sq_list written = sq_list_new(pool);
    for (; *table; table++) {
        sq_list_add(&written, *table);
        for (size_t i = 0; i < SQ_COUNT(xdg_folders); i++)
            if (sq_starts(*table, xdg_folders[i][0]))
                sq_list_add(&written,
                            sq_replace(pool, *table, xdg_folders[i][0], xdg_folders[i][1]));
    }
    return expand_all(pool, core, written.items, true);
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

/* Managers of dotfiles fill a folder such as ~/.ssh with links to files that lie elsewhere. */
static void add_linked_files(sq_list *paths)
{
    for (size_t i = 0, count = paths->len; i < count; i++) {
        sq_list names = sq_dir_list(paths->pool, paths->items[i]);
        for (size_t j = 0; j < names.len; j++) {
            const char *path = sq_path(paths->pool, paths->items[i], names.items[j]);
            struct stat status;
            if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && sq_is_file(path))
                sq_list_add(paths, path);
        }
    }
}

static bool is_shown(const sq_view *view, const char *real)
{
    sq_access access = real ? sq_view_access(view, real) : SQ_HIDDEN;
    return access == SQ_READ || access == SQ_WRITE;
}

static void hide(sq_view *view, const char *path)
{
    const char *real = sq_path_real(view->pool, path);
    if (real && sq_view_access(view, real) != SQ_PRIVATE)
        sq_view_set(view, real, SQ_HIDDEN);
}

/* Git writes its file of logins anew whenever it has used it, as ours may while the guest runs. */
static void keep_hidden(sq_view *view, const sq_core *core, const char *path)
{
    const char *real = sq_is_file(path) ? sq_path_real(view->pool, path) : NULL;
    const char *folder = real ? sq_path_parent(view->pool, real) : NULL;
    if (!is_shown(view, folder) || sq_eq(folder, "/"))
        return;
    if (core->repo && sq_eq(folder, core->repo->git_dir))
        sq_shadow_git_folder(view, core->repo);
    else
        sq_view_rebuild(view, folder, SQ_HIDDEN, SQ_STRINGS("*.lock"));
}

static const char *read_shown(const sq_view *view, const char *real)
{
    sq_buf text = sq_buf_new(view->pool);
    bool is_read = real && sq_is_file(real) && sq_view_access(view, real) != SQ_HIDDEN &&
                   sq_file_read(&text, real, REDACTED_BYTES, NULL) == 0;
    return is_read ? text.data : NULL;
}

static const char *write_copy(sq_pool *pool, const char *text, sq_error *err)
{
    const char *folder = sq_dir_temp(pool, "copy", err);
    const char *path = folder ? sq_path(pool, folder, "file") : NULL;
    return path && sq_file_write_text(path, text, err) == 0 ? path : NULL;
}

static int show_redacted(sq_view *view, sq_core *core, const char *path, sq_guest guest,
                         sq_error *err)
{
    const char *real = sq_path_real(view->pool, path), *text = read_shown(view, real);
    if (!text || !is_shown(view, real))
        return 0;
    const char *redacted = sq_redact(view->pool, &core->host, text, guest != SQ_GUEST_AGENT);
    if (sq_eq(redacted, text))
        return 0;
    const char *copy = write_copy(view->lasting, redacted, err);
    if (copy)
        sq_view_put(view, real, copy, SQ_READ);
    return copy ? 0 : -1;
}

static int show_git_config(sq_view *view, sq_core *core, const sq_confinement *confinement,
                           sq_error *err)
{
    sq_pool *pool = view->pool;
    const char *real = sq_path_real(pool, sq_path(pool, core->repo->git_dir, "config"));
    const char *text = read_shown(view, real), *shown = text;
    if (!text)
        return 0;
    if (!sq_conceal_spares(core, confinement->guest))
        shown = sq_redact(pool, &core->host, text, false);
    /* It cannot see the user's stash or other agents' commits, so `git prune` would delete them. */
    if (confinement->stages)
        shown = sq_fmt(pool, "%s\n[extensions]\n\tpreciousObjects = true\n", shown);
    bool sets_up = confinement->guest == SQ_GUEST_SETUP && !confinement->stages;
    if (sq_eq(shown, text) && !sets_up)
        return 0;
    const char *copy = write_copy(view->lasting, shown, err);
    if (!copy)
        return -1;
    sq_shadow_git_folder(view, core->repo);
    sq_view_put(view, real, copy, SQ_READ);
    if (sets_up)
        sq_shadow_config(view, core->repo, copy);
    return 0;
}

static sq_list files_to_redact(sq_pool *pool, const sq_core *core)
{
    sq_list files = expand_table(pool, core, shared_files);
    if (!core->repo)
        return files;
    for (const char *const *name = project_files; *name; name++) {
        sq_list_add(&files, sq_path(pool, core->repo->checkout, *name));
        sq_list_add_once(&files, sq_path(pool, core->repo->here, *name));
    }
    sq_list of_git = sq_git_config_files(pool, core->repo);
    sq_list_add_all(&files, expand_all(pool, core, of_git.items, false).items);
    return files;
}

static void reveal(sq_view *view, const sq_list *paths)
{
    for (size_t i = 0; i < paths->len; i++) {
        const char *real = sq_path_real(view->pool, paths->items[i]);
        if (real && sq_view_access(view, real) != SQ_WRITE)
            sq_view_set(view, real, SQ_READ);
    }
}

/* Returns the logins that this guest is lent instead. */
static sq_list hide_secrets(sq_view *view, sq_core *core, sq_guest guest)
{
    sq_pool *pool = view->pool;
    bool spared = sq_conceal_spares(core, guest);
    sq_list named = core->repo ? sq_git_login_files(pool, core->repo) : sq_list_new(pool);
    named = expand_all(pool, core, named.items, false);
    sq_list hidden = expand_table(pool, core, others), lent = expand_table(pool, core, logins);
    sq_list_add_all(&lent, named.items);
    sq_list_add_all(&hidden, spared ? NULL : lent.items);
    add_linked_files(&hidden);
    sq_list_add_all(&hidden, sq_conceal_setting(pool, core, "sandbox.hidden", true).items);
    if (guest != SQ_GUEST_AGENT)
        sq_list_add_all(&hidden, sq_conceal_setting(pool, core, "sandbox.modelFiles", true).items);
    for (size_t i = 0; i < hidden.len; i++)
        hide(view, hidden.items[i]);
    for (size_t i = 0; i < hidden.len; i++) /* only now, so that no hidden folder is rebuilt */
        if (sq_ends(hidden.items[i], "credentials") || sq_among(hidden.items[i], named.items))
            keep_hidden(view, core, hidden.items[i]);
    return spared ? lent : sq_list_new(pool);
}

int sq_conceal(sq_view *view, sq_core *core, const sq_confinement *confinement, sq_error *err)
{
    sq_list shown = hide_secrets(view, core, confinement->guest);
    sq_list_add_all(&shown, sq_conceal_setting(view->pool, core, "sandbox.readable", true).items);
    sq_list files = files_to_redact(view->pool, core);
    for (size_t i = 0; i < files.len && !sq_conceal_spares(core, confinement->guest); i++)
        if (show_redacted(view, core, files.items[i], confinement->guest, err) < 0)
            return -1;
    if (core->repo && show_git_config(view, core, confinement, err) < 0)
        return -1;
    reveal(view, &shown);
    return 0;
}

#include "core/host/sandbox.h"

#include <string.h>
#include <sys/stat.h>

#include "checks/stack.h"
#include "core/host/conceal.h"
#include "core/host/plugins.h"
#include "core/os/process.h"
#include "core/repo/shadow.h"
#include "util/file.h"

sq_json *sq_sandbox_describe(sq_pool *pool, sq_core *core)
{
    const char *why = sq_env(SQ_SANDBOXED) ? NULL : sq_view_obstacle(pool);
    return sq_json_make(pool, "mode:s available:b why:s",
                        sq_setting_str(pool, &core->host, "sandbox.mode"), !why, why);
}

int sq_sandbox_settle(sq_core *core, sq_error *err)
{
    if (core->sandbox != SQ_SANDBOX_UNDECIDED)
        return 0;
    const char *mode = sq_setting_str(core->pool, &core->host, "sandbox.mode");
    if (sq_env(SQ_SANDBOXED)) { /* an agent has called us, and its sandbox holds ours too */
        core->sandbox = SQ_SANDBOX_NONE;
        return 0;
    }
    const char *why = sq_eq(mode, "off") ? "it is turned off" : sq_view_obstacle(core->pool);
    if (why && sq_eq(mode, "require"))
        return sq_fail(err, SQ_EUNSUPPORTED,
                       "a sandbox is required, but %s; see 'sequant doctor', or run with "
                       "--sandbox off",
                       why);
    core->sandbox = why ? SQ_SANDBOX_NONE : SQ_SANDBOX_ON;
    if (why)
        sq_say(&core->host, "warning",
               "there is no sandbox, since %s: agents and checks can read and write all that you "
               "can",
               why);
    return 0;
}

bool sq_sandbox_is_on(const sq_core *core)
{
    return core->sandbox == SQ_SANDBOX_ON;
}

/* Paths that the guest is known to need: ours, and those in its command line and environment. */
static sq_list needed_paths(sq_pool *pool, const sq_core *core, const sq_child_spec *spec)
{
    const char *const *doors =
        SQ_STRINGS("TMPDIR", "TMP", "TEMP", "TEMPDIR", "XDG_RUNTIME_DIR", "XAUTHORITY", "_");
    sq_list paths = sq_plugin_folders(pool), env = sq_proc_env(pool, spec->env);
    sq_list_add_all(&paths, SQ_STRINGS(sq_self_path(), spec->folder));
    if (core->repo)
        sq_list_add_all(&paths, SQ_STRINGS(core->repo->checkout, core->repo->git_dir));
    sq_list_add_all(&paths, spec->argv);
    for (size_t i = 0; i < env.len; i++) {
        const char *value = strchr(env.items[i], '=');
        if (value && !sq_among(sq_dup_n(pool, env.items[i], (size_t)(value - env.items[i])), doors))
            sq_list_add_all(&paths, sq_split(pool, value + 1, ":").items);
    }
    /* A home or a program may be a link into a temporary folder. */
    for (const char *const *path = SQ_STRINGS(spec->argv[0], sq_env("HOME")); *path; path++)
        if (sq_starts(*path, "/"))
            sq_list_add_all(&paths, SQ_STRINGS(sq_path_real(pool, *path)));
    return paths;
}

static bool is_file_or_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* A project that lives in a temporary folder keeps its surroundings, as it would anywhere else. */
static void make_temporary_private(sq_view *view, const char *folder, const sq_list *needed)
{
    sq_pool *pool = view->pool;
    const char *real = sq_starts(folder, "/") ? sq_path_real(pool, folder) : NULL;
    if (!real || (!sq_eq(folder, "/tmp") && sq_among(folder, needed->items)))
        return;
    sq_view_set(view, real, SQ_PRIVATE);
    for (size_t i = 0; i < needed->len; i++) {
        const char *path = needed->items[i];
        const char *top = sq_path_within(path, real) ? real : folder;
        if (!sq_path_within(path, top) || !is_file_or_folder(path))
            continue;
        const char *first = sq_split(pool, path + strlen(top), "/").items[0];
        if (first && !sq_among(first, SQ_STRINGS(".", ".."))) {
            sq_view_show(view, sq_path(pool, real, first));
            sq_view_set(view, sq_path(pool, real, first), SQ_READ); /* where a link leads */
        }
    }
}

/* A socket can be used on a read-only mount, and those in /run lead to Docker, systemd and the
 * keyring. */
static void make_run_private(sq_view *view, sq_list *needed)
{
    sq_view_set(view, "/run", SQ_PRIVATE);
    sq_list_add_all(needed, SQ_STRINGS("/run/systemd/resolve", "/run/nscd", "/run/current-system",
                                       "/run/postgresql", "/run/mysqld",
                                       sq_path_real(view->pool, "/etc/resolv.conf")));
    for (size_t i = 0; i < needed->len; i++) {
        const char *path = needed->items[i];
        if (sq_starts(path, "/run/") && is_file_or_folder(path) &&
            sq_view_access(view, path) == SQ_PRIVATE)
            sq_view_put(view, path, path, SQ_READ);
    }
}

/* One that lies in a writable folder gets no rule: an earlier guest could have made it a link to
 * anywhere. */
static void allow_writing(sq_view *view, const char *const *paths)
{
    for (; paths && *paths; paths++) {
        if (sq_view_access(view, *paths) == SQ_WRITE)
            continue;
        if (!sq_exists(*paths))
            sq_dir_make(*paths, NULL);
        const char *parent = sq_path_real(view->pool, sq_path_parent(view->pool, *paths));
        if (parent &&
            sq_view_access(view, sq_path(view->pool, parent, sq_path_name(*paths))) != SQ_WRITE)
            sq_view_set(view, *paths, SQ_WRITE);
        const char *link = sq_path(view->pool, *paths, ".git");
        if (sq_is_file(link)) /* it tells our own git where to find its configuration */
            sq_view_set(view, link, SQ_READ);
    }
}

/* These stay read-only even inside a folder that may be written. */
static void protect(sq_view *view, const sq_core *core)
{
    sq_pool *pool = view->pool;
    const char *scratch = sq_conceal_expand(pool, core, "~/.cache/sequant");
    if (sq_env("XDG_CACHE_HOME"))
        scratch = sq_path(pool, sq_env("XDG_CACHE_HOME"), "sequant");
    if (sq_starts(scratch, "/") && sq_dir_make(scratch, NULL) == 0)
        sq_view_set(view, scratch, SQ_READ);
    if (!core->repo)
        return;
    sq_view_set(view, core->repo->checkout, SQ_READ);
    sq_view_set(view, core->repo->store, SQ_READ);
    sq_view_set(view, core->repo->git_dir, SQ_READ);
    sq_view_set(view, sq_path(pool, sq_path_parent(pool, core->repo->checkout), "worktrees"),
                SQ_READ);
}

static void set_each(sq_view *view, const char *const *paths, sq_access access)
{
    for (; paths && *paths; paths++)
        sq_view_set(view, *paths, access);
}

int sq_sandbox_command(sq_list *argv, sq_pool *lasting, sq_core *core, const sq_child_spec *spec,
                       const sq_confinement *confinement, sq_error *err)
{
    sq_pool *pool = argv->pool;
    sq_view view = {.pool = pool, .lasting = lasting};
    const char *folder = sq_path_real(pool, spec->folder ? spec->folder : ".");
    if (!folder)
        return sq_fail(err, SQ_ENOTFOUND, "the folder '%s' is gone", spec->folder);
    sq_list needed = needed_paths(pool, core, spec);
    for (const char *const *place = SQ_STRINGS("/tmp", "/var/tmp", sq_env("TMPDIR")); *place;
         place++)
        make_temporary_private(&view, *place, &needed);
    make_run_private(&view, &needed);
    protect(&view, core);
    allow_writing(&view, sq_conceal_setting(pool, core, "sandbox.writable", false).items);
    allow_writing(&view, sq_tool_folders(pool).items);
    allow_writing(&view, confinement->writable);
    set_each(&view, sq_tool_scripts(pool).items, SQ_READ);
    set_each(&view, confinement->pinned, SQ_READ);
    if (confinement->read_only)
        sq_view_set(&view, folder, SQ_READ);
    else
        allow_writing(&view, SQ_STRINGS(folder));
    if (confinement->stages && core->repo &&
        sq_shadow_open(&view, core->repo, folder, confinement->branch, err) < 0)
        return -1;
    if (!confinement->stages && core->repo)
        sq_shadow_large_files(&view, core->repo);
    if (sq_conceal(&view, core, confinement, err) < 0)
        return -1;
    *argv = sq_view_command(&view, folder,
                            confinement->guest != SQ_GUEST_CHECK ||
                                sq_setting_bool(&core->host, "sandbox.checkNetwork"));
    return 0;
}

#include "core/os/view.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "util/file.h"
#include "util/proc.h"
#include "util/text.h"

enum { PROBE_SECONDS = 20 };

typedef struct sq_mount {
    const char *path;
    const char *source; /* what to bind, or where a link leads */
    sq_access access;
    bool is_link;
    struct sq_mount *next;
} sq_mount;

/* In byte order a folder comes before all that is in it. */
static void add(sq_view *view, sq_mount mount, bool replaces)
{
    sq_mount **place = &view->mounts;
    while (*place && strcmp((*place)->path, mount.path) < 0)
        place = &(*place)->next;
    bool is_known = *place && sq_eq((*place)->path, mount.path);
    if (is_known && !replaces)
        return;
    mount.next = is_known ? (*place)->next : *place;
    *place = sq_alloc(view->pool, sizeof **place);
    **place = mount;
}

void sq_view_put(sq_view *view, const char *path, const char *source, sq_access access)
{
    add(view, (sq_mount){.path = path, .source = source, .access = access}, true);
}

void sq_view_set(sq_view *view, const char *path, sq_access access)
{
    const char *real = path ? sq_path_real(view->pool, path) : NULL;
    if (real && !sq_eq(real, "/"))
        sq_view_put(view, real, real, access);
}

void sq_view_show(sq_view *view, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    const char *source = length > 0 ? sq_dup_n(view->pool, target, (size_t)length) : path;
    add(view, (sq_mount){.path = path, .source = source, .is_link = length > 0}, false);
}

void sq_view_link(sq_view *view, const char *path, const char *target)
{
    add(view, (sq_mount){.path = path, .source = target, .is_link = true}, true);
}

static bool matches(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

void sq_view_rebuild(sq_view *view, const char *folder, sq_access access, const char *const *except)
{
    sq_list names = sq_dir_list(view->pool, folder);
    sq_view_put(view, folder, folder, access);
    for (size_t i = 0; i < names.len; i++)
        if (!matches(names.items[i], except))
            sq_view_show(view, sq_path(view->pool, folder, names.items[i]));
}

sq_access sq_view_access(const sq_view *view, const char *path)
{
    sq_access access = SQ_READ;
    for (const sq_mount *mount = view->mounts; mount; mount = mount->next)
        if (sq_path_within(path, mount->path))
            access = mount->access;
    return access;
}

static bool shows_itself(const sq_mount *mount)
{
    return mount->access == SQ_READ && !mount->is_link && sq_eq(mount->source, mount->path);
}

/* Whether it is shown, read-only, without this mount too. Each costs bubblewrap a millisecond. */
static bool is_redundant(const sq_view *view, const sq_mount *mount)
{
    bool shown = !sq_path_within(mount->path, "/dev") && !sq_path_within(mount->path, "/proc");
    for (const sq_mount *outer = view->mounts; outer != mount; outer = outer->next)
        if (sq_path_within(mount->path, outer->path))
            shown = shows_itself(outer);
    return shown && shows_itself(mount);
}

static void add_mount(sq_list *argv, sq_list *last, const sq_mount *mount)
{
    if (mount->is_link) {
        sq_list_add_all(argv, SQ_STRINGS("--symlink", mount->source, mount->path));
    } else if (mount->access == SQ_READ || mount->access == SQ_WRITE) {
        const char *how = mount->access == SQ_READ ? "--ro-bind-try" : "--bind-try";
        sq_list_add_all(argv, SQ_STRINGS(how, mount->source, mount->path));
    } else if (mount->access == SQ_PRIVATE) {
        sq_list_add_all(argv, SQ_STRINGS("--perms", "1777", "--tmpfs", mount->path));
    } else if (sq_is_dir(mount->path)) {
        sq_list_add_all(argv, SQ_STRINGS("--tmpfs", mount->path));
        sq_list_add_all(last, SQ_STRINGS("--remount-ro", mount->path));
    } else {
        sq_list_add_all(argv, SQ_STRINGS("--dev-bind", "/dev/null", mount->path));
    }
}

/* Root could otherwise undo the mounts. It keeps what builds and tests expect of root, none of
 * which gets past a mount that is read-only. */
static void limit_root(sq_list *argv)
{
    static const char *const kept[] = {"CAP_CHOWN",  "CAP_DAC_OVERRIDE", "CAP_FOWNER",
                                       "CAP_SETUID", "CAP_SETGID",       "CAP_KILL"};
    sq_list_add_all(argv, SQ_STRINGS("--cap-drop", "ALL"));
    for (size_t i = 0; i < SQ_COUNT(kept); i++)
        sq_list_add_all(argv, SQ_STRINGS("--cap-add", kept[i]));
}

sq_list sq_view_command(const sq_view *view, const char *folder, bool has_network)
{
    sq_list argv = sq_list_new(view->pool), last = sq_list_new(view->pool);
    /* Its own /proc, since ours holds the environment of every process, tokens included. */
    sq_list_add_all(&argv, SQ_STRINGS("bwrap", "--unshare-pid", "--as-pid-1", "--unshare-ipc",
                                      "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"));
    if (!has_network)
        sq_list_add(&argv, "--unshare-net");
    if (geteuid() == 0)
        limit_root(&argv);
    for (const sq_mount *mount = view->mounts; mount; mount = mount->next)
        if (!is_redundant(view, mount))
            add_mount(&argv, &last, mount);
    sq_list_add_all(&argv, last.items);
    sq_list_add_all(&argv, SQ_STRINGS("--chdir", folder, "--"));
    /* Looked up here, since the command's PATH may begin with a folder of the project's. */
    const char *program = sq_path_which(view->pool, argv.items[0]);
    if (program)
        argv.items[0] = program;
    return argv;
}

const char *sq_view_obstacle(sq_pool *pool)
{
    if (!sq_path_which(pool, "bwrap"))
        return "bubblewrap is not installed";
    sq_view view = {.pool = pool};
    sq_view_set(&view, "/tmp", SQ_PRIVATE);
    sq_list argv = sq_view_command(&view, "/", true);
    sq_list_add_all(&argv, SQ_STRINGS("/bin/sh", "-c", ":"));
    sq_error why;
    sq_output output;
    sq_proc probe = {.argv = argv.items, .timeout_seconds = PROBE_SECONDS};
    if (sq_proc_run(pool, &probe, &output, &why) < 0)
        return sq_dup(pool, why.message);
    if (output.code == 0)
        return NULL;
    return sq_fmt(pool, "bubblewrap does not work here (%s)",
                  sq_text_clip(pool, sq_text_line(pool, output.errors.data), 300));
}

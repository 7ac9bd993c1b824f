/* What lies over the tree in a scratch checkout: copies of the user's ignored files, and over both
 * what set-up wrote to them. A switch of trees undoes the latter, so the slot keeps it. */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"

/* Whether the way to `path` has no link or file in it. A tree or a command may have put one. */
static bool is_direct(const sq_runner *runner, sq_pool *pool, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        struct stat status;
        const char *folder = sq_fmt(pool, "%s/%.*s", runner->folder, (int)(slash - path), path);
        if (lstat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
            return false;
    }
    return sq_path_is_inside(path);
}

sq_file_set sq_overlay_files(const sq_runner *runner, sq_pool *pool)
{
    const sq_json *provisioned = sq_json_arr(runner->job, "provisioned");
    size_t room = runner->file_count + sq_json_len(provisioned) + 1;
    sq_file_set all = {sq_alloc(pool, room * sizeof *all.items), 0};
    sq_map *tracked = sq_map_new(pool);
    for (size_t i = 0; i < runner->file_count; i++) {
        all.items[all.len++] = runner->files[i];
        if (sq_json_len(provisioned))
            sq_map_set(tracked, runner->files[i].path, NULL);
    }
    for (const char **path = sq_json_strings(pool, provisioned).items; *path; path++) {
        const char *from = sq_path(pool, sq_json_str(runner->job, "checkout", "/"), *path);
        const char *real = sq_is_file(from) ? sq_path_real(pool, from) : NULL;
        const char *stamp = real ? sq_file_stamp(pool, real) : NULL;
        if (stamp && !sq_map_has(tracked, *path))
            all.items[all.len++] = (sq_tree_entry){*path, SQ_MODE_FILE, stamp, NULL};
    }
    return all;
}

int sq_overlay_copy(const sq_runner *runner, sq_pool *pool, sq_file_set files)
{
    for (size_t i = runner->file_count; i < files.len; i++) {
        const char *path = files.items[i].path, *to = sq_path(pool, runner->folder, path);
        const char *from = sq_path(pool, sq_json_str(runner->job, "checkout", "/"), path);
        if (is_direct(runner, pool, path) && !sq_is_dir(to) &&
            sq_file_copy(from, to, runner->err) < 0)
            return -1;
    }
    return 0;
}

int sq_overlay_withhold(const sq_runner *runner)
{
    sq_pool *pool = runner->pool;
    sq_file_set files = sq_overlay_files(runner, pool);
    for (size_t i = runner->file_count; i < files.len; i++) {
        const char *path = files.items[i].path;
        if (is_direct(runner, pool, path) &&
            sq_remove(sq_path(pool, runner->folder, path), runner->err) < 0)
            return -1;
    }
    return 0;
}

/* Makes `to` what `from` is: a file, a link or nothing. */
static int mirror(sq_pool *pool, const char *from, const char *to, sq_error *err)
{
    char target[PATH_MAX] = "";
    if (sq_remove(to, err) < 0)
        return -1;
    if (readlink(from, target, sizeof target - 1) < 0)
        return sq_exists(from) ? sq_file_copy(from, to, err) : 0;
    if (sq_dir_make(sq_path_parent(pool, to), err) < 0)
        return -1;
    return symlink(target, to) == 0 ? 0 : sq_fail(err, SQ_EIO, "cannot make the link '%s'", to);
}

static const char *kept_path(const sq_runner *runner, sq_pool *pool, const char *path)
{
    return sq_fmt(pool, "%s/written/%s", runner->slot, path);
}

bool sq_overlay_save(const sq_runner *runner, sq_list written)
{
    sq_pool *pool = written.pool;
    bool saved = sq_remove(sq_path(pool, runner->slot, "written"), NULL) == 0;
    for (const char **path = written.items; *path && saved; path++) {
        struct stat status;
        const char *from = sq_path(pool, runner->folder, *path);
        saved = is_direct(runner, pool, *path) &&
                (lstat(from, &status) < 0 || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) &&
                mirror(pool, from, kept_path(runner, pool, *path), NULL) == 0;
    }
    return saved;
}

int sq_overlay_restore(const sq_runner *runner, sq_list written)
{
    sq_pool *pool = written.pool;
    for (const char **path = written.items; *path; path++)
        if (is_direct(runner, pool, *path) &&
            mirror(pool, kept_path(runner, pool, *path), sq_path(pool, runner->folder, *path),
                   runner->err) < 0)
            return -1;
    return 0;
}

/* Keeping what builds leave in the kept folders from answering for another tree. */
#include <fcntl.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

#include "lib/checks/scratch.h"

static const char *digest_of_others(const sq_runner *runner, sq_pool *pool, const char *noticed)
{
    sq_file_set files = sq_overlay_files(runner, pool);
    sq_buf text = sq_buf_new(pool);
    for (size_t i = 0; i < files.len; i++) {
        const sq_tree_entry *file = &files.items[i];
        if (!sq_path_matches_any(noticed, file->path))
            sq_buf_fmt(&text, "%o %s %s\n", file->mode, file->id, file->path);
    }
    return sq_cache_digest(pool, text.data);
}

static int touch_sources(const sq_runner *runner, const char *noticed)
{
    int folder = open(runner->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < runner->file_count; i++)
        if (sq_path_matches_any(noticed, runner->files[i].path))
            utimensat(folder, runner->files[i].path, NULL, AT_SYMLINK_NOFOLLOW);
    sq_fd_close(&folder);
    /* Or the next switch would write them all again. */
    sq_output output;
    return sq_checkout_git(runner, SQ_STRINGS("update-index", "-q", "--refresh"), NULL, &output);
}

/* Cargo notices a change to a source, but not always one to a file that a macro or a build script
 * reads. So when any such file differs, the sources are made to look new. */
int sq_build_caches_refresh(const sq_runner *runner)
{
    const char *noticed = sq_json_str(runner->commands, "cacheNotices", NULL);
    if (!noticed)
        return 0;
    sq_pool *pool = sq_pool_new();
    const char *note = sq_path(pool, runner->slot, SQ_CACHES_NOTE);
    const char *was = sq_file_text(pool, note, 256, NULL);
    const char *is = digest_of_others(runner, pool, noticed);
    int rc = was && !sq_eq(was, is) ? touch_sources(runner, noticed) : 0;
    if (rc == 0 && !sq_eq(was, is))
        rc = sq_file_write_text(note, is, runner->err);
    sq_pool_free(pool);
    return rc;
}

/* Where tools keep their notes among installed packages, as in node_modules/.tmp. */
static sq_list list_notes(const sq_runner *runner, sq_pool *pool, const sq_json *made)
{
    sq_list notes = sq_list_new(pool);
    for (const char **kept = sq_leftovers_kept(runner, pool).items; *kept; kept++) {
        if (!sq_ends(*kept, "/") || !sq_json_get(made, *kept))
            continue;
        const char *folder = sq_path(pool, runner->folder, *kept);
        for (const char **name = sq_dir_list(pool, folder).items; *name; name++)
            if (**name == '.')
                sq_list_add(&notes, sq_fmt(pool, "%s%s", *kept, *name));
        struct stat status;
        const char *cache = sq_path(pool, folder, ".cache");
        if (lstat(cache, &status) < 0 || !S_ISDIR(status.st_mode))
            continue;
        for (const char **name = sq_dir_list(pool, cache).items; *name; name++)
            sq_list_add(&notes, sq_fmt(pool, "%s.cache/%s", *kept, *name));
    }
    return notes;
}

void sq_build_caches_mark(const sq_runner *runner, sq_pool *pool, sq_json *setup)
{
    sq_list notes = list_notes(runner, pool, sq_json_obj(setup, "made"));
    sq_json_put(setup, "notes:j", sq_json_new_strings(pool, notes.items));
}

/* An incremental build would trust them, though its output has been removed. */
int sq_build_caches_trim(const sq_runner *runner, sq_pool *pool)
{
    const sq_json *marked = sq_json_arr(runner->setup, "notes");
    if (!marked)
        return 0;
    const sq_map *own = sq_map_of(pool, sq_json_strings(pool, marked).items);
    for (const char **path = list_notes(runner, pool, sq_json_obj(runner->setup, "made")).items;
         *path; path++)
        if (!sq_map_has(own, *path) &&
            sq_remove(sq_path(pool, runner->folder, *path), runner->err) < 0)
            return -1;
    return 0;
}

/* Build caches that stay when the tree is switched. Cargo's notices a change to a source, but not
 * always one to a file that a macro or a build script reads. So when any such file differs, the
 * sources are made to look new. What was built of dependencies stays good. */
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

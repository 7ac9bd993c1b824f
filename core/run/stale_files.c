#include "core/run/stale_files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/agent/budget.h"
#include "lib/command/process_age.h"

void sq_stale_files_begin(sq_run *run)
{
    const char *path = sq_budget_path(run->pool, run->repo, run->id);
    struct stat status = {0};
    /* Another run may remove it between its making and our lock. */
    while ((run->budget_lock = sq_file_lock(path, true, NULL)) >= 0 &&
           fstat(run->budget_lock, &status) == 0 && !status.st_nlink)
        sq_fd_close(&run->budget_lock);
}

/* sq_file_write names its draft FILE.PID.tmp. */
static bool is_abandoned_draft(sq_pool *pool, const char *path, const struct stat *status)
{
    int64_t pid;
    sq_list parts = sq_split(pool, sq_path_name(path), ".");
    return parts.len >= 3 && sq_ends(path, ".tmp") &&
           sq_parse_int(&pid, parts.items[parts.len - 2]) &&
           !sq_process_alive_since(pid, status->st_mtime * 1000LL);
}

static void remove_drafts(const char *folder, int depth)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, folder);
    for (size_t i = 0; i < names.len; i++) {
        struct stat status;
        const char *path = sq_path(pool, folder, names.items[i]);
        if (lstat(path, &status) < 0)
            continue;
        if (S_ISDIR(status.st_mode) && depth)
            remove_drafts(path, depth - 1);
        else if (is_abandoned_draft(pool, path, &status))
            unlink(path);
    }
    sq_pool_free(pool);
}

/* Returns whether there were any. */
static bool remove_abandoned_tallies(const sq_run *run)
{
    const char *folder = sq_path(run->pool, run->repo->store, "work");
    sq_list names = sq_dir_list(run->pool, folder);
    bool found = false;
    for (size_t i = 0; i < names.len; i++) {
        if (!sq_ends(names.items[i], ".tally"))
            continue;
        const char *path = sq_path(run->pool, folder, names.items[i]);
        int held = sq_file_lock(path, false, NULL);
        found |= held >= 0 && unlink(path) == 0;
        sq_fd_close(&held);
    }
    return found;
}

void sq_stale_files_remove(sq_run *run)
{
    sq_dir_temp_sweep(); /* always, since a run can be killed before it has a tally */
    if (remove_abandoned_tallies(run) || run->lost_a_worker)
        remove_drafts(run->repo->store, 2);
    unlink(sq_budget_path(run->pool, run->repo, run->id));
    sq_fd_close(&run->budget_lock);
}

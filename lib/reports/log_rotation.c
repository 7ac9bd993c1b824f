#include "lib/reports/log_rotation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/call.h>
#include <sequant/kit/file.h>
#include <sequant/kit/past_runs.h>

#include "lib/reports/spending.h"

typedef struct log_file {
    const char *name;
    time_t modified;
    double bytes;
} log_file;

static int oldest_first(const void *left, const void *right)
{
    const log_file *a = left, *b = right;
    if (a->modified != b->modified)
        return a->modified < b->modified ? -1 : 1;
    return strcmp(a->name, b->name);
}

static size_t list_logs(log_file **out, sq_pool *pool, const char *folder)
{
    sq_list names = sq_dir_list(pool, folder);
    log_file *logs = *out = sq_alloc(pool, names.len * sizeof *logs);
    size_t count = 0;
    for (const char **name = names.items; *name; name++) {
        struct stat info;
        if (sq_past_runs_is_log(*name) && lstat(sq_path(pool, folder, *name), &info) == 0 &&
            S_ISREG(info.st_mode))
            logs[count++] = (log_file){*name, info.st_mtime, (double)info.st_size};
    }
    qsort(logs, count, sizeof *logs, oldest_first);
    return count;
}

static int remove_run(sq_pool *pool, const char *state_dir, const char *folder, const char *name,
                      sq_error *err)
{
    if (sq_remove(sq_path(pool, folder, name), err) < 0)
        return -1;
    const char *run = sq_past_runs_id(pool, name);
    return state_dir && run ? sq_spending_retire_journal(state_dir, run, err) : 0;
}

int sq_log_rotation_apply(sq_pool *pool, const sq_host *host, const char *folder, bool dry_run,
                          sq_list *removed, sq_error *err)
{
    if (!sq_json_as_bool(sq_setting(pool, host, "run.rotation.enabled"), true))
        return 0;
    double max_files = sq_json_as_num(sq_setting(pool, host, "run.rotation.maxFiles"), 100);
    double max_bytes =
        sq_json_as_num(sq_setting(pool, host, "run.rotation.maxSizeMB"), 10) * 1024 * 1024;
    log_file *logs;
    size_t count = list_logs(&logs, pool, folder);
    double bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += logs[i].bytes;
    if ((double)count <= max_files && bytes <= max_bytes)
        return 0;

    const char *state_dir = sq_json_str(sq_host_read(pool, host, "repo", NULL), "stateDir", NULL);
    for (; count > 1 && ((double)count > max_files * 0.9 || bytes > max_bytes * 0.9); count--) {
        if (!dry_run && remove_run(pool, state_dir, folder, logs->name, err) < 0)
            return -1;
        if (removed)
            sq_list_add(removed, logs->name);
        bytes -= logs++->bytes;
    }
    return 0;
}

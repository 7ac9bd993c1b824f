#include "core/pipeline/setup_traces.h"

#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/map.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/text.h>

#include "core/pipeline/copies.h"
#include "lib/detect/path_links.h"

#define UNTRACKED "ls-files", "-z", "--others", "--exclude-standard"
#define END_NOTE "set-up.end"

enum { FEW_FILES = 200 };

/* A folder that set-up makes may come to hold work too, so it is listed by its files. One of
 * installed packages is listed whole, and so stands for what is installed later as well. */
static int list_untracked(sq_list *untracked, const sq_job *job, sq_error *err)
{
    sq_pool *pool = job->pool;
    sq_list outermost, files;
    if (sq_git_records(&outermost, pool, job->worktree, SQ_STRINGS(UNTRACKED, "--directory"), err) < 0 ||
        sq_git_records(&files, pool, job->worktree, SQ_STRINGS(UNTRACKED), err) < 0)
        return -1;
    *untracked = sq_list_new(pool);
    const char **file = files.items; /* both are sorted */
    for (const char **path = outermost.items; *path; path++) {
        sq_list inner = sq_list_new(pool);
        while (*file && strcmp(*file, *path) < 0)
            file++;
        while (sq_ends(*path, "/") && sq_starts(*file, *path))
            sq_list_add(&inner, *file++);
        bool is_whole = !sq_ends(*path, "/") || inner.len > FEW_FILES ||
                        sq_path_holds_others_code(pool, sq_dup_n(pool, *path, strlen(*path) - 1));
        sq_list_add_all(untracked, is_whole ? SQ_STRINGS(*path) : inner.items);
    }
    return 0;
}

static int list_uncommitted(sq_list *untracked, sq_list *changed, const sq_job *job, sq_error *err)
{
    if (list_untracked(untracked, job, err) < 0)
        return -1;
    return sq_git_records(changed, job->pool, job->worktree,
                          SQ_STRINGS("diff", "-z", "--name-only", "--no-renames",
                                     "--ignore-submodules", "HEAD", "--"),
                          err);
}

/* The last moment at which a set-up that is under way can write, in milliseconds. */
static int note_end(const sq_job *job, int64_t end_ms, sq_error *err)
{
    return sq_file_write_text(sq_job_path(job, END_NOTE),
                              sq_fmt(job->pool, "%lld", (long long)end_ms), err);
}

/* Adds those of `paths` that were touched after a set-up was cut short, and so by a person. */
static void add_later(sq_list *later, const sq_job *job, sq_list paths)
{
    int64_t end_ms;
    const char *note = sq_file_text(job->pool, sq_job_path(job, END_NOTE), 64, NULL);
    if (!note || !sq_parse_int(&end_ms, note))
        return;
    for (const char **path = paths.items; *path; path++) {
        struct stat status;
        if (lstat(sq_path(job->pool, job->worktree, *path), &status) == 0 &&
            (int64_t)status.st_ctim.tv_sec * 1000 + status.st_ctim.tv_nsec / 1000000 > end_ms)
            sq_list_add(later, *path);
    }
}

int sq_setup_traces_begin(sq_job *job, sq_error *err)
{
    sq_list present, changed, before = sq_list_new(job->pool);
    if (list_uncommitted(&present, &changed, job, err) < 0)
        return -1;
    sq_list_add_all(&present, changed.items);
    sq_list_add_all(&before, job->record->before_setup ? job->record->before_setup : present.items);
    if (job->record->before_setup)
        add_later(&before, job, present);
    job->record->before_setup = before.items;
    int64_t limit_ms = (int64_t)sq_setting_int(job->host, "run.timeout") * 1000;
    return sq_job_save(job, err) < 0
               ? -1
               : note_end(job, sq_clock_now_ms() + limit_ms, err);
}

void sq_setup_traces_stop(const sq_job *job)
{
    note_end(job, sq_clock_now_ms(), NULL);
}

/* After a kill, a person may have edited them too. So the changes are kept. */
static int put_back(const sq_job *job, sq_list paths, sq_error *err)
{
    sq_pool *pool = job->pool;
    sq_buf input = sq_buf_new(pool);
    sq_list named = sq_list_new(pool);
    for (const char **path = paths.items; *path; path++) {
        sq_buf_add_n(&input, *path, strlen(*path) + 1);
        if (sq_file_kind_of(job->commands, *path) != SQ_FILE_LOCK)
            sq_list_add(&named, *path);
    }
    const char *patch = sq_copies_private_path(job, "set-up.patch");
    sq_proc restore = {.argv = SQ_STRINGS("--literal-pathspecs", "-c", "core.hooksPath=/dev/null",
                                          "restore", "--source=HEAD", "--staged", "--worktree",
                                          "--pathspec-from-file=-", "--pathspec-file-nul"),
                       .folder = job->worktree,
                       .input = input.data,
                       .input_length = input.len};
    sq_output output;
    if (!sq_git(pool, job->worktree, err, "diff-index", "--patch", "--binary",
                sq_fmt(pool, "--output=%s", patch), "HEAD", "--") ||
        sq_git_check(pool, &restore, &output, err) < 0)
        return -1;
    if (named.len)
        sq_say(job->host, "note",
               "Set-up changed tracked files: %s. The checks run with those changes. In the "
               "worktree they are undone, so that they stay out of the PR; see %s.",
               sq_text_clip(pool, sq_join(pool, named.items, ", "), 300), patch);
    return 0;
}

int sq_setup_traces_end(sq_job *job, sq_error *err)
{
    sq_list untracked, changed, rewritten = sq_list_new(job->pool), made = sq_list_new(job->pool);
    const sq_map *before = sq_map_of(job->pool, job->record->before_setup);
    if (list_uncommitted(&untracked, &changed, job, err) < 0)
        return -1;
    for (const char **path = untracked.items; *path; path++)
        if (!sq_map_has(before, *path))
            sq_list_add(&made, *path);
    for (const char **path = changed.items; *path; path++)
        if (!sq_map_has(before, *path))
            sq_list_add(&rewritten, *path);
    sq_job_ignore_paths(job, made.items);
    if (rewritten.len && put_back(job, rewritten, err) < 0)
        return -1;
    job->record->before_setup = NULL;
    return 0;
}

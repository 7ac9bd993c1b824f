#include "core/pipeline/setup_traces.h"

#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/map.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/text.h>

#include "core/pipeline/copies.h"

static int list_uncommitted(sq_list *untracked, sq_list *changed, const sq_job *job, sq_error *err)
{
    return sq_git_records(
               untracked, job->pool, job->worktree,
               SQ_STRINGS("ls-files", "-z", "--others", "--exclude-standard", "--directory"),
               err) < 0
               ? -1
               : sq_git_records(changed, job->pool, job->worktree,
                                SQ_STRINGS("diff", "-z", "--name-only", "--no-renames",
                                           "--ignore-submodules", "HEAD", "--"),
                                err);
}

int sq_setup_traces_begin(sq_job *job, sq_error *err)
{
    sq_list before, changed;
    if (job->record->before_setup)
        return 0;
    if (list_uncommitted(&before, &changed, job, err) < 0)
        return -1;
    sq_list_add_all(&before, changed.items);
    job->record->before_setup = before.items;
    return sq_job_save(job, err);
}

/* After a set-up that was cut short, a person may have edited them too. So the changes are kept. */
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

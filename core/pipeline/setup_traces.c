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
#define MADE_NOTE "set-up.made"

enum { FEW_FILES = 200, MANY_FILES = 1000 };

static bool holds_packages(const sq_job *job, const char *folder)
{
    sq_list kept = sq_json_strings(job->pool, sq_json_arr(job->commands, "keep"));
    return sq_path_holds_others_code(job->pool, sq_dup_n(job->pool, folder, strlen(folder) - 1)) ||
           sq_path_matches_any(sq_join(job->pool, kept.items, " "),
                               sq_fmt(job->pool, "%s-", folder));
}

/* Lists what `known` does not have. A folder that set-up makes may come to hold work too, so it is
 * listed by its files. One of installed packages is listed whole, and so stands for what is
 * installed later as well. So are large ones, since git gets each path as an argument. */
static int list_untracked(sq_list *untracked, const sq_job *job, const sq_map *known, sq_error *err)
{
    sq_pool *pool = job->pool;
    sq_list outermost, files;
    if (sq_git_records(&outermost, pool, job->worktree, SQ_STRINGS(UNTRACKED, "--directory"), err) <
            0 ||
        sq_git_records(&files, pool, job->worktree, SQ_STRINGS(UNTRACKED), err) < 0)
        return -1;
    *untracked = sq_list_new(pool);
    const char **file = files.items; /* both are sorted */
    for (const char **path = outermost.items; *path; path++) {
        if (sq_map_has(known, *path))
            continue;
        sq_list inner = sq_list_new(pool);
        bool is_new = true;
        while (*file && strcmp(*file, *path) < 0)
            file++;
        for (; sq_ends(*path, "/") && sq_starts(*file, *path); file++) {
            if (sq_map_has(known, *file))
                is_new = false;
            else
                sq_list_add(&inner, *file);
        }
        bool is_large = inner.len > FEW_FILES || untracked->len + inner.len > MANY_FILES;
        bool is_whole =
            !sq_ends(*path, "/") || (is_new && (is_large || holds_packages(job, *path)));
        sq_list_add_all(untracked, is_whole ? SQ_STRINGS(*path) : inner.items);
    }
    return 0;
}

static int list_changed(sq_list *changed, const sq_job *job, sq_error *err)
{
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

static bool is_touched_after(const sq_job *job, const char *path, int64_t time_ms)
{
    struct stat status;
    return lstat(sq_path(job->pool, job->worktree, path), &status) == 0 &&
           (int64_t)status.st_ctim.tv_sec * 1000 + status.st_ctim.tv_nsec / 1000000 > time_ms;
}

/* Adds those of `paths` that were touched after a set-up was cut short, and so by a person. */
static void add_later(sq_list *later, const sq_job *job, sq_list paths)
{
    int64_t end_ms;
    const char *note = sq_file_text(job->pool, sq_job_path(job, END_NOTE), 64, NULL);
    if (!note || !sq_parse_int(&end_ms, note))
        return;
    for (const char **path = paths.items; *path; path++)
        if (is_touched_after(job, *path, end_ms))
            sq_list_add(later, *path);
}

int sq_setup_traces_begin(sq_job *job, sq_error *err)
{
    sq_list present, changed, before = sq_list_new(job->pool);
    if (list_untracked(&present, job, sq_map_new(job->pool), err) < 0 ||
        list_changed(&changed, job, err) < 0)
        return -1;
    sq_list_add_all(&present, changed.items);
    sq_list_add_all(&before, job->record->before_setup ? job->record->before_setup : present.items);
    if (job->record->before_setup)
        add_later(&before, job, present);
    job->record->before_setup = before.items;
    int64_t limit_ms = (int64_t)sq_setting_int(job->host, "run.timeout") * 1000;
    return sq_job_save(job, err) < 0 ? -1 : note_end(job, sq_clock_now_ms() + limit_ms, err);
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

static sq_list load_made(const sq_job *job)
{
    return sq_json_strings(job->pool, sq_json_load(job->pool, sq_job_path(job, MADE_NOTE), NULL));
}

static int save_made(const sq_job *job, sq_list made, sq_error *err)
{
    return sq_file_write_text(sq_job_path(job, MADE_NOTE),
                              sq_json_text(job->pool, sq_json_new_strings(job->pool, made.items)),
                              err);
}

int sq_setup_traces_end(sq_job *job, sq_error *err)
{
    sq_list made, changed, rewritten = sq_list_new(job->pool);
    const sq_map *before = sq_map_of(job->pool, job->record->before_setup);
    if (list_untracked(&made, job, before, err) < 0 || list_changed(&changed, job, err) < 0)
        return -1;
    for (const char **path = changed.items; *path; path++)
        if (!sq_map_has(before, *path))
            sq_list_add(&rewritten, *path);
    sq_job_ignore_paths(job, made.items);
    sq_list_add_all(&made, load_made(job).items);
    if (save_made(job, made, err) < 0 || (rewritten.len && put_back(job, rewritten, err) < 0))
        return -1;
    job->record->before_setup = NULL;
    return 0;
}

/* Takes those of set-up's files that `commit` has off the list of what is never committed. */
static int release(sq_list *released, sq_job *job, const char *commit, sq_error *err)
{
    sq_pool *pool = job->pool;
    sq_list made = load_made(job), files, ignored = sq_list_new(pool);
    *released = sq_list_new(pool);
    if (!made.len)
        return 0;
    if (sq_git_records(&files, pool, job->worktree,
                       SQ_STRINGS("ls-tree", "-r", "-z", "--name-only", commit), err) < 0)
        return -1;
    const sq_map *tracked = sq_map_of(pool, files.items), *is_made = sq_map_of(pool, made.items);
    for (const char *const *path = job->record->ignored_paths; path && *path; path++)
        sq_list_add(sq_map_has(is_made, *path) && sq_map_has(tracked, *path) ? released : &ignored,
                    *path);
    job->record->ignored_paths = ignored.items;
    return 0;
}

int sq_setup_traces_review(sq_job *job, sq_error *err)
{
    sq_pool *pool = job->pool;
    sq_list released, edited = sq_list_new(pool);
    if (release(&released, job, "HEAD", err) < 0)
        return -1;
    const sq_map *is_made = sq_map_of(pool, load_made(job).items);
    for (const char *const *path = job->record->ignored_paths; path && *path; path++)
        if (sq_map_has(is_made, *path) && !sq_ends(*path, "/") &&
            is_touched_after(job, *path, job->phase_began_ms))
            sq_list_add(&edited, *path);
    if (edited.len)
        sq_say(job->host, "note",
               "Set-up made these files, so the agent's changes to them are not committed: %s. If "
               "they are part of the work, commit them in '%s'.",
               sq_text_clip(pool, sq_join(pool, edited.items, ", "), 300), job->worktree);
    return 0;
}

int sq_setup_traces_make_way(sq_job *job, const char *commit, sq_error *err)
{
    sq_pool *pool = job->pool;
    sq_list committed, in_the_way;
    if (release(&committed, job, "HEAD", err) < 0 || release(&in_the_way, job, commit, err) < 0)
        return -1;
    for (const char **name = in_the_way.items; *name; name++) {
        const char *path = sq_path(pool, job->worktree, *name);
        if (!sq_is_file(path) || !sq_eq(sq_path_real(pool, path), path))
            continue;
        /* Someone may have edited it. */
        const char *aside = sq_copies_private_path(job, sq_path(pool, "set-aside", *name));
        if (sq_file_copy(path, aside, err) < 0 || sq_remove(path, err) < 0)
            return -1;
    }
    return 0;
}

#include "lib/command/worktree_removal.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

#include "lib/command/modules.h"

enum { COMPARED_BYTES = 16 << 20, DEPTH_LIMIT = 64, FEW_FILES = 20 };

/* What package managers and builds make again. Only asked of what git does not track. */
static const char *const output_folders[] = {"node_modules",
                                             ".venv",
                                             "venv",
                                             "__pycache__",
                                             ".pytest_cache",
                                             ".mypy_cache",
                                             ".ruff_cache",
                                             ".tox",
                                             "target",
                                             "build",
                                             "_build",
                                             "dist",
                                             "obj",
                                             ".gradle",
                                             ".next",
                                             ".nuxt",
                                             ".svelte-kit",
                                             ".turbo",
                                             ".cache",
                                             "coverage",
                                             "htmlcov",
                                             ".parcel-cache",
                                             ".deps",
                                             ".libs",
                                             ".build",
                                             ".dart_tool",
                                             "Pods",
                                             "autom4te.cache",
                                             NULL};
static const char *const ordinary_names[] = {"target", "build", "dist", "obj", "coverage", NULL};
static const char *const output_endings[] = {
    ".o", ".lo", ".pyc", ".class", ".tsbuildinfo", ".egg-info", ".DS_Store", ".eslintcache", NULL};

struct sq_worktree_removal {
    sq_pool *pool;
    int issue;
    const char *path, *registration, *checkout, *state_dir;
    struct timespec pristine;
    sq_list not_work;
    sq_list kept; /* files, from the worktree's top */
    sq_error *err;
};

const char *sq_worktree_registration(sq_pool *pool, const char *git_dir, const char *path)
{
    const char *root = sq_path(pool, git_dir, "worktrees"), *wanted = sq_path(pool, path, ".git");
    const char *real = sq_path_real(pool, wanted);
    for (const char **name = sq_dir_list(pool, root).items; *name; name++) {
        const char *folder = sq_path(pool, root, *name);
        const char *text = sq_file_text(pool, sq_path(pool, folder, "gitdir"), PATH_MAX, NULL);
        const char *link = text ? sq_path(pool, folder, sq_trim(pool, text)) : NULL;
        if (link && (sq_eq(link, wanted) || sq_eq(sq_path_real(pool, link), real)))
            return folder;
    }
    return NULL;
}

static bool leads_into(sq_pool *pool, const char *folder, const char *git_dir)
{
    const char *link = sq_modules_link(pool, folder), *ours = sq_path_real(pool, git_dir);
    const char *real = link ? sq_path_real(pool, link) : NULL;
    return real && ours && sq_path_within(real, ours);
}

bool sq_worktree_is_linked(sq_pool *pool, const char *git_dir, const char *path)
{
    return leads_into(pool, path, sq_path(pool, git_dir, "worktrees"));
}

/* By the time of its last change of any kind, which no program can set back. */
static bool is_pristine(const sq_worktree_removal *plan, const struct stat *file)
{
    return file->st_ctim.tv_sec != plan->pristine.tv_sec
               ? file->st_ctim.tv_sec < plan->pristine.tv_sec
               : file->st_ctim.tv_nsec <= plan->pristine.tv_nsec;
}

static bool is_output_name(const char *name, bool is_folder)
{
    for (const char *const *ending = output_endings; *ending; ending++)
        if (sq_ends(name, *ending))
            return true;
    return is_folder && sq_among(name, output_folders);
}

static bool checkout_has_it(const sq_worktree_removal *plan, const char *name,
                            const struct stat *file)
{
    struct stat other;
    sq_pool *pool = sq_pool_new();
    const char *theirs = sq_path(pool, plan->checkout, name);
    sq_buf a = sq_buf_new(pool), b = sq_buf_new(pool);
    bool same = lstat(theirs, &other) == 0 && S_ISREG(other.st_mode) &&
                other.st_size == file->st_size &&
                sq_file_read(&a, theirs, COMPARED_BYTES, NULL) == 0 &&
                sq_file_read(&b, sq_path(pool, plan->path, name), COMPARED_BYTES, NULL) == 0 &&
                a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
    sq_pool_free(pool);
    return same;
}

static int find_unique(sq_list *found, const sq_worktree_removal *plan, const char *name,
                       int depth);

/* A build fills such a folder, but a person may keep a few files of their own in one. */
static int keep_if_few(const sq_worktree_removal *plan, sq_list *kept, const char *name, int depth)
{
    sq_list found = sq_list_new(plan->pool);
    const char *path = sq_path(plan->pool, plan->path, name);
    if (sq_exists(sq_path(plan->pool, path, "CACHEDIR.TAG")))
        return 0;
    for (const char **inner = sq_dir_list(plan->pool, path).items; *inner; inner++)
        if (find_unique(&found, plan, sq_path(plan->pool, name, *inner), depth + 1) < 0)
            return -1;
    sq_list_add_all(kept, found.len <= FEW_FILES ? found.items : NULL);
    return 0;
}

/* Adds to `found` the files at or under `name` that only the worktree has. */
static int find_unique(sq_list *found, const sq_worktree_removal *plan, const char *name, int depth)
{
    struct stat file;
    const char *path = sq_path(plan->pool, plan->path, name);
    if (lstat(path, &file) < 0)
        return 0;
    if (S_ISDIR(file.st_mode) && found == &plan->kept &&
        sq_among(sq_path_name(name), ordinary_names))
        return keep_if_few(plan, found, name, depth);
    if (is_output_name(sq_path_name(name), S_ISDIR(file.st_mode)))
        return 0;
    if (S_ISREG(file.st_mode) && !is_pristine(plan, &file) && !checkout_has_it(plan, name, &file))
        sq_list_add(found, name);
    if (!S_ISDIR(file.st_mode) || sq_exists(sq_path(plan->pool, path, "CACHEDIR.TAG")))
        return 0;
    if (depth == DEPTH_LIMIT || access(path, R_OK | X_OK) < 0)
        return sq_fail(plan->err, SQ_EINPUT, "'%s' cannot be read; move it away", path);
    for (const char **inner = sq_dir_list(plan->pool, path).items; *inner; inner++)
        if (find_unique(found, plan, sq_path(plan->pool, name, *inner), depth + 1) < 0)
            return -1;
    return 0;
}

/* `prefix` is "" or a submodule's path with a slash. */
static const char *from_top(const sq_worktree_removal *plan, const char *prefix, const char *name)
{
    return sq_fmt(plan->pool, "%s%.*s", prefix, (int)(strlen(name) - sq_ends(name, "/")), name);
}

/* Work may also lie in a folder that the set-up made. */
static int check_committed(const sq_worktree_removal *plan, const char *prefix)
{
    sq_pool *pool = plan->pool;
    sq_list args = sq_list_new(pool), rows, dirty = sq_list_new(pool);
    sq_list_add_all(&args,
                    SQ_STRINGS("status", "--porcelain", "-z", "--no-renames",
                               "--untracked-files=normal", "--ignore-submodules=dirty", "--", "."));
    for (const char **pathspec = plan->not_work.items; *pathspec && !*prefix; pathspec++)
        if (!sq_ends(*pathspec, "/"))
            sq_list_add(&args, sq_fmt(pool, ":(exclude)%s", *pathspec));
    if (sq_git_records(&rows, pool, sq_path(pool, plan->path, prefix), args.items, plan->err) < 0)
        return -1;
    for (const char **row = rows.items; *row; row++) {
        const char *name = *row + strlen("XY ");
        if (!sq_starts(*row, "??") || *prefix || !sq_among(name, plan->not_work.items))
            sq_list_add(&dirty, sq_fmt(pool, "%s%s", prefix, name));
        else if (find_unique(&dirty, plan, from_top(plan, prefix, name), 0) < 0)
            return -1;
    }
    if (!dirty.len)
        return 0;
    return sq_fail(plan->err, SQ_EINPUT,
                   "'%s' has uncommitted changes%s, such as %s; commit and push them", plan->path,
                   *prefix ? " in a submodule" : "", dirty.items[0]);
}

/* Git's status also leaves out the tracked files that it was told to assume unchanged. */
static int find_unseen(sq_worktree_removal *plan, const char *prefix)
{
    sq_list rows;
    if (sq_git_records(&rows, plan->pool, sq_path(plan->pool, plan->path, prefix),
                       SQ_STRINGS("ls-files", "-z", "-v", "--cached", "--others", "--directory"),
                       plan->err) < 0)
        return -1;
    for (const char **row = rows.items; *row; row++)
        if ((**row == '?' || **row == 'S' || islower((unsigned char)**row)) &&
            find_unique(&plan->kept, plan, from_top(plan, prefix, *row + strlen("X ")), 0) < 0)
            return -1;
    return 0;
}

/* A repository that git did not put in a submodule's place is kept whole, and git is not run in
 * it: an agent may have written its configuration. */
static int survey_files(sq_worktree_removal *plan, const char *prefix)
{
    sq_pool *pool = plan->pool;
    if (check_committed(plan, prefix) < 0 || find_unseen(plan, prefix) < 0)
        return -1;
    const sq_gitlink *link = sq_modules_list(pool, sq_path(pool, plan->path, prefix), plan->err);
    for (; link && link->path; link++) {
        const char *name = from_top(plan, prefix, link->path);
        bool is_ours = leads_into(pool, sq_path(pool, plan->path, name),
                                  sq_path(pool, plan->registration, "modules"));
        if ((is_ours ? survey_files(plan, sq_fmt(pool, "%s/", name))
                     : find_unique(&plan->kept, plan, name, 0)) < 0)
            return -1;
    }
    return link ? 0 : -1;
}

/* A submodule is on no branch, so a commit that was made there and then left is only in its log.
 * One that was merely checked out came from elsewhere. */
static void add_tips_made_here(sq_list *tips, const char *log)
{
    bool was_left = true;
    for (const char **line = sq_split(tips->pool, log, "\n").items; *line; line++) {
        size_t length = strcspn(*line, " ");
        bool is_move = sq_starts(*line + length, " checkout:") ||
                       sq_starts(*line + length, " clone:") || sq_starts(*line + length, " reset:");
        if (was_left && !is_move)
            sq_list_add_once(tips, sq_dup_n(tips->pool, *line, length));
        was_left = sq_starts(*line + length, " checkout:") || (was_left && is_move);
    }
}

static int check_module_commits(const sq_worktree_removal *plan, const char *folder)
{
    sq_pool *pool = plan->pool;
    sq_list args = sq_list_new(pool);
    /* Its own files may be gone. */
    sq_list_add_all(&args, SQ_STRINGS("--git-dir=.", "--work-tree=.", "rev-list", "-1",
                                      "--branches", "--glob=refs/stas[h]"));
    const char *log =
        sq_git(pool, folder, NULL, "--git-dir=.", "--work-tree=.", "log", "--walk-reflogs",
               "--no-show-signature", "--format=%H %gs", "HEAD", "--");
    if (sq_blank(log))
        sq_list_add_all(&args, SQ_STRINGS("--ignore-missing", "HEAD"));
    else
        add_tips_made_here(&args, log);
    sq_list_add_all(&args, SQ_STRINGS("--not", "--remotes", "--"));
    const char *alone = sq_git_text(pool, folder, args.items, plan->err);
    if (sq_blank(alone))
        return alone ? 0 : -1;
    return sq_fail(plan->err, SQ_EINPUT,
                   "the submodule %s of '%s' has commits that are nowhere else, such as %.12s; "
                   "push them",
                   sq_path_name(folder), plan->path, alone);
}

/* The submodules' git folders go with the worktree's. A name may have slashes in it. */
static int check_modules(const sq_worktree_removal *plan, const char *folder, int depth)
{
    sq_pool *pool = plan->pool;
    if (depth == DEPTH_LIMIT)
        return 0;
    if (sq_is_file(sq_path(pool, folder, "HEAD")))
        return check_module_commits(plan, folder) < 0
                   ? -1
                   : check_modules(plan, sq_path(pool, folder, "modules"), depth + 1);
    for (const char **name = sq_dir_list(pool, folder).items; *name; name++)
        if (check_modules(plan, sq_path(pool, folder, *name), depth + 1) < 0)
            return -1;
    return 0;
}

static int check_idle(const sq_worktree_removal *plan)
{
    sq_pool *pool = plan->pool;
    if (sq_exists(sq_path(pool, plan->registration, "locked")))
        return sq_fail(plan->err, SQ_EINPUT, "'%s' is locked; run 'git worktree unlock' on it",
                       plan->path);
    if (sq_exists(sq_path(pool, plan->registration, "rebase-merge")) && sq_exists(plan->path))
        return sq_fail(plan->err, SQ_EINPUT, "a rebase is under way in '%s'; finish or abort it",
                       plan->path);
    return 0;
}

sq_worktree_removal *sq_worktree_removal_plan(sq_pool *pool, const sq_host *host, int issue,
                                              const char *path, sq_error *err)
{
    sq_json *repo = sq_host_read(pool, host, "repo", NULL);
    sq_json *record = sq_host_read(pool, host, sq_fmt(pool, "record/%d", issue), NULL);
    const char *git_dir = sq_json_str(repo, "gitDir", "");
    sq_worktree_removal *plan = sq_alloc(pool, sizeof *plan);
    *plan = (sq_worktree_removal){.pool = pool,
                                  .issue = issue,
                                  .path = path,
                                  .registration = sq_worktree_registration(pool, git_dir, path),
                                  .checkout = sq_json_str(repo, "checkout", "."),
                                  .state_dir = sq_json_str(repo, "stateDir", ".sequant"),
                                  .not_work = sq_json_strings(pool, sq_json_arr(record, "litter")),
                                  .kept = sq_list_new(pool),
                                  .err = err};
    struct stat stamp;
    const char *stamp_path = sq_fmt(pool, "%s/work/%d/" SQ_PRISTINE_STAMP, plan->state_dir, issue);
    if (stat(stamp_path, &stamp) == 0 &&
        sq_eq(sq_file_text(pool, stamp_path, PATH_MAX, NULL), sq_path_real(pool, path)))
        plan->pristine = stamp.st_mtim;
    bool is_there = sq_exists(path);
    if (!plan->registration || (is_there && !sq_worktree_is_linked(pool, git_dir, path)))
        return sq_fail_null(err, SQ_EINPUT,
                            "'%s' is no longer a worktree of this repository; move it away", path);
    bool is_safe = check_idle(plan) == 0 && (!is_there || survey_files(plan, "") == 0) &&
                   check_modules(plan, sq_path(pool, plan->registration, "modules"), 0) == 0;
    return is_safe ? plan : NULL;
}

const char *sq_worktree_removal_keep_files(const sq_worktree_removal *plan, sq_error *err)
{
    sq_pool *pool = plan->pool;
    const char *folder = sq_fmt(pool, "%s/work/%d/kept-%lld", plan->state_dir, plan->issue,
                                (long long)sq_clock_now_ms());
    for (const char **name = plan->kept.items; *name; name++) {
        const char *from = sq_path(pool, plan->path, *name), *to = sq_path(pool, folder, *name);
        if (sq_dir_make(sq_path_parent(pool, to), err) < 0 ||
            (link(from, to) < 0 && sq_file_copy(from, to, err) < 0))
            return NULL;
    }
    if (!plan->kept.len)
        return "";
    return sq_fmt(pool, "Kept %zu file(s) that were nowhere else, such as %s, in %s.",
                  plan->kept.len, plan->kept.items[0], folder);
}

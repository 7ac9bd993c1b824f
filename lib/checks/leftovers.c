/* What commands do to the scratch checkout: files that they leave, and tracked ones they write. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

#include "lib/checks/scratch.h"

typedef struct walk {
    const char *root;
    sq_pool *pool;
    sq_json *tracked; /* files, and with a final "/" their folders */
    sq_list keep;
    sq_list found, kept;
    bool is_shallow; /* it does not enter a folder that is not tracked */
} walk;

static sq_json *tracked_paths(const sq_runner *runner, sq_pool *pool)
{
    sq_json *paths = sq_json_new_obj(pool), *yes = sq_json_new_bool(pool, true);
    for (size_t i = 0; i < runner->file_count; i++) {
        const sq_tree_entry *file = &runner->files[i];
        char *path = sq_fmt(pool, "%s%s", file->path, file->mode == SQ_MODE_SUBMODULE ? "/" : "");
        sq_json_set(paths, path, yes);
        for (size_t end = strlen(path); end-- > 0;) {
            if (path[end] != '/')
                continue;
            path[end + 1] = '\0';
            if (file->mode != SQ_MODE_SUBMODULE && sq_json_get(paths, path))
                break; /* and so are the folders above it */
            sq_json_set(paths, path, yes);
        }
    }
    return paths;
}

/* As in .gitignore, the last pattern that matches decides. */
static bool is_kept(const walk *state, const char *path)
{
    bool kept = false;
    for (size_t i = 0; i < state->keep.len; i++) {
        const char *pattern = state->keep.items[i];
        if (sq_path_matches(pattern + (*pattern == '!'), path))
            kept = *pattern != '!';
    }
    return kept;
}

static void visit(walk *state, const char *folder)
{
    sq_pool *pool = state->pool;
    sq_list names = sq_dir_list(pool, sq_path(pool, state->root, folder));
    for (size_t i = 0; i < names.len; i++) {
        struct stat status;
        const char *path = sq_path(pool, folder, names.items[i]);
        if (sq_eq(path, ".git") || sq_json_get(state->tracked, path) ||
            lstat(sq_path(pool, state->root, path), &status) < 0)
            continue;
        if (!S_ISDIR(status.st_mode)) {
            sq_list_add(is_kept(state, path) ? &state->kept : &state->found, path);
            continue;
        }
        path = sq_fmt(pool, "%s/", path);
        bool tracked = sq_json_get(state->tracked, path);
        /* A pattern for a folder matches whatever is in it. */
        if (!tracked && is_kept(state, sq_fmt(pool, "%s-", path))) {
            sq_list_add(&state->kept, path);
            continue;
        }
        if ((status.st_mode & S_IRWXU) != S_IRWXU)
            chmod(sq_path(pool, state->root, path), S_IRWXU);
        if (tracked || !state->is_shallow)
            visit(state, path);
        if (!tracked)
            sq_list_add(&state->found, path);
    }
}

static walk walk_checkout(const sq_runner *runner, sq_pool *pool, const sq_json *keep,
                          bool is_shallow)
{
    walk state = {.root = runner->folder,
                  .pool = pool,
                  .tracked = tracked_paths(runner, pool),
                  .keep = sq_json_strings(pool, keep),
                  .found = sq_list_new(pool),
                  .kept = sq_list_new(pool),
                  .is_shallow = is_shallow};
    visit(&state, "");
    return state;
}

sq_list sq_leftovers_list(const sq_runner *runner, sq_pool *pool)
{
    return walk_checkout(runner, pool, sq_json_arr(runner->commands, "keep"), false).found;
}

sq_list sq_leftovers_kept(const sq_runner *runner, sq_pool *pool)
{
    return walk_checkout(runner, pool, sq_json_arr(runner->commands, "keep"), false).kept;
}

sq_list sq_leftovers_outermost(const sq_runner *runner, sq_pool *pool)
{
    return walk_checkout(runner, pool, NULL, true).found;
}

int sq_leftovers_remove_since(const sq_runner *runner, struct timespec since)
{
    sq_pool *pool = sq_pool_new();
    int rc = 0;
    for (const char **name = walk_checkout(runner, pool, NULL, false).found.items; *name && rc == 0;
         name++) {
        struct stat status;
        const char *path = sq_path(pool, runner->folder, *name);
        if (sq_ends(path, "/") || lstat(path, &status) < 0)
            continue;
        if (status.st_ctim.tv_sec != since.tv_sec ? status.st_ctim.tv_sec > since.tv_sec
                                                  : status.st_ctim.tv_nsec > since.tv_nsec)
            rc = sq_remove(path, runner->err);
    }
    sq_pool_free(pool);
    return rc;
}

int sq_leftovers_remove(const sq_runner *runner, const sq_json *spared)
{
    sq_pool *pool = sq_pool_new();
    sq_list paths = sq_leftovers_list(runner, pool);
    int rc = 0;
    for (size_t i = 0; i < paths.len && rc == 0; i++) {
        const char *path = sq_path(pool, runner->folder, paths.items[i]);
        if (sq_json_get(spared, paths.items[i]))
            continue;
        if (sq_ends(path, "/"))
            rmdir(path); /* which leaves a folder that holds something kept */
        else
            rc = sq_remove(path, runner->err);
    }
    sq_pool_free(pool);
    return rc;
}

struct sq_stamp {
    ino_t inode;
    mode_t mode;
    struct timespec written, changed;
};

sq_stamp *sq_stamps_take(const sq_runner *runner, sq_pool *pool)
{
    sq_stamp *stamps = sq_alloc(pool, (runner->file_count + 1) * sizeof *stamps);
    int folder = open(runner->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < runner->file_count; i++) {
        struct stat status;
        if (runner->files[i].mode != SQ_MODE_SUBMODULE &&
            fstatat(folder, runner->files[i].path, &status, AT_SYMLINK_NOFOLLOW) == 0)
            stamps[i] = (sq_stamp){status.st_ino, status.st_mode, status.st_mtim, status.st_ctim};
    }
    sq_fd_close(&folder);
    return stamps;
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

bool sq_stamps_hold(const sq_runner *runner, const sq_stamp *before)
{
    sq_pool *pool = sq_pool_new();
    const sq_stamp *after = sq_stamps_take(runner, pool);
    bool same = true;
    for (size_t i = 0; i < runner->file_count && same; i++)
        same = after[i].inode == before[i].inode && same_time(after[i].changed, before[i].changed);
    sq_pool_free(pool);
    return same;
}

/* `suspects` and `ids` run in step. Git hashes them as it would for a commit, through filters. */
static int find_modified(const sq_runner *runner, sq_list suspects, sq_list ids, sq_json *modified)
{
    sq_output output;
    const char *input = sq_fmt(suspects.pool, "%s\n", sq_join(suspects.pool, suspects.items, "\n"));
    if (sq_checkout_git(runner, SQ_STRINGS("hash-object", "--stdin-paths"), input, &output) < 0)
        return -1;
    sq_list now = sq_lines(suspects.pool, output.out.data);
    for (size_t i = 0; i < suspects.len; i++)
        if (i >= now.len || !sq_eq(now.items[i], ids.items[i]))
            sq_json_push_str(modified, suspects.items[i]);
    return 0;
}

int sq_stamps_compare(const sq_runner *runner, const sq_stamp *before, sq_json *record)
{
    sq_pool *pool = sq_pool_new();
    sq_json *rewritten = sq_json_need_arr(record, "rewritten");
    sq_json *modified = sq_json_need_arr(record, "modified");
    sq_list suspects = sq_list_new(pool), ids = sq_list_new(pool);
    const sq_stamp *after = sq_stamps_take(runner, pool);
    for (size_t i = 0; i < runner->file_count; i++) {
        const sq_tree_entry *file = &runner->files[i];
        bool written =
            after[i].inode != before[i].inode || !same_time(after[i].written, before[i].written);
        if (!written && same_time(after[i].changed, before[i].changed))
            continue;
        if (written)
            sq_json_push_str(rewritten, file->path);
        if (S_ISREG(after[i].mode) && (after[i].mode & S_IRUSR) && !strpbrk(file->path, "\r\n\"")) {
            sq_list_add(&suspects, file->path);
            sq_list_add(&ids, file->id);
        } else if (written) {
            sq_json_push_str(modified, file->path);
        }
    }
    int rc = suspects.len ? find_modified(runner, suspects, ids, modified) : 0;
    /* Or git might not restore a file whose time was put back within the same second. */
    SQ_JSON_EACH (path, modified)
        utimensat(AT_FDCWD, sq_path(pool, runner->folder, sq_json_as_str(path, "")), NULL,
                  AT_SYMLINK_NOFOLLOW);
    sq_pool_free(pool);
    return rc;
}

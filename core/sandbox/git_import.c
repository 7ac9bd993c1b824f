#include "core/sandbox/git_import.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/disk.h>
#include <sequant/kit/file.h>

#include "core/repo/sign.h"
#include "core/repo/worktree.h"
#include "core/sandbox/mirror.h"

enum { REF_BYTES = 4096, LOG_BYTES = 1 << 20, DEPTH_MAX = 16 };

static const char *const merge_files[] = {"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", NULL};

typedef struct import {
    sq_pool *pool;
    const sq_repo *repo;
    const sq_private_git *git;
    sq_error *err;
} import;

sq_list sq_git_state_files(sq_pool *pool, const char *git_dir)
{
    sq_list all = sq_dir_list(pool, git_dir), names = sq_list_new(pool);
    for (size_t i = 0; i < all.len; i++)
        if (sq_among(all.items[i], merge_files) || sq_eq(all.items[i], "COMMIT_EDITMSG") ||
            sq_starts(all.items[i], "sharedindex."))
            sq_list_add(&names, all.items[i]);
    return names;
}

static const char *inside(const import *im, const char *name)
{
    return sq_path(im->pool, im->git->path, name);
}

/* Leaves only plain files and folders: we would read through a link, or wait for ever on a pipe.
 * Returns how many files there are. */
static size_t remove_traps(sq_pool *pool, const char *path, int depth)
{
    struct stat status;
    if (lstat(path, &status) < 0 || S_ISREG(status.st_mode))
        return sq_exists(path);
    if (!S_ISDIR(status.st_mode) || depth == DEPTH_MAX) {
        sq_remove(path, NULL);
        return 0;
    }
    chmod(path, S_IRWXU);
    sq_list names = sq_dir_list(pool, path);
    size_t files = 0;
    for (size_t i = 0; i < names.len; i++)
        files += remove_traps(pool, sq_path(pool, path, names.items[i]), depth + 1);
    return files;
}

static int run_script(const import *im, const char *script, const char *const *arguments)
{
    sq_list argv = sq_list_new(im->pool);
    sq_list_add_all(&argv, SQ_STRINGS("sh", "-c", script, "sh"));
    sq_list_add_all(&argv, arguments);
    sq_output output;
    sq_proc shell = {.argv = argv.items,
                     .folder = im->repo->checkout,
                     .env = SQ_STRINGS(sq_fmt(im->pool, "GIT_DIR=%s", im->repo->git_dir),
                                       "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NO_LAZY_FETCH=1")};
    if (sq_proc_run(im->pool, &shell, &output, im->err) < 0)
        return -1;
    return output.code == 0 ? 0
                            : sq_fail(im->err, SQ_EINPUT, "cannot take the agent's commits: %s",
                                      sq_trim(im->pool, output.errors.data));
}

/* Git reads them under the user's configuration, and hashes each anew. */
static int take_objects(const import *im)
{
    const char *objects = inside(im, "objects");
    if (sq_remove(sq_path(im->pool, objects, "info"), im->err) < 0 ||
        sq_remove(sq_path(im->pool, objects, "pack/multi-pack-index"), im->err) < 0)
        return -1;
    if (!remove_traps(im->pool, objects, 0))
        return 0;
    return run_script(
        im,
        "(export GIT_OBJECT_DIRECTORY=\"$1\"; "
        "git cat-file --batch-all-objects --unordered '--batch-check=%(objectname)' | "
        "git pack-objects -q --stdout --window=0) | git unpack-objects -q",
        SQ_STRINGS(objects));
}

/* They lie two folders deep. Git LFS stores each under its true hash. */
static int take_large_files(const import *im, const char *name, int depth)
{
    const char *path = inside(im, name);
    if (depth == 3)
        return !sq_is_file(path) || sq_exists(sq_path(im->pool, im->repo->git_dir, name))
                   ? 0
                   : run_script(im, "git lfs clean <\"$1\"", SQ_STRINGS(path));
    sq_list names = sq_dir_list(im->pool, path);
    for (size_t i = 0; i < names.len; i++)
        if (take_large_files(im, sq_path(im->pool, name, names.items[i]), depth + 1) < 0)
            return -1;
    return 0;
}

static const char *id_at(sq_pool *pool, const char *text)
{
    text = text ? text + strspn(text, " ") : "";
    const char *id = sq_dup_n(pool, text, strspn(text, "0123456789abcdef"));
    return sq_git_is_id(id) ? id : NULL;
}

/* Git is not asked, since it would obey the guest's configuration. */
static const char *read_ref(const import *im, const char *ref)
{
    const char *text =
        sq_path_is_inside(ref) ? sq_file_text(im->pool, inside(im, ref), REF_BYTES, NULL) : NULL;
    if (text)
        return id_at(im->pool, text);
    text = sq_file_text(im->pool, inside(im, "packed-refs"), (size_t)1 << 28, NULL);
    const char *line = text ? strstr(text, sq_fmt(im->pool, " %s\n", ref)) : NULL;
    while (line && line > text && line[-1] != '\n')
        line--;
    return id_at(im->pool, line);
}

/* Whether all that it needs has arrived. */
static bool is_whole(const import *im, const char *commit)
{
    return sq_git(im->pool, im->repo->checkout, NULL, "rev-list", "--objects", "--quiet",
                  "--missing=allow-promisor", sq_fmt(im->pool, "%s^{commit}", commit), "--not",
                  im->git->start ? im->git->start : "--branches");
}

static int rescue(const import *im, const char *commit)
{
    const char *name = sq_fmt(im->pool, SQ_RESCUED_REFS "%.12s", commit);
    return !is_whole(im, commit) ||
                   sq_git(im->pool, im->repo->checkout, im->err, "update-ref", name, commit)
               ? 0
               : -1;
}

/* Each line of the log has the stash before, and then a new one. */
static int keep_stashes(const import *im)
{
    const char *log = sq_file_text(im->pool, inside(im, "logs/refs/stash"), LOG_BYTES, NULL);
    sq_list lines = sq_split(im->pool, log ? log : "", "\n");
    for (size_t i = 0; i < lines.len; i++) {
        const char *stash = id_at(im->pool, strchr(lines.items[i], ' '));
        if (stash && rescue(im, stash) < 0)
            return -1;
    }
    return 0;
}

static int copy_back(const import *im, const char *name, const char *to)
{
    struct stat theirs, ours;
    const char *from = inside(im, name), *draft = sq_fmt(im->pool, "%s.sequant", to);
    if (lstat(from, &theirs) < 0 || !S_ISREG(theirs.st_mode) ||
        (stat(to, &ours) == 0 && ours.st_mtim.tv_sec == theirs.st_mtim.tv_sec &&
         ours.st_mtim.tv_nsec == theirs.st_mtim.tv_nsec && ours.st_size == theirs.st_size))
        return 0;
    if (sq_remove(draft, im->err) < 0 || sq_mirror_file(from, draft, im->err) < 0)
        return -1;
    return rename(draft, to) == 0
               ? 0
               : sq_fail(im->err, SQ_EIO, "cannot write '%s': %s", to, strerror(errno));
}

static int take_state(const import *im)
{
    const char *own = im->git->own;
    sq_list names = sq_git_state_files(im->pool, im->git->path);
    if (!own || !sq_is_file(inside(im, "HEAD")))
        return 0;
    for (size_t i = 0; i < names.len; i++)
        if (copy_back(im, names.items[i], sq_path(im->pool, own, names.items[i])) < 0)
            return -1;
    for (const char *const *name = merge_files; *name && im->git->ref; name++)
        if (!sq_among(*name, names.items) && sq_remove(sq_path(im->pool, own, *name), im->err) < 0)
            return -1;
    return copy_back(im, "index", im->git->index);
}

/* The guest has dropped or rewritten commits that the branch had. They stay within reach, or where
 * they may be a person's, on the branch, with the guest's files committed on top. */
static const char *keep_dropped(const import *im, const char *tip)
{
    const char *checkout = im->repo->checkout, *start = im->git->start;
    if (!im->git->keeps_history)
        return sq_git(im->pool, checkout, im->err, "update-ref",
                      sq_fmt(im->pool, SQ_RESCUED_REFS "%.12s", start), start)
                   ? tip
                   : NULL;
    const char *message =
        sq_git(im->pool, checkout, im->err, "log", "-1", "--no-show-signature", "--format=%B", tip);
    return message ? sq_git(im->pool, checkout, im->err, "commit-tree", "-p", start, "-m", message,
                            sq_fmt(im->pool, "%s^{tree}", tip))
                   : NULL;
}

/* Returns 1 if the branch is now at `tip` or its signed copy, and 0 if a person has moved it. */
static int move_branch(const import *im, const char *tip)
{
    const sq_private_git *git = im->git;
    if (!sq_git_is_ancestor(im->repo->checkout, git->start, tip) && !(tip = keep_dropped(im, tip)))
        return -1;
    const char *final = sq_sign_new_commits(im->pool, im->repo, tip, git->start);
    if (sq_git(im->pool, im->repo->checkout, im->err, "update-ref", "-m",
               "sequant: the agent's commits", git->ref, final, git->start))
        return 1;
    const char *now = sq_git_commit(im->pool, im->repo->git_dir, git->ref);
    if (sq_eq(now, git->start))
        return -1;
    return sq_eq(now, final) ? 1 : rescue(im, tip);
}

/* Returns 0 if someone else has moved the branch meanwhile. */
static int is_at_start(const import *im)
{
    const char *now;
    if (sq_git_find_commit(&now, im->pool, im->repo->git_dir, im->git->ref, im->err) < 0)
        return -1;
    return sq_eq(now, im->git->start);
}

/* If the guest has left the branch for commits that follow it, those are the branch's. Any other
 * commit that it ended on is where the worktree's files are, so the worktree goes there too. */
static int take_commits(const import *im)
{
    const sq_private_git *git = im->git;
    const char *text = sq_file_text(im->pool, inside(im, "HEAD"), REF_BYTES, NULL);
    const char *head = sq_starts(text, "ref: ")
                           ? read_ref(im, sq_trim(im->pool, text + strlen("ref: ")))
                           : id_at(im->pool, text);
    const char *tip = read_ref(im, git->ref);
    tip = tip ? tip : git->start;
    head = head ? head : tip;
    if (!sq_eq(head, tip) && sq_git_is_ancestor(im->repo->checkout, tip, head))
        tip = head;
    if (!sq_eq(tip, git->start) && !is_whole(im, tip))
        return SQ_GIT_SPOILT;
    int moved = sq_eq(tip, git->start) ? is_at_start(im) : move_branch(im, tip);
    if (moved <= 0)
        return moved;
    if (!sq_eq(head, tip) && git->own && is_whole(im, head) &&
        !sq_git(im->pool, git->worktree, im->err, "update-ref", "--no-deref", "HEAD", head))
        return -1;
    return take_state(im);
}

int sq_git_import(sq_pool *pool, const sq_repo *repo, const sq_private_git *git, sq_error *err)
{
import im = {pool, repo, git, err };
    remove_traps(pool, git->path, 0);
    if (take_objects(&im) < 0)
        return err->code == SQ_EINPUT && !sq_disk_is_blamed(err->message) ? SQ_GIT_SPOILT : -1;
    if (take_large_files(&im, "lfs/objects", 0) < 0 || keep_stashes(&im) < 0)
        return -1;
    return git->ref ? take_commits(&im) : take_state(&im);
}

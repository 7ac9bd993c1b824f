#include "core/repo/worktree.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "core/repo/crash_cleanup.h"
#include "core/repo/relink.h"
#include "core/store/store.h"
#include "lib/command/branches.h"
#include "lib/command/modules.h"
#include "lib/command/worktree_removal.h"

/* In a worktree's git folder, until all its files have been checked out. */
#define UNFILLED "sequant-unfilled"
/* In its place, if only the post-checkout hook failed. */
#define HOOK_DUE "sequant-hook-due"

const char *sq_branch_tip(sq_pool *pool, const sq_repo *repo, const char *branch)
{
    return sq_git_commit(pool, repo->git_dir, sq_fmt(pool, "refs/heads/%s", branch));
}

const char *sq_worktree_git_dir(sq_pool *pool, const char *worktree)
{
    return sq_modules_link(pool, worktree);
}

/* In the middle of a rebase git lists a worktree as detached, but its branch is still taken. */
static const char *branch_being_rebased(sq_pool *pool, const char *worktree)
{
    static const char lead[] = "refs/heads/";
    const char *git_dir = sq_worktree_git_dir(pool, worktree);
    const char *ref =
        git_dir ? sq_file_text(pool, sq_path(pool, git_dir, "rebase-merge/head-name"), 4096, NULL)
                : NULL;
    return sq_starts(ref, lead) ? sq_trim(pool, ref + strlen(lead)) : NULL;
}

bool sq_worktree_take_back(sq_pool *pool, const sq_repo *repo, const char *path)
{
    const char *own = sq_worktree_registration(pool, repo->git_dir, path);
    const char *mark = own ? sq_path(pool, own, SQ_WORKTREE_LENT) : NULL,
               *link = sq_path(pool, path, ".git");
    /* A copy of the repository has the mark too, but of the original's worktree. */
    bool is_ours =
        mark && sq_is_dir(path) && sq_eq(sq_file_text(pool, mark, PATH_MAX, NULL), repo->git_dir);
    int lock = is_ours ? sq_file_lock(mark, false, NULL) : -1;
    if (lock >= 0 && sq_remove(link, NULL) == 0 &&
        sq_file_write_text(link, sq_fmt(pool, "gitdir: %s\n", own), NULL) == 0)
        sq_remove(mark, NULL);
    sq_fd_close(&lock);
    return is_ours;
}

static sq_json *list_worktrees(sq_pool *pool, const sq_repo *repo, sq_error *err)
{
    sq_list lines;
    if (sq_git_records(&lines, pool, repo->checkout,
                       SQ_STRINGS("worktree", "list", "--porcelain", "-z"), err) < 0)
        return NULL;
    sq_json *all = sq_json_new_arr(pool), *last = NULL;
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = lines.items[i];
        if (sq_starts(line, "worktree ")) {
            last = sq_json_make(pool, "path:s", line + strlen("worktree "));
            if (!sq_json_len(all))
                sq_json_put(last, "main:b", true);
            else if (!sq_worktree_is_linked(pool, repo->git_dir, line + strlen("worktree ")) &&
                     !sq_worktree_take_back(pool, repo, line + strlen("worktree ")))
                sq_json_put(last, "missing:b", true);
            sq_json_push(all, last);
        } else if (sq_starts(line, "branch refs/heads/")) {
            sq_json_put(last, "branch:s", line + strlen("branch refs/heads/"));
        } else if (sq_eq(line, "detached")) {
            sq_json_put(last, "branch:s",
                        branch_being_rebased(pool, sq_json_str(last, "path", "")));
        }
    }
    return all;
}

sq_json *sq_worktree_list(sq_pool *pool, const sq_repo *repo, sq_error *err)
{
    int lock = sq_repo_lock(repo, NULL); /* a repository that we cannot write can still be read */
    sq_json *all = list_worktrees(pool, repo, err);
    sq_fd_close(&lock);
    return all;
}

bool sq_worktree_recover(sq_pool *pool, const sq_repo *repo, sq_json *worktree)
{
    const char *path = sq_json_str(worktree, "path", "");
    if (!sq_json_get(worktree, "missing"))
        return true;
    const char *found = sq_relink_worktree(pool, repo, path, sq_json_str(worktree, "branch", ""));
    if (found)
        sq_json_put(worktree, "path:s missing:s", found, NULL);
    return found || !sq_exists(sq_path(pool, path, ".git"));
}

static bool is_vacant(sq_pool *pool, const sq_repo *repo, const char *path)
{
    struct stat status;
    if (sq_worktree_registration(pool, repo->git_dir, path))
        return false;
    return lstat(path, &status) < 0 || (S_ISDIR(status.st_mode) && !sq_dir_list(pool, path).len);
}

static const char *free_path(sq_pool *pool, const sq_repo *repo, const char *branch, sq_error *err)
{
    const char *root = sq_path(pool, sq_path_parent(pool, repo->checkout), "worktrees");
    if (access(sq_exists(root) ? root : sq_path_parent(pool, root), W_OK) < 0)
        return sq_fail_null(err, SQ_EIO,
                            "worktrees go in '%s', which you cannot write; have it made as a "
                            "folder of yours, or move the repository into one",
                            root);
    int rank = 0;
    while (!is_vacant(pool, repo, sq_worktree_place(pool, repo, branch, rank)))
        rank++;
    return sq_worktree_place(pool, repo, branch, rank);
}

static const char *git_dir_of(sq_pool *pool, const char *path, sq_error *err)
{
    const char *git_dir = sq_worktree_git_dir(pool, path);
    return git_dir ? git_dir
                   : sq_fail_null(err, SQ_EIO, "'%s' is not a worktree; move it away", path);
}

static bool add_at(sq_pool *pool, const sq_repo *repo, const char *path,
                   const sq_wanted_branch *branch, sq_error *err)
{
    const char *ref = sq_fmt(pool, "refs/heads/%s", branch->name);
    bool exists = sq_branch_tip(pool, repo, branch->name);
    if (!exists &&
        !sq_git(pool, repo->checkout, err, "update-ref", "--create-reflog", "-m",
                sq_fmt(pool, SQ_BRANCH_BIRTH "%d", branch->issue), ref, branch->start, ""))
        return false;
    if (sq_git(pool, repo->checkout, err, "worktree", "add", "--quiet", "--no-checkout", path,
               branch->name))
        return true;
    if (!exists && !sq_worktree_git_dir(pool, path))
        sq_git(pool, repo->checkout, NULL, "update-ref", "-d", ref, branch->start);
    return false;
}

/* Where the git folders of a lost worktree's submodules wait for the next: they may hold commits.
 */
static const char *parked_modules(sq_pool *pool, const sq_repo *repo, const char *branch)
{
    return sq_fmt(pool, "%s/sequant-modules-%s", repo->git_dir, sq_digest(pool, branch));
}

static const char *add_worktree(sq_pool *pool, const sq_repo *repo, int turn,
                                const sq_wanted_branch *branch, sq_error *err)
{
    const char *path = free_path(pool, repo, branch->name, err);
    if (!path || sq_crash_cleanup_note_adding(turn, path, err) < 0)
        return NULL;
    const char *git_dir =
        add_at(pool, repo, path, branch, err) ? git_dir_of(pool, path, err) : NULL;
    if (git_dir && sq_file_append(sq_path(pool, git_dir, UNFILLED), "", err) == 0) {
        sq_crash_cleanup_forget_adding(turn);
        rename(parked_modules(pool, repo, branch->name), sq_path(pool, git_dir, "modules"));
        return path;
    }
    sq_crash_cleanup_half_made_worktree(repo, turn);
    return NULL;
}

/* Touches only our own git folder. What is at `path` now is someone else's. */
static int forget_worktree(sq_pool *pool, const sq_repo *repo, const char *path, const char *branch,
                           sq_error *err)
{
    const char *registration = sq_worktree_registration(pool, repo->git_dir, path);
    if (!registration)
        return sq_fail(err, SQ_EIO, "the worktree '%s' is gone; run 'git worktree prune'", path);
    const char *modules = sq_path(pool, registration, "modules");
    const char *parked = parked_modules(pool, repo, branch);
    if (sq_dir_list(pool, modules).len && rename(modules, parked) < 0)
        return sq_fail(err, SQ_EIO, "cannot move '%s' to '%s'; move one away", modules, parked);
    return sq_remove(registration, err);
}

static const char *find_or_add(sq_pool *pool, const sq_repo *repo, int turn,
                               const sq_wanted_branch *branch, sq_error *err)
{
    if (branch->is_fresh && sq_branch_tip(pool, repo, branch->name))
        return sq_fail_null(err, SQ_EINPUT,
                            "someone has made a branch %s since this run began; run it again",
                            branch->name);
    sq_json *all = list_worktrees(pool, repo, err);
    sq_json *found = sq_json_find(all, "branch", branch->name);
    if (!all)
        return NULL;
    if (sq_json_bool(found, "main", false))
        return sq_fail_null(err, SQ_EBUSY,
                            "the branch %s is checked out in your own checkout, which Sequant "
                            "never changes; switch that to another branch",
                            branch->name);
    sq_worktree_recover(pool, repo, found);
    const char *path = sq_json_str(found, "path", NULL);
    if (path && !sq_json_get(found, "missing"))
        return path;
    if (path && forget_worktree(pool, repo, path, branch->name, err) < 0)
        return NULL;
    return add_worktree(pool, repo, turn, branch, err);
}

/* A checkout that was cut short left files that are missing or torn, and it is done again. If it
 * got as far as the index, a person could have worked there since, so that is saved first. */
static int fill(sq_pool *pool, const char *path, bool has_index, const char *mark, sq_error *err)
{
    const char *saved = has_index ? sq_git(pool, path, NULL, "stash", "create") : NULL;
    if ((!sq_blank(saved) && !sq_git(pool, path, err, "update-ref",
                                     sq_fmt(pool, SQ_RESCUED_REFS "%.12s", saved), saved)) ||
        sq_file_append(mark, "", err) < 0)
        return -1;
    sq_output output;
    sq_proc checkout = {
        .folder = path,
        .argv = SQ_STRINGS("checkout", "--quiet", "--force", "--no-recurse-submodules")};
    if (sq_git_check(pool, &checkout, &output, err) == 0)
        return sq_remove(mark, err);
    /* Git's own record of the files is written before the hook starts. */
    const char *git_dir = sq_path_parent(pool, mark);
    bool only_hook_failed = output.code > 0 && sq_exists(sq_path(pool, git_dir, "index")) &&
                            sq_git(pool, path, NULL, "diff", "--quiet", "HEAD", "--");
    return only_hook_failed && rename(mark, sq_path(pool, git_dir, HOOK_DUE)) == 0 ? 0 : -1;
}

int sq_worktree_retry_hook(sq_pool *pool, const char *path, const char *head, sq_error *err)
{
    const char *git_dir = sq_worktree_git_dir(pool, path);
    const char *mark = git_dir ? sq_path(pool, git_dir, HOOK_DUE) : NULL;
    if (!mark || !sq_exists(mark))
        return 0;
    const char *none = sq_fmt(pool, "%0*d", (int)strlen(head), 0);
    sq_output output;
    sq_proc hook = {.folder = path,
                    .argv = SQ_STRINGS("hook", "run", "--ignore-missing", "post-checkout", "--",
                                       none, head, "1")};
    if (sq_git_check(pool, &hook, &output, err) < 0 && output.code <= 0)
        return -1;
    sq_remove(mark, NULL);
    return output.code != 0;
}

static int ensure_files(sq_pool *pool, const char *path, const char *git_dir, bool *is_new,
                        sq_error *err)
{
    struct stat status;
    const char *index = sq_path(pool, git_dir, "index");
    const char *mark = sq_path(pool, git_dir, UNFILLED);
    bool has_index = stat(index, &status) == 0 && status.st_size > 0;
    if (!has_index && sq_remove(index, err) < 0) /* a power cut can leave it empty */
        return -1;
    *is_new = sq_exists(mark) || (!has_index && sq_dir_list(pool, path).len == 1);
    if (*is_new)
        return fill(pool, path, has_index, mark, err);
    return has_index || sq_git(pool, path, err, "reset", "--quiet") ? 0 : -1;
}

const char *sq_worktree_ensure(sq_pool *pool, const sq_repo *repo, const sq_wanted_branch *branch,
                               bool *is_new, sq_error *err)
{
    sq_crash_cleanup_branch_locks(repo, branch->name);
    int lock = sq_repo_lock(repo, err);
    const char *path = lock < 0 ? NULL : find_or_add(pool, repo, lock, branch, err);
    sq_fd_close(&lock);
    const char *git_dir = path ? git_dir_of(pool, path, err) : NULL;
    if (!git_dir)
        return NULL;
    sq_crash_cleanup_worktree_locks(repo, path);
    /* The files come after the lock, so that worktrees fill in parallel. */
    return ensure_files(pool, path, git_dir, is_new, err) == 0 ? sq_path_real(pool, path) : NULL;
}

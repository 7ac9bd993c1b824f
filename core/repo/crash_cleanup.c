#include "core/repo/crash_cleanup.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "core/os/process.h"
#include "core/os/stop.h"
#include "lib/command/modules.h"

enum {
    BRIEF_HOLD_MS = 1000,      /* an editor's own git library shows as no git process */
    LONG_HOLD_MS = 60 * 60000, /* where processes cannot be listed */
    PATIENCE_MS = 5000,
    LOOK_EVERY_MS = 50,
};

/* Git does not keep a lock file open, so its holder is any git that was running when it was made.
 * `git commit` holds one for as long as a person writes the message. */
static bool is_abandoned(const struct stat *lock, int64_t watched_ms, const char *const *folders)
{
    int64_t made_by_ms = (lock->st_mtime + 1) * 1000LL, age_ms = sq_clock_now_ms() - made_by_ms;
    if (age_ms < BRIEF_HOLD_MS && watched_ms < BRIEF_HOLD_MS)
        return false;
    int holder = sq_process_find("git", folders, made_by_ms);
    return holder == 0 || (holder < 0 && age_ms > LONG_HOLD_MS);
}

static bool is_unchanged(const char *path, const struct stat *before)
{
    struct stat now;
    return lstat(path, &now) == 0 && now.st_ino == before->st_ino &&
           now.st_mtime == before->st_mtime;
}

/* One that stays is left for git to name, with its own advice. Returns whether it removed it. */
static bool clear_lock(const char *path, const char *const *folders)
{
    struct stat lock;
    if (lstat(path, &lock) < 0)
        return false;
    for (int64_t since = sq_clock_steady_ms(); is_unchanged(path, &lock);) {
        int64_t watched_ms = sq_clock_steady_ms() - since;
        if (is_abandoned(&lock, watched_ms, folders))
            return is_unchanged(path, &lock) && unlink(path) == 0;
        if (watched_ms > PATIENCE_MS || !sq_stop_sleep(LOOK_EVERY_MS))
            break;
    }
    return false;
}

static bool clear_locks_under(sq_pool *pool, const char *folder, bool deep,
                              const char *const *folders)
{
    bool found = false;
    sq_list names = sq_dir_list(pool, folder);
    for (size_t i = 0; i < names.len; i++) {
        const char *path = sq_path(pool, folder, names.items[i]);
        if (sq_ends(path, ".lock")) {
            clear_lock(path, folders);
            found = true;
        } else if (deep && sq_is_dir(path)) {
            found |= clear_locks_under(pool, path, deep, folders);
        }
    }
    return found;
}

/* The checkout, the git folder, and each worktree. */
static sq_list all_folders(sq_pool *pool, const sq_repo *repo)
{
    sq_list folders = sq_list_new(pool);
    sq_list_add_all(&folders, SQ_STRINGS(repo->checkout, repo->git_dir));
    sq_list names = sq_dir_list(pool, sq_path(pool, repo->git_dir, "worktrees"));
    for (size_t i = 0; i < names.len; i++) {
        const char *link = sq_file_text(
            pool, sq_fmt(pool, "%s/worktrees/%s/gitdir", repo->git_dir, names.items[i]), PATH_MAX,
            NULL);
        if (sq_starts(link, "/"))
            sq_list_add(&folders, sq_path_parent(pool, link));
    }
    return folders;
}

static bool clear_shared_lock(sq_pool *pool, const sq_repo *repo, const char *name)
{
    const char *path = sq_path(pool, repo->git_dir, name);
    if (!sq_exists(path))
        return false;
    clear_lock(path, all_folders(pool, repo).items);
    return true;
}

/* Deleting any ref needs these, and a commit or a rebase deletes several. */
static bool clear_packed_locks(sq_pool *pool, const sq_repo *repo)
{
    bool drafted = clear_shared_lock(pool, repo, "packed-refs.new");
    return clear_shared_lock(pool, repo, "packed-refs.lock") || drafted;
}

void sq_crash_cleanup_branch_locks(const sq_repo *repo, const char *branch)
{
    sq_pool *pool = sq_pool_new();
    clear_shared_lock(pool, repo, sq_fmt(pool, "refs/heads/%s.lock", branch));
    clear_shared_lock(pool, repo, sq_fmt(pool, "refs/remotes/origin/%s.lock", branch));
    clear_packed_locks(pool, repo);
    sq_pool_free(pool);
}

void sq_crash_cleanup_worktree_locks(const sq_repo *repo, const char *worktree)
{
    sq_pool *pool = sq_pool_new();
    const char *git_dir = sq_modules_link(pool, worktree), *real = sq_path_real(pool, worktree);
    /* An agent can write the link to that folder. */
    git_dir = git_dir ? sq_path_real(pool, git_dir) : NULL;
    if (real && sq_starts(git_dir, sq_fmt(pool, "%s/worktrees/", repo->git_dir))) {
        clear_locks_under(pool, git_dir, false, SQ_STRINGS(real, git_dir));
        clear_locks_under(pool, sq_path(pool, git_dir, "rebase-merge"), false, SQ_STRINGS(real));
    }
    sq_pool_free(pool);
}

bool sq_crash_cleanup_fetch_locks(const sq_repo *repo)
{
    sq_pool *pool = sq_pool_new();
    bool found = clear_locks_under(pool, sq_path(pool, repo->git_dir, "refs/remotes/origin"), true,
                                   all_folders(pool, repo).items);
    found |= clear_packed_locks(pool, repo);
    found |= clear_shared_lock(pool, repo, "shallow.lock");
    sq_pool_free(pool);
    return found;
}

int sq_crash_cleanup_note_adding(int turn, const char *path, sq_error *err)
{
    if (lseek(turn, 0, SEEK_SET) < 0 || sq_fd_write(turn, path, strlen(path) + 1) < 0)
        return sq_fail(err, SQ_EIO, "cannot make the worktree '%s': %s", path, strerror(errno));
    return 0;
}

void sq_crash_cleanup_forget_adding(int turn)
{
    int rc = ftruncate(turn, 0);
    (void)rc; /* a note that stays costs the next holder a look */
}

/* Git names its own folder for a worktree after the path's last part, with a number if that is
 * taken. Only a checkout writes the index, so nobody has worked in one that has none. */
static bool is_half_made(sq_pool *pool, const char *folder, const char *path)
{
    const char *link = sq_file_text(pool, sq_path(pool, folder, "gitdir"), PATH_MAX, NULL);
    const char *real = sq_path_real(pool, path);
    return sq_starts(sq_path_name(folder), sq_path_name(path)) &&
           !sq_exists(sq_path(pool, folder, "index")) &&
           (!sq_ends(link, "\n") || sq_eq(link, sq_fmt(pool, "%s/.git\n", real ? real : path)));
}

static void undo_adding(sq_pool *pool, const sq_repo *repo, const char *path)
{
    const char *root = sq_path(pool, repo->git_dir, "worktrees");
    sq_list names = sq_dir_list(pool, root);
    for (size_t i = 0; i < names.len; i++)
        if (is_half_made(pool, sq_path(pool, root, names.items[i]), path))
            sq_remove(sq_path(pool, root, names.items[i]), NULL);
    const char *git_dir = sq_modules_link(pool, path);
    if (!git_dir || !sq_exists(sq_path(pool, git_dir, "HEAD")))
        unlink(sq_path(pool, path, ".git"));
    rmdir(path); /* only if nothing is in it */
}

void sq_crash_cleanup_half_made_worktree(const sq_repo *repo, int turn)
{
    char path[PATH_MAX];
    ssize_t got = pread(turn, path, sizeof path, 0);
    if (got <= 0)
        return;
    sq_pool *pool = sq_pool_new();
    if (path[0] == '/' && memchr(path, '\0', (size_t)got))
        undo_adding(pool, repo, path);
    sq_crash_cleanup_forget_adding(turn);
    sq_pool_free(pool);
}

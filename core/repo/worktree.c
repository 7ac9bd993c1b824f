#include "core/repo/worktree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/repo/mend.h"
#include "util/call.h"
#include "util/error.h"
#include "util/file.h"

#define PREFIX "feature/"
/* In a worktree's git folder, until all its files have been checked out. */
#define UNFILLED "sequant-unfilled"
enum { SLUG_MAX = 50 };

static char *name_branch(sq_pool *pool, int issue, const char *title)
{
    char *lower = sq_lower(pool, title);
    for (char *c = lower; *c; c++)
        if (!(*c >= 'a' && *c <= 'z') && !(*c >= '0' && *c <= '9'))
            *c = '-';
    const char *slug = sq_join(pool, sq_split(pool, lower, "-").items, "-");
    return sq_fmt(pool, PREFIX "%d-%.*s", issue, SLUG_MAX, slug);
}

char *sq_branch_pattern(sq_pool *pool, int issue)
{
    return sq_fmt(pool, PREFIX "%d-*", issue);
}

int sq_branch_issue(const char *branch)
{
    char *end;
    if (!sq_starts(branch, PREFIX) || !strspn(branch + strlen(PREFIX), "123456789"))
        return 0;
    long issue = strtol(branch + strlen(PREFIX), &end, 10);
    return *end == '-' && issue <= INT_MAX ? (int)issue : 0;
}

sq_list sq_branch_list(sq_pool *pool, const sq_repo *repo)
{
    static const char *const places[] = {"refs/heads/", "refs/remotes/origin/"};
    const char *refs =
        sq_git(pool, repo->checkout, NULL, "for-each-ref", "--sort=-committerdate",
               "--format=%(refname)", "refs/heads/feature", "refs/remotes/origin/feature");
    sq_list lines = sq_lines(pool, refs ? refs : ""), names = sq_list_new(pool);
    for (size_t place = 0; place < SQ_COUNT(places); place++)
        for (size_t i = 0; i < lines.len; i++)
            if (sq_starts(lines.items[i], places[place]))
                sq_list_add(&names, lines.items[i] + strlen(places[place]));
    return names;
}

const char *sq_branch_choose(sq_pool *pool, const sq_list *existing, int issue, const char *title)
{
    for (size_t i = 0; i < existing->len; i++)
        if (sq_branch_issue(existing->items[i]) == issue)
            return existing->items[i];
    return name_branch(pool, issue, title);
}

char *sq_branch_tip(sq_pool *pool, const sq_repo *repo, const char *branch)
{
    return sq_git_ref(pool, repo->git_dir, sq_fmt(pool, "refs/heads/%s", branch));
}

const char *sq_worktree_git_dir(sq_pool *pool, const char *worktree)
{
    static const char lead[] = "gitdir: ";
    sq_buf text = sq_buf_new(pool);
    if (sq_file_read(&text, sq_path(pool, worktree, ".git"), 65536, NULL) < 0 ||
        !sq_starts(text.data, lead))
        return NULL;
    return sq_path(pool, worktree, sq_trim(pool, text.data + strlen(lead)));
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

static void set_branch(sq_json *worktree, const char *branch)
{
    sq_json_put(worktree, "branch:s", branch);
    int issue = sq_branch_issue(branch);
    if (sq_starts(branch, SQ_PULL_BRANCH))
        sq_issue_number(&issue, branch + strlen(SQ_PULL_BRANCH), NULL);
    if (issue)
        sq_json_put(worktree, "issue:i", issue);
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
            else if (!sq_exists(sq_path(pool, line + strlen("worktree "), ".git")))
                sq_json_put(last, "missing:b", true);
            sq_json_push(all, last);
        } else if (sq_starts(line, "branch refs/heads/")) {
            set_branch(last, line + strlen("branch refs/heads/"));
        } else if (sq_eq(line, "detached")) {
            set_branch(last, branch_being_rebased(pool, sq_json_str(last, "path", "")));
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

/* Repositories in one parent folder share worktrees/, so another may have taken the usual name. */
static const char *free_path(sq_pool *pool, const sq_repo *repo, const char *branch, sq_error *err)
{
    const char *root = sq_path(pool, sq_path_parent(pool, repo->checkout), "worktrees");
    if (access(sq_exists(root) ? root : sq_path_parent(pool, root), W_OK) < 0)
        return sq_fail_null(err, SQ_EIO,
                            "worktrees go in '%s', which you cannot write; have it made as a "
                            "folder of yours, or move the repository into one",
                            root);
    const char *usual = sq_path(pool, root, branch);
    if (!sq_dir_list(pool, usual).len)
        return usual;
    const char *other = sq_fmt(pool, "%s/%s/%s", root, sq_path_name(repo->checkout), branch);
    if (!sq_dir_list(pool, other).len)
        return other;
    return sq_fail_null(err, SQ_EINPUT,
                        "'%s' and '%s' both hold files and neither is the worktree of %s; move "
                        "one away",
                        usual, other, branch);
}

static const char *git_dir_of(sq_pool *pool, const char *path, sq_error *err)
{
    const char *git_dir = sq_worktree_git_dir(pool, path);
    return git_dir ? git_dir
                   : sq_fail_null(err, SQ_EIO, "'%s' is not a worktree; move it away", path);
}

static bool add_at(sq_pool *pool, const sq_repo *repo, const char *path, const char *branch,
                   const char *start, sq_error *err)
{
    if (sq_branch_tip(pool, repo, branch))
        return sq_git(pool, repo->checkout, err, "worktree", "add", "--quiet", "--no-checkout",
                      path, branch);
    if (sq_git(pool, repo->checkout, err, "worktree", "add", "--quiet", "--no-checkout",
               "--no-track", "-b", branch, path, start))
        return true;
    /* Git makes the branch first, and leaves it when the rest fails. */
    if (!sq_worktree_git_dir(pool, path))
        sq_git(pool, repo->checkout, NULL, "update-ref", "-d",
               sq_fmt(pool, "refs/heads/%s", branch), start);
    return false;
}

static const char *add_worktree(sq_pool *pool, const sq_repo *repo, int turn, const char *branch,
                                const char *start, sq_error *err)
{
    const char *path = free_path(pool, repo, branch, err);
    if (!path || sq_mend_note_adding(turn, path, err) < 0)
        return NULL;
    const char *git_dir =
        add_at(pool, repo, path, branch, start, err) ? git_dir_of(pool, path, err) : NULL;
    if (git_dir && sq_file_append(sq_path(pool, git_dir, UNFILLED), "", err) == 0) {
        sq_mend_forget_adding(turn);
        return path;
    }
    sq_mend_adding(repo, turn);
    return NULL;
}

static const char *find_or_add(sq_pool *pool, const sq_repo *repo, int turn, const char *branch,
                               const char *start, sq_error *err)
{
    sq_json *all = list_worktrees(pool, repo, err);
    sq_json *found = sq_json_find(all, "branch", branch);
    const char *path = sq_json_str(found, "path", NULL);
    if (!all)
        return NULL;
    if (sq_json_bool(found, "main", false))
        return sq_fail_null(err, SQ_EBUSY,
                            "the branch %s is checked out in your own checkout, which Sequant "
                            "never changes; switch that to another branch",
                            branch);
    if (!sq_json_bool(found, "missing", false))
        return path ? path : add_worktree(pool, repo, turn, branch, start, err);
    if (!sq_git(pool, repo->checkout, err, "worktree", "remove", "--force", "--force", path))
        return NULL;
    return add_worktree(pool, repo, turn, branch, start, err);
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
    if (sq_git(pool, path, err, "checkout", "--quiet", "--force", "--no-recurse-submodules"))
        return sq_remove(mark, err);
    if (sq_git(pool, path, NULL, "diff", "--quiet", "HEAD", "--")) /* only its hook failed */
        sq_remove(mark, NULL);
    return -1;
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

const char *sq_worktree_ensure(sq_pool *pool, const sq_repo *repo, const char *branch,
                               const char *start, bool *is_new, sq_error *err)
{
    sq_mend_branch_locks(repo, branch);
    int lock = sq_repo_lock(repo, err);
    const char *path = lock < 0 ? NULL : find_or_add(pool, repo, lock, branch, start, err);
    sq_fd_close(&lock);
    const char *git_dir = path ? git_dir_of(pool, path, err) : NULL;
    if (!git_dir)
        return NULL;
    sq_mend_worktree_locks(repo, path);
    /* The files come after the lock, so that worktrees fill in parallel. */
    return ensure_files(pool, path, git_dir, is_new, err) == 0 ? sq_path_real(pool, path) : NULL;
}

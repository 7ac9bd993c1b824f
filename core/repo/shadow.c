#include "core/repo/shadow.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/repo/sign.h"
#include "core/repo/worktree.h"
#include "util/error.h"
#include "util/file.h"

enum { REF_BYTES = 4096, LOG_BYTES = 1 << 20, SWEEP_DEPTH = 16 };

/* A shadow holds refs/, logs/, branch/ (in place of the folder of the branch's ref), and the file
 * `start` with the commit and the name of that ref. */
static const char *shadow_of(sq_pool *pool, const sq_repo *repo, const char *own)
{
    return sq_fmt(pool, "%s/sequant-refs/%s", repo->git_dir, sq_path_name(own));
}

static const char *own_folder(sq_pool *pool, const sq_repo *repo, const char *worktree)
{
    const char *named = sq_worktree_git_dir(pool, worktree);
    const char *own = named ? sq_path_real(pool, named) : NULL;
    const char *all = sq_path_real(pool, sq_path(pool, repo->git_dir, "worktrees"));
    return own && sq_eq(sq_path_parent(pool, own), all) ? own : NULL;
}

static const char *commit_at(sq_pool *pool, const char *text)
{
    text = text ? text + strspn(text, " ") : "";
    size_t digits = strspn(text, "0123456789abcdef");
    return digits == 40 || digits == 64 ? sq_dup_n(pool, text, digits) : NULL;
}

static const char *read_ref(sq_pool *pool, const char *path)
{
    return commit_at(pool, sq_is_file(path) ? sq_file_text(pool, path, REF_BYTES, NULL) : NULL);
}

void sq_shadow_git_folder(sq_view *view, const sq_repo *repo)
{
    sq_view_rebuild(view, repo->git_dir, SQ_PRIVATE, SQ_STRINGS("sequant-*", "*.lock"));
}

void sq_shadow_config(sq_view *view, const sq_repo *repo, const char *copy)
{
    sq_pool *pool = view->pool;
    /* Git replaces the file, which it can do at the end of a link, but not to a mount. */
    const char *place = sq_path(pool, repo->git_dir, "sequant-config");
    sq_view_put(view, place, sq_path_parent(pool, copy), SQ_WRITE);
    sq_view_link(view, sq_path(pool, repo->git_dir, "config"),
                 sq_path(pool, place, sq_path_name(copy)));
    sq_view_put(view, sq_path(pool, repo->git_dir, "hooks"), NULL, SQ_PRIVATE);
}

void sq_shadow_large_files(sq_view *view, const sq_repo *repo)
{
    const char *temporary = sq_path(view->pool, repo->git_dir, "lfs/tmp");
    if (sq_is_dir(sq_path_parent(view->pool, temporary)) && sq_dir_make(temporary, NULL) == 0)
        sq_view_set(view, temporary, SQ_PRIVATE);
}

static void show_subfolders(sq_view *view, const char *folder)
{
    sq_list names = sq_dir_list(view->pool, folder);
    for (size_t i = 0; i < names.len; i++) {
        const char *path = sq_path(view->pool, folder, names.items[i]);
        if (sq_is_dir(path))
            sq_view_put(view, path, path, SQ_READ);
    }
}

static int copy_refs(sq_pool *pool, const char *from, const char *to, sq_error *err)
{
    sq_list names = sq_dir_list(pool, from);
    for (size_t i = 0; i < names.len; i++) {
        const char *commit = read_ref(pool, sq_path(pool, from, names.items[i]));
        if (commit && !sq_ends(names.items[i], ".lock") &&
            sq_file_append(sq_path(pool, to, names.items[i]), sq_fmt(pool, "%s\n", commit), err) <
                0)
            return -1;
    }
    return sq_dir_make(to, err);
}

static int shadow_branch(sq_view *view, const sq_repo *repo, const char *own, const char *branch,
                         sq_error *err)
{
    sq_pool *pool = view->pool;
    const char *shadow = shadow_of(pool, repo, own), *ref = sq_fmt(pool, "refs/heads/%s", branch);
    const char *real = sq_path_parent(pool, sq_path(pool, repo->git_dir, ref));
    const char *copy = sq_path(pool, shadow, "branch"), *refs = sq_path(pool, shadow, "refs");
    const char *logs = sq_path(pool, shadow, "logs");
    if (sq_dir_make(real, err) < 0 || sq_dir_make(refs, err) < 0 || sq_dir_make(logs, err) < 0 ||
        copy_refs(pool, real, copy, err) < 0)
        return -1;
    const char *tip = read_ref(pool, sq_path(pool, copy, sq_path_name(ref)));
    if (!tip && !(tip = sq_branch_tip(pool, repo, branch)))
        return sq_fail(err, SQ_ENOTFOUND, "the branch %s is gone", branch);
    sq_view_put(view, sq_path(pool, repo->git_dir, "refs"), refs, SQ_WRITE);
    sq_view_put(view, sq_path(pool, repo->git_dir, "logs"), logs, SQ_WRITE);
    sq_view_put(view, real, copy, SQ_WRITE);
    show_subfolders(view, real);
    return sq_file_write_text(sq_path(pool, shadow, "start"), sq_fmt(pool, "%s %s", tip, ref), err);
}

/* A partial clone writes packs whenever it lacks a file, and can fetch them again. */
static void open_objects(sq_view *view, const sq_repo *repo)
{
    sq_pool *pool = view->pool;
    const char *packs = sq_path(pool, repo->git_dir, "objects/pack");
    const char *info = sq_path(pool, repo->git_dir, "objects/info");
    sq_dir_make(info, NULL);
    sq_view_set(view, sq_path(pool, repo->git_dir, "objects"), SQ_WRITE);
    sq_view_set(view, sq_path(pool, repo->git_dir, "lfs"), SQ_WRITE);
    sq_view_set(view, info, SQ_READ);
    if (!sq_git_is_partial(pool, repo->git_dir))
        sq_view_set(view, packs, SQ_READ);
}

/* What is missing could be made, so it is made first. An empty file means the same to git. */
static int pin(sq_view *view, const char *folder, const char *name, bool is_folder, sq_error *err)
{
    const char *path = sq_path(view->pool, folder, name);
    if (!sq_exists(path) &&
        (is_folder ? sq_dir_make(path, err) : sq_file_append(path, "", err)) < 0)
        return -1;
    sq_view_set(view, path, SQ_READ);
    return 0;
}

int sq_shadow_open(sq_view *view, const sq_repo *repo, const char *worktree, const char *branch,
                   sq_error *err)
{
    sq_pool *pool = view->pool;
    const char *own = own_folder(pool, repo, worktree),
               *refs = sq_path(pool, repo->git_dir, "refs");
    if (!own)
        return 0;
    if (branch && sq_shadow_close(repo, worktree, err) < 0)
        return -1;
    if (sq_exists(sq_path(pool, worktree, ".gitattributes")) && sq_path_which(pool, "git-lfs"))
        sq_dir_make(sq_path(pool, repo->git_dir, "lfs"), NULL);
    /* Private, and not read-only, since git takes packed-refs.lock to delete any ref at all. */
    sq_shadow_git_folder(view, repo);
    open_objects(view, repo);
    sq_view_put(view, sq_path(pool, repo->git_dir, "logs"), NULL, SQ_PRIVATE);
    sq_view_put(view, refs, NULL, SQ_PRIVATE); /* a stash of its own */
    show_subfolders(view, refs);
    sq_view_set(view, own, SQ_WRITE);
    /* Through any of these, our own git would be given a configuration of the command's making. */
    if (pin(view, own, "commondir", false, err) < 0 || pin(view, own, "gitdir", false, err) < 0 ||
        pin(view, own, "config.worktree", false, err) < 0 ||
        pin(view, own, "modules", true, err) < 0 ||
        pin(view, repo->git_dir, "packed-refs", false, err) < 0)
        return -1;
    bool has_ref_files = sq_is_dir(sq_path(pool, refs, "heads"));
    return branch && has_ref_files ? shadow_branch(view, repo, own, branch, err) : 0;
}

/* Our git would write through a link in the worktree's own git folder, or wait for ever on a pipe.
 */
static void remove_traps(sq_pool *pool, const char *folder, int depth)
{
    sq_list names = sq_dir_list(pool, folder);
    for (size_t i = 0; i < names.len; i++) {
        struct stat status;
        const char *path = sq_path(pool, folder, names.items[i]);
        if (lstat(path, &status) < 0 || S_ISREG(status.st_mode))
            continue;
        if (!S_ISDIR(status.st_mode) || depth == SWEEP_DEPTH)
            sq_remove(path, NULL);
        else if (depth || !sq_eq(names.items[i], "modules"))
            remove_traps(pool, path, depth + 1);
    }
}

static int keep(sq_pool *pool, const sq_repo *repo, const char *commit, sq_error *err)
{
    const char *name = sq_fmt(pool, SQ_RESCUED_REFS "%.12s", commit);
    return sq_git(pool, repo->checkout, err, "update-ref", name, commit) ? 0 : -1;
}

/* Each line of the log has the stash before, and then a new one. */
static int keep_stashes(sq_pool *pool, const sq_repo *repo, const char *shadow, sq_error *err)
{
    const char *path = sq_path(pool, shadow, "logs/refs/stash");
    const char *log = sq_is_file(path) ? sq_file_text(pool, path, LOG_BYTES, NULL) : NULL;
    sq_list lines = sq_split(pool, log ? log : "", "\n");
    for (size_t i = 0; i < lines.len; i++) {
        const char *stash = commit_at(pool, strchr(lines.items[i], ' '));
        if (stash && keep(pool, repo, stash, err) < 0 && sq_git_commit(pool, repo->checkout, stash))
            return -1;
    }
    return 0;
}

/* A branch that the command made goes with the shadow. If the worktree is on one, its commits
 * become those of `ref`; if that would drop any of ref's own, the worktree is left detached at
 * them. */
static int leave_new_branch(sq_pool *pool, const sq_repo *repo, const char *own, const char *ref,
                            sq_error *err)
{
    const char *head = sq_path(pool, own, "HEAD");
    const char *text = sq_file_text(pool, head, REF_BYTES, NULL);
    const char *lead = sq_fmt(pool, "ref: %s/", sq_path_parent(pool, ref));
    const char *name = sq_starts(text, lead) ? sq_trim(pool, text + strlen(lead)) : NULL;
    if (!name || sq_eq(name, sq_path_name(ref)) || !sq_path_is_inside(name))
        return 0;
    const char *folder = sq_path(pool, shadow_of(pool, repo, own), "branch");
    const char *ours = sq_path(pool, folder, sq_path_name(ref)), *tip = read_ref(pool, ours);
    const char *theirs = read_ref(pool, sq_path(pool, folder, name));
    if (!theirs)
        return 0;
    if (!sq_git_is_ancestor(repo->checkout, tip ? tip : ref, theirs))
        return sq_file_write_text(head, sq_fmt(pool, "%s\n", theirs), err);
    if (sq_file_write_text(ours, theirs, err) < 0)
        return -1;
    return sq_file_write_text(head, sq_fmt(pool, "ref: %s\n", ref), err);
}

static int take_over(sq_pool *pool, const sq_repo *repo, const char *own, const char *start,
                     const char *ref, sq_error *err)
{
    const char *shadow = shadow_of(pool, repo, own);
    remove_traps(pool, shadow, 0);
    if (keep_stashes(pool, repo, shadow, err) < 0 ||
        leave_new_branch(pool, repo, own, ref, err) < 0)
        return -1;
    const char *tip = read_ref(pool, sq_fmt(pool, "%s/branch/%s", shadow, sq_path_name(ref)));
    if (!tip || sq_eq(tip, start))
        return 0;
    const char *final = sq_sign_new_commits(pool, repo, tip, start);
    if (sq_git(pool, repo->checkout, err, "update-ref", "-m", "sequant: the agent's commits", ref,
               final, start))
        return 0;
    const char *now = sq_git_commit(pool, repo->checkout, ref);
    if (!now || sq_eq(now, start))
        return sq_git_commit(pool, repo->checkout, tip) || !now ? -1 : 0;
    /* We did this before a crash, or a person has committed since. The files are still there. */
    return sq_eq(now, final) ? 0 : keep(pool, repo, tip, err);
}

int sq_shadow_close(const sq_repo *repo, const char *worktree, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    const char *own = own_folder(pool, repo, worktree);
    const char *shadow = own ? shadow_of(pool, repo, own) : NULL;
    int rc = 0;
    if (own) {
        remove_traps(pool, own, 0);
        rmdir(sq_path(pool, own, "modules")); /* git will not remove a worktree that has one */
    }
    if (shadow && sq_exists(shadow)) {
        const char *text = sq_file_text(pool, sq_path(pool, shadow, "start"), REF_BYTES, NULL);
        sq_list start = sq_split(pool, text ? text : "", " ");
        if (start.len == 2)
            rc = take_over(pool, repo, own, start.items[0], start.items[1], err);
        if (rc == 0)
            rc = sq_remove(shadow, err);
    }
    sq_pool_free(pool);
    return rc;
}

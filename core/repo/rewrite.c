#include "core/repo/rewrite.h"

#include <string.h>
#include <unistd.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "core/repo/history.h"
#include "core/repo/worktree.h"

typedef struct undoing {
    sq_pool *pool;
    const char *worktree, *git_dir;
    sq_json *touched; /* by path */
    sq_error *err;
} undoing;

sq_json *sq_rewrite_intent(sq_pool *pool, const char *worktree, const char *onto, sq_error *err)
{
    sq_list dirty;
    const char *from = sq_git(pool, worktree, err, "rev-parse", "--verify", "HEAD");
    if (!from || sq_history_dirty(&dirty, pool, worktree, NULL, err) < 0)
        return NULL;
    return sq_json_make(pool, "from:s onto:s dirty:j", from, onto,
                        sq_json_new_strings(pool, dirty.items));
}

static const char *read_mark(const undoing *u, const char *name)
{
    const char *text = sq_file_text(u->pool, sq_path(u->pool, u->git_dir, name), 4096, NULL);
    return text ? sq_trim(u->pool, text) : NULL;
}

/* Whether it came to its end, or a person has since begun something of their own. */
static bool is_over(const undoing *u, const char *ref, const char *tip, const sq_json *intent)
{
    const char *onto = read_mark(u, "rebase-merge/onto"), *merging = read_mark(u, "MERGE_HEAD");
    const char *aim = sq_blank(onto) ? merging : onto;
    if (!sq_blank(aim))
        return !sq_json_is(intent, "onto", aim);
    if (merging || sq_exists(sq_path(u->pool, u->git_dir, "rebase-merge")))
        return false;
    return !sq_json_is(intent, "from", tip) ||
           !sq_eq(read_mark(u, "HEAD"), sq_fmt(u->pool, "ref: %s", ref));
}

static int find_touched(undoing *u, const sq_json *intent)
{
    sq_list paths, dirty = sq_json_strings(u->pool, sq_json_arr(intent, "dirty"));
    const char *range = sq_fmt(u->pool, "%s...%s", sq_json_str(intent, "from", ""),
                               sq_json_str(intent, "onto", ""));
    if (sq_git_records(&paths, u->pool, u->worktree,
                       SQ_STRINGS("log", "-z", "--format=", "--name-only", "--no-renames",
                                  "--no-show-signature", "--diff-merges=separate",
                                  "--end-of-options", range, "--"),
                       u->err) < 0)
        return -1;
    u->touched = sq_json_new_obj(u->pool);
    for (size_t i = 0; i < paths.len; i++)
        sq_json_set(u->touched, paths.items[i], sq_json_new_bool(u->pool, true));
    for (size_t i = 0; i < dirty.len; i++) /* git refuses to touch those */
        sq_json_remove(u->touched, dirty.items[i]);
    return 0;
}

/* Those of the touched paths that differ from HEAD, each ending in a NUL. */
static int find_changed(sq_buf *changed, const undoing *u)
{
    sq_list dirty;
    *changed = sq_buf_new(u->pool);
    if (sq_history_dirty(&dirty, u->pool, u->worktree, NULL, u->err) < 0)
        return -1;
    for (size_t i = 0; i < dirty.len; i++)
        if (sq_json_get(u->touched, dirty.items[i]))
            sq_buf_add_n(changed, dirty.items[i], strlen(dirty.items[i]) + 1);
    return 0;
}

/* `paths` and `index` are optional. */
static const char *run_git(const undoing *u, const char *const *args, const sq_buf *paths,
                           const char *index)
{
    sq_output output;
    sq_proc git = {.argv = args,
                   .folder = u->worktree,
                   .env = SQ_STRINGS("GIT_LITERAL_PATHSPECS=1",
                                     index ? sq_fmt(u->pool, "GIT_INDEX_FILE=%s", index) : NULL),
                   .input = paths ? paths->data : NULL,
                   .input_length = paths ? paths->len : 0};
    return sq_git_check(u->pool, &git, &output, u->err) == 0 ? sq_trim(u->pool, output.out.data)
                                                             : NULL;
}

static const char *rescue(const undoing *u, const char *head, const sq_buf *changed)
{
    const char *folder = sq_dir_temp(u->pool, "rescue", u->err);
    const char *index = folder ? sq_path(u->pool, folder, "index") : NULL;
    if (!index || !run_git(u, SQ_STRINGS("read-tree", head), NULL, index) ||
        !run_git(u, SQ_STRINGS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
                 changed, index))
        return NULL;
    const char *tree = run_git(u, SQ_STRINGS("write-tree"), NULL, index);
    const char *commit = tree ? sq_git(u->pool, u->worktree, u->err, "commit-tree", "-p", head,
                                       "-m", "The files after an interrupted rebase or merge", tree)
                              : NULL;
    const char *ref = commit ? sq_fmt(u->pool, SQ_RESCUED_REFS "%.12s", commit) : NULL;
    return ref && sq_git(u->pool, u->worktree, u->err, "update-ref", ref, commit) ? ref : NULL;
}

static int put_back(const undoing *u, const sq_buf *changed)
{
    sq_list added;
    sq_buf left;
    if (!run_git(u, SQ_STRINGS("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"),
                 changed, NULL) ||
        sq_git_records(&added, u->pool, u->worktree,
                       SQ_STRINGS("ls-files", "-z", "--others", "--exclude-standard"), u->err) < 0)
        return -1;
    for (size_t i = 0; i < added.len; i++)
        if (sq_json_get(u->touched, added.items[i]))
            unlink(sq_path(u->pool, u->worktree, added.items[i]));
    if (find_changed(&left, u) < 0)
        return -1;
    return run_git(u, SQ_STRINGS("checkout-index", "--force", "-u", "-z", "--stdin"), &left, NULL)
               ? 0
               : -1;
}

/* Last, so that an undoing which is itself cut short is begun again. */
static int remove_marks(const undoing *u)
{
    static const char *const marks[] = {"REBASE_HEAD", "CHERRY_PICK_HEAD", "AUTO_MERGE",
                                        "MERGE_MSG",   "MERGE_MODE",       "MERGE_HEAD",
                                        "rebase-merge"};
    for (size_t i = 0; i < SQ_COUNT(marks); i++)
        if (sq_remove(sq_path(u->pool, u->git_dir, marks[i]), u->err) < 0)
            return -1;
    return 0;
}

int sq_rewrite_undo(const char **rescued, sq_pool *pool, const char *worktree, const char *branch,
                    const sq_json *intent, sq_error *err)
{
    undoing u = {pool, worktree, sq_worktree_git_dir(pool, worktree), NULL, err};
    const char *ref = sq_fmt(pool, "refs/heads/%s", branch);
    const char *tip = sq_git(pool, worktree, err, "rev-parse", "--verify", ref);
    const char *head = tip ? sq_git(pool, worktree, err, "rev-parse", "--verify", "HEAD") : NULL;
    sq_buf changed;
    *rescued = NULL;
    if (!head)
        return -1;
    if (!u.git_dir || is_over(&u, ref, tip, intent))
        return 0;
    if (find_touched(&u, intent) < 0 || !sq_git(pool, worktree, err, "symbolic-ref", "HEAD", ref) ||
        find_changed(&changed, &u) < 0)
        return -1;
    if ((changed.len || !sq_eq(head, tip)) && !(*rescued = rescue(&u, head, &changed)))
        return -1;
    return changed.len && put_back(&u, &changed) < 0 ? -1 : remove_marks(&u);
}

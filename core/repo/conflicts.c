#include "core/repo/conflicts.h"

#include <string.h>

#include <sequant/kit/error.h>

static const char signs[] = "<|=>";
enum { SIGN_COUNT = sizeof signs - 1 };

typedef struct merge {
    sq_pool *pool;
    const char *worktree, *commit, *ours, *theirs;
    sq_error *err;
} merge;

/* A row of equals signs under a line of its own length underlines a heading. */
static int count_markers(const sq_list *lines, char sign, size_t width)
{
    int count = 0;
    for (size_t i = 0; lines->items[i]; i++) {
        const char *line = lines->items[i];
        if (strspn(line, (char[]){sign, '\0'}) != width)
            continue;
        if (sign == '=')
            count += !line[width] && !(i && strlen(lines->items[i - 1]) == width);
        else
            count += !line[width] || line[width] == ' ';
    }
    return count;
}

/* `raw` is the file as git leaves it, where each conflict ends with the name of their commit. */
static bool keeps_markers(const merge *m, const char *raw, const char *resolved)
{
    sq_list before = sq_lines(m->pool, raw), after = sq_lines(m->pool, resolved);
    size_t width = 0;
    int conflicts = 0;
    for (const char **line = before.items; *line; line++) {
        if (**line == '>' &&
            sq_starts(*line + strspn(*line, ">"), sq_fmt(m->pool, " %s", m->theirs))) {
            width = strspn(*line, ">");
            conflicts++;
        }
    }
    for (size_t i = 0; conflicts && i < SIGN_COUNT; i++) {
        int own = count_markers(&before, signs[i], width) - conflicts;
        if (count_markers(&after, signs[i], width) > (own > 0 ? own : 0))
            return true;
    }
    return false;
}

/* The last marker of a merge of ours names their commit, wherever the file has been moved. */
static const char *find_labelled(const merge *m)
{
    sq_list found;
    sq_git_records(&found, m->pool, m->worktree,
                   SQ_STRINGS("grep", "-z", "-l", "--no-color", "--no-recurse-submodules", "-E",
                              sq_fmt(m->pool, "^>+ %s", m->theirs), m->commit, "--"),
                   NULL);
    return found.len ? found.items[0] + strlen(m->commit) + strlen(":") : NULL;
}

static int examine(const char **file, const merge *m)
{
    sq_output output;
    sq_proc again = {.argv = SQ_STRINGS("merge-tree", "--write-tree", "-z", "--name-only",
                                        "--no-messages", "--allow-unrelated-histories", m->ours,
                                        m->theirs),
                     .folder = m->worktree};
    if (sq_git_run(m->pool, &again, &output, m->err) < 0)
        return -1;
    sq_list rows = sq_records(m->pool, &output.out); /* the tree, then the files in conflict */
    if (output.code > 1 || !rows.len)
        return sq_fail(m->err, SQ_EIO, "cannot look for conflict markers in %.12s: %s", m->commit,
                       output.errors.data);
    *file = output.code ? find_labelled(m) : NULL;
    for (size_t i = 1; i < rows.len && !*file; i++) {
        sq_list names = sq_list_new(m->pool);
        sq_list_add_all(&names, SQ_STRINGS(sq_fmt(m->pool, "%s:%s", rows.items[0], rows.items[i]),
                                           sq_fmt(m->pool, "%s:%s", m->commit, rows.items[i])));
        const sq_blob *blobs = sq_git_blobs(m->pool, m->worktree, &names, m->err);
        if (!blobs)
            return -1;
        if (blobs[0].data && blobs[1].data && keeps_markers(m, blobs[0].data, blobs[1].data))
            *file = rows.items[i];
    }
    return 0;
}

static int find_in_plain_commits(sq_unresolved *out, sq_pool *pool, const char *worktree,
                                 const char *const *range, const char *merged, sq_error *err)
{
    sq_list args = sq_list_new(pool), rows;
    sq_list_add_all(&args, SQ_STRINGS("log", "-z", "--reverse", "--format=%H", "--name-only",
                                      "--text", "--no-show-signature", "--no-textconv",
                                      sq_fmt(pool, "-G^>+ %s", merged)));
    sq_list_add_all(&args, range);
    if (sq_git_records(&rows, pool, worktree, args.items, err) < 0)
        return -1;
    if (rows.len > 1)
        *out = (sq_unresolved){rows.items[0], sq_trim(pool, rows.items[1])};
    return 0;
}

int sq_conflicts_find(sq_unresolved *out, sq_pool *pool, const char *worktree,
                      const char *const *range, const char *merged, sq_error *err)
{
    sq_list args = sq_list_new(pool);
    sq_list_add_all(&args, SQ_STRINGS("rev-list", "--merges", "--parents"));
    sq_list_add_all(&args, range);
    const char *listed = sq_git_text(pool, worktree, args.items, err);
    *out = (sq_unresolved){0};
    if (!listed)
        return -1;
    for (const char **line = sq_split(pool, listed, "\n").items; *line && !out->file; line++) {
        sq_list ids = sq_split(pool, *line, " ");
        merge m = {pool, worktree, ids.items[0], ids.items[1], ids.items[2], err};
        if (examine(&out->file, &m) < 0)
            return -1;
        out->commit = out->file ? m.commit : NULL;
    }
    return merged && !out->file ? find_in_plain_commits(out, pool, worktree, range, merged, err)
                                : 0;
}

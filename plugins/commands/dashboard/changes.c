/* The diff that an issue's page shows. */
#include <string.h>

#include <sequant/kit/git.h>

#include "board.h"

/* Each file has a limit of its own, so that a lock file cannot crowd out the code after it. */
enum { DIFF_MAX = 1 << 20, FILE_MAX = 256 << 10, FILE_LINES_MAX = 3000 };

typedef struct reader {
    const char *at, *end;
    sq_buf kept;
} reader;

static bool is_commit_id(const char *text)
{
    return *text && !text[strspn(text, "0123456789abcdef")];
}

static const char *next_record(reader *in)
{
    const char *record = in->at < in->end ? in->at : in->end;
    in->at = record + strlen(record) + 1;
    return record;
}

/* Reads ":OLDMODE NEWMODE OLDID NEWID STATUS" and its one or two paths, which git has not quoted.
 */
static sq_json *read_entry(sq_pool *pool, reader *in)
{
    sq_list words = sq_split(pool, next_record(in), ": ");
    if (words.len != 5)
        return NULL;
    const char *status = sq_dup_n(pool, words.items[4], 1);
    const char *old_path = sq_eq(status, "R") ? next_record(in) : NULL;
    return sq_json_make(pool, "path:s oldPath:s status:s oldMode:s mode:s", next_record(in),
                        old_path, status, words.items[0], words.items[1]);
}

static void keep_line(reader *in, size_t length)
{
    size_t start = in->kept.len;
    sq_buf_add_n(&in->kept, in->at, length);
    for (size_t i = start; i < in->kept.len; i++) {
        if (!in->kept.data[i])
            in->kept.data[i] = ' ';
    }
    sq_buf_add(&in->kept, "\n");
}

/* Returns whether it all fitted. */
static bool read_patch(reader *in, sq_json *file)
{
    int patches = sq_json_is(file, "status", "T") ? 2 : 1; /* a deletion and a creation */
    int added = 0, removed = 0, lines = 0;
    size_t limit = in->kept.len + FILE_MAX < DIFF_MAX ? in->kept.len + FILE_MAX : DIFF_MAX;
    bool in_hunk = false, cut = false;
    while (in->at < in->end) {
        bool starts = sq_starts(in->at, "diff --git ");
        if (starts && !patches--)
            break;
        in_hunk = !starts && (in_hunk || *in->at == '@');
        added += in_hunk && *in->at == '+';
        removed += in_hunk && *in->at == '-';
        const char *stop = memchr(in->at, '\n', (size_t)(in->end - in->at));
        size_t length = (size_t)((stop ? stop : in->end) - in->at);
        cut = cut || lines == FILE_LINES_MAX || in->kept.len + length >= limit;
        if (!cut)
            keep_line(in, length);
        lines += !cut;
        in->at += length + 1;
    }
    sq_json_put(file, "added:i removed:i lines:i cut:b", added, removed, lines, cut);
    return !cut;
}

void changes_put(sq_pool *pool, const board *self, sq_json *page, const sq_json *evidence)
{
    const char *base = sq_json_str(evidence, "base", "");
    const char *commit = sq_json_str(evidence, "commit", "");
    sq_proc git = {.argv = SQ_STRINGS("diff-tree", "-r", "-z", "--raw", "-p", "-U3", "-M",
                                      "--ignore-submodules=none", base, commit, "--"),
                   .folder = self->checkout,
                   .env = SQ_STRINGS("GIT_DIFF_OPTS")};
    sq_buf output;
    if (!is_commit_id(base) || !is_commit_id(commit) ||
        sq_git_compare(&output, pool, &git, base, commit, NULL) < 0)
        return;
    reader in = {output.data, output.data + output.len, sq_buf_new(pool)};
    sq_json *files = sq_json_new_arr(pool);
    for (sq_json *file; in.at < in.end && *in.at == ':' && (file = read_entry(pool, &in));)
        sq_json_push(files, file);
    in.at += in.at < in.end && !*in.at;
    bool whole = true;
    SQ_JSON_EACH (file, files)
        whole = read_patch(&in, file) && whole;
    sq_json_put(page, "files:j diff:s diffCut:b", files, in.kept.data, !whole);
}

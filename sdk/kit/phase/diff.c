#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/diff.h>
#include <sequant/kit/error.h>
#include <sequant/kit/git.h>

typedef struct reader {
    sq_pool *pool;
    char *at, *end;
} reader;

/* Makes room for one more of `count` items. The capacity is the next power of two. */
static void *grow(sq_pool *pool, void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : sq_resize(pool, items, (count ? count * 2 : 1) * size);
}

static char *next_record(reader *in)
{
    char *record = in->at < in->end ? in->at : in->end;
    in->at = record + strlen(record) + 1;
    return record;
}

/* Reads ":OLDMODE NEWMODE OLDID NEWID STATUS" and the one or two paths after it. */
static int read_entry(sq_diff_file *file, reader *in, sq_error *err)
{
    sq_list words = sq_split(in->pool, next_record(in), ": ");
    if (words.len != 5)
        return sq_fail(err, SQ_EIO, "git printed a diff that cannot be read");
    unsigned old_mode = (unsigned)strtoul(words.items[0], NULL, 8);
    *file = (sq_diff_file){.status = words.items[4][0]};
    file->mode = (unsigned)strtoul(words.items[1], NULL, 8);
    file->old_blob = S_ISREG(old_mode) ? words.items[2] : NULL;
    file->blob = S_ISREG(file->mode) ? words.items[3] : NULL;
    file->path = next_record(in);
    file->old_path = file->status == 'A' ? NULL : file->path;
    if (file->status == 'R')
        file->path = next_record(in);
    return 0;
}

/* Reads "-3,2" or "+7". */
static const char *read_range(int *start, int *count, const char *text)
{
    char *rest;
    *start = abs((int)strtol(text, &rest, 10));
    *count = *rest == ',' ? (int)strtol(rest + 1, &rest, 10) : 1;
    return rest;
}

static void add_line(sq_pool *pool, sq_diff_lines *lines, int number, const char *text)
{
    lines->items = grow(pool, lines->items, lines->len, sizeof *lines->items);
    lines->items[lines->len++] = (sq_diff_line){number, text};
}

/* Cuts the next line out of the patch in place. */
static char *next_line(reader *in, bool *has_nul)
{
    char *line = in->at;
    char *stop = memchr(line, '\n', (size_t)(in->end - line));
    stop = stop ? stop : in->end;
    *has_nul |= memchr(line, 0, (size_t)(stop - line)) != NULL;
    in->at = stop + 1;
    *stop = 0;
    if (stop > line && stop[-1] == '\r')
        stop[-1] = 0;
    return line;
}

static void read_patch(sq_diff_file *file, reader *in)
{
    int old_line = 0, new_line = 0;
    bool in_hunk = false;
    while (in->at < in->end) {
        const char *line = next_line(in, &file->binary);
        if (sq_starts(line, "@@ -")) {
            file->hunks = grow(in->pool, file->hunks, file->hunk_count, sizeof *file->hunks);
            sq_diff_hunk *hunk = &file->hunks[file->hunk_count++];
            const char *rest = read_range(&hunk->old_start, &hunk->old_count, line + 3);
            read_range(&hunk->new_start, &hunk->new_count, rest);
            old_line = hunk->old_start;
            new_line = hunk->new_start;
            in_hunk = true;
        } else if (in_hunk && line[0] == '+') {
            add_line(in->pool, &file->added, new_line++, line + 1);
        } else if (in_hunk && line[0] == '-') {
            add_line(in->pool, &file->removed, old_line++, line + 1);
        }
        if (in->at < in->end && sq_starts(in->at, "diff --git "))
            break;
    }
    if (file->binary)
        file->added.len = file->removed.len = file->hunk_count = 0;
}

int sq_diff_load(sq_diff *out, sq_pool *pool, const char *folder, const char *base,
                 const char *head, sq_error *err)
{
    *out = (sq_diff){0};
    sq_buf output;
    /* --text, because a `-diff` attribute would otherwise hide a file's lines. */
    sq_proc git = {.argv = SQ_STRINGS("diff-tree", "-r", "-z", "--raw", "-p", "-U0", "-M", "--text",
                                      "--ignore-submodules=none", base, head, "--"),
                   .folder = folder,
                   .env = SQ_STRINGS("GIT_DIFF_OPTS")};
    if (sq_git_compare(&output, pool, &git, base, head, err) < 0)
        return -1;
    reader in = {pool, output.data, output.data + output.len};
    while (in.at < in.end && *in.at == ':') {
        out->files = grow(pool, out->files, out->len, sizeof *out->files);
        if (read_entry(&out->files[out->len++], &in, err) < 0)
            return -1;
    }
    in.at += in.at < in.end && !*in.at;
    /* The patches follow in the same order. A change of type is a deletion and a creation. */
    for (size_t i = 0; i < out->len; i++) {
        read_patch(&out->files[i], &in);
        if (out->files[i].status == 'T')
            read_patch(&out->files[i], &in);
    }
    return 0;
}

const sq_diff_file *sq_diff_find(const sq_diff *diff, const char *path)
{
    for (size_t i = 0; i < diff->len; i++)
        if (sq_eq(diff->files[i].path, path))
            return &diff->files[i];
    return NULL;
}

bool sq_diff_adds(const sq_diff_file *file, int first, int last)
{
    size_t low = 0, high = file->added.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (file->added.items[middle].number < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low < file->added.len && file->added.items[low].number <= last;
}

bool sq_diff_touches(const sq_diff_file *file, int first, int last)
{
    for (size_t i = 0; i < file->hunk_count; i++) {
        const sq_diff_hunk *hunk = &file->hunks[i];
        if (!hunk->new_count && hunk->new_start >= first && hunk->new_start < last)
            return true;
    }
    return sq_diff_adds(file, first, last);
}

int sq_diff_blob(sq_buf *out, sq_pool *pool, const char *folder, const char *name, sq_error *err)
{
    sq_output output;
    sq_proc git = {.argv = SQ_STRINGS("cat-file", "blob", name), .folder = folder};
    int rc = sq_git_check(pool, &git, &output, err);
    *out = rc == 0 ? output.out : sq_buf_new(pool);
    return rc;
}

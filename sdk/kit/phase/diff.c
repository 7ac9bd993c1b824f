#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/diff.h>
#include <sequant/kit/error.h>
#include <sequant/kit/git.h>
#include <sequant/kit/map.h>

typedef struct reader {
    sq_pool *pool;
    char *at, *end;
    bool left_out; /* git has called a file binary, and shown no line of it */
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
        } else if (!in_hunk && sq_starts(line, "Binary files ")) {
            file->binary = in->left_out = true;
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

typedef struct comparison {
    sq_pool *pool;
    const char *folder, *base, *head;
    sq_error *err;
} comparison;

/* Returns 1 if git left out the lines of a file. With `as_text_but`, which are pathspecs, it
 * leaves out none. */
static int compare(sq_diff *out, const comparison *of, const sq_list *as_text_but)
{
    sq_pool *pool = of->pool;
    sq_error *err = of->err;
    *out = (sq_diff){0};
    sq_buf output;
    sq_list words = sq_list_new(pool);
    sq_list_add_all(&words, SQ_STRINGS(SQ_GIT_SKIP_LARGE, "diff-tree", "-r", "-z", "--raw", "-p",
                                       "-U0", "-M", "--ignore-submodules=none"));
    sq_list_add_all(&words, as_text_but ? SQ_STRINGS("--text") : NULL);
    sq_list_add_all(&words, SQ_STRINGS(of->base, of->head, "--"));
    sq_list_add_all(&words, as_text_but ? as_text_but->items : NULL);
    sq_proc git = {.argv = words.items,
                   .folder = of->folder,
                   .env = SQ_STRINGS("GIT_DIFF_OPTS", "GIT_LITERAL_PATHSPECS")};
    if (sq_git_compare(&output, pool, &git, of->base, of->head, err) < 0)
        return -1;
    reader in = {pool, output.data, output.data + output.len, false};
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
    return in.left_out;
}

static int mark_large(sq_diff *diff, const comparison *of)
{
    sq_buf ids = sq_buf_new(of->pool);
    for (const sq_diff_file *file = diff->files; file < diff->files + diff->len; file++)
        if (file->binary)
            sq_buf_fmt(&ids, "%s\n%s\n", sq_or(file->blob, ""), sq_or(file->old_blob, ""));
    sq_output sizes;
    sq_proc git = {.argv = SQ_STRINGS("cat-file", "--batch-check=%(objectsize)"),
                   .folder = of->folder,
                   .input = ids.data};
    if (sq_git_check(of->pool, &git, &sizes, of->err) < 0)
        return -1;
    const char **line = sq_lines(of->pool, sizes.out.data).items;
    for (sq_diff_file *file = diff->files; file < diff->files + diff->len; file++)
        for (int side = 0; file->binary && side < 2 && *line; side++)
            file->large |= strtoull(*line++, NULL, 10) > SQ_GIT_LARGE_BYTES;
    return 0;
}

/* Git also calls a file binary for a `-diff` attribute, which would hide its lines. */
static int add_hidden_lines(sq_diff *diff, const comparison *of)
{
    sq_list large = sq_list_new(of->pool);
    sq_map *hidden = sq_map_new(of->pool);
    bool any = false;
    for (sq_diff_file *file = diff->files; file < diff->files + diff->len; file++) {
        const char *const *paths = SQ_STRINGS(file->path, file->old_path);
        for (; file->large && *paths; paths++)
            sq_list_add(&large, sq_fmt(of->pool, ":(top,exclude,literal)%s", *paths));
        if (file->binary && !file->large)
            sq_map_set(hidden, file->path, file);
        any |= file->binary && !file->large;
    }
    sq_diff whole = {0};
    if (any && compare(&whole, of, &large) < 0)
        return -1;
    for (size_t i = 0; i < whole.len; i++) {
        sq_diff_file *file = sq_map_get(hidden, whole.files[i].path);
        if (file)
            *file = whole.files[i];
    }
    return 0;
}

int sq_diff_load(sq_diff *out, sq_pool *pool, const char *folder, const char *base,
                 const char *head, sq_error *err)
{
    comparison of = {pool, folder, base, head, err};
    int left_out = compare(out, &of, NULL);
    if (left_out <= 0)
        return left_out;
    return mark_large(out, &of) < 0 ? -1 : add_hidden_lines(out, &of);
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

size_t sq_diff_hunk_from(const sq_diff_file *file, int line, bool is_old)
{
    size_t low = 0, high = file->hunk_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((is_old ? file->hunks[middle].old_start : file->hunks[middle].new_start) < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool sq_diff_removes(const sq_diff_file *file, int first, int last)
{
    for (size_t i = sq_diff_hunk_from(file, first, false);
         i < file->hunk_count && file->hunks[i].new_start < last; i++)
        if (!file->hunks[i].new_count)
            return true;
    return false;
}

bool sq_diff_touches(const sq_diff_file *file, int first, int last)
{
    return sq_diff_removes(file, first, last) || sq_diff_adds(file, first, last);
}

int sq_diff_blob(sq_buf *out, sq_pool *pool, const char *folder, const char *name, sq_error *err)
{
    sq_output output;
    sq_proc git = {.argv = SQ_STRINGS("cat-file", "blob", name), .folder = folder};
    int rc = sq_git_check(pool, &git, &output, err);
    *out = rc == 0 ? output.out : sq_buf_new(pool);
    return rc;
}

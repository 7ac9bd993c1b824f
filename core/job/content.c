#include "core/job/content.h"

#include <string.h>

#include <sequant/kit/git.h>

/* The hunks of one file, from its "diff" line on, without numbers of lines, and without blob ids
 * unless it is binary. Moves `*at` past them. A file whose type changes has the same "diff" line
 * twice. */
static const char *digest_of_file(sq_pool *pool, const char **at, const char *end)
{
    sq_pool *scratch = sq_pool_new();
    sq_buf kept = sq_buf_new(scratch);
    const char *header = *at;
    for (const char *line = *at, *next; line < end; *at = line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        next = newline ? newline + 1 : end;
        if (sq_starts(line, "diff --git ") && memcmp(line, header, (size_t)(next - line)) != 0)
            break;
        if (sq_starts(line, "@@ "))
            sq_buf_add(&kept, "@@\n");
        else if (!sq_starts(line, "index ") || sq_starts(next, "Binary files "))
            sq_buf_add_n(&kept, line, (size_t)(next - line));
    }
    /* Git takes a file for text if it has no NUL near its start. */
    for (char *nul = kept.data; (nul = memchr(nul, '\0', kept.len - (size_t)(nul - kept.data)));)
        *nul = '\xFF';
    const char *digest = sq_dup(pool, sq_sha1(scratch, kept.data));
    sq_pool_free(scratch);
    return digest;
}

/* One line of context ties each hunk to its place. More would not survive a rebase: it is only at
 * the very next line that git calls another change a conflict. */
static bool read_content(sq_content *out, sq_pool *pool, const char *checkout, const char *base,
                         const char *head)
{
    sq_buf diff, names;
    sq_proc show = {
        SQ_STRINGS(SQ_GIT_SKIP_LARGE, "diff-tree", "-p", "-U1", "--full-index", base, head),
        .folder = checkout};
    sq_proc list = {SQ_STRINGS("diff-tree", "-r", "-z", "--name-only", base, head),
                    .folder = checkout};
    if (sq_git_compare(&diff, pool, &show, base, head, NULL) < 0 ||
        sq_git_compare(&names, pool, &list, base, head, NULL) < 0)
        return false;
    sq_buf whole = sq_buf_new(pool);
    out->files = sq_map_new(pool);
    const char *at = diff.data, *end = diff.data + diff.len;
    for (const char **path = sq_records(pool, &names).items; *path; path++) {
        const char *digest = digest_of_file(pool, &at, end);
        sq_map_set(out->files, *path, sq_dup(pool, digest));
        sq_buf_add(&whole, digest);
    }
    out->whole = sq_sha1(pool, whole.data);
    return at == end;
}

void sq_content_number_points(sq_pool *pool, const char *checkout, sq_evidence *evidence)
{
    /* A job makes its evidence many times for each commit. */
    static struct {
        sq_pool *pool;
        const char *base, *head;
        sq_content content;
    } last;
    const char *base = evidence->base, *head = evidence->commit;
    if (!sq_points_exist(evidence->findings) || !base || !head || !sq_git_is_id(base) ||
        !sq_git_is_id(head))
        return;
    if (!sq_eq(last.base, base) || !sq_eq(last.head, head)) {
        sq_pool_free(last.pool);
        last.pool = sq_pool_new();
        last.base = last.head = NULL;
        if (!read_content(&last.content, last.pool, checkout, base, head))
            return;
        last.base = sq_dup(last.pool, base);
        last.head = sq_dup(last.pool, head);
    }
    sq_points_number(pool, evidence, &last.content);
}

/* The parts of git.h that save processes, as starting git costs more than most of its answers. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

enum { MEMORY_SLOTS = 8, ANSWER_MAX = 32 * 1024 };

/* An answer is "TYPE SIZE", a newline, that many bytes and a newline; or one line, "NAME missing".
 * Returns where the next one starts. */
static char *take_blob(sq_blob *blob, char *at, char *end)
{
    char *newline = memchr(at, '\n', (size_t)(end - at)), *rest = NULL;
    if (!newline)
        return end;
    *newline = '\0';
    const char *space = strrchr(at, ' ');
    size_t size = space ? strtoul(space + 1, &rest, 10) : 0;
    char *data = newline + 1;
    if (rest != newline)
        return data;
    if (size >= (size_t)(end - data))
        return end;
    data[size] = '\0';
    if (sq_starts(at, "blob "))
        *blob = (sq_blob){data, size};
    return data + size + 1;
}

sq_blob *sq_git_blobs(sq_pool *pool, const char *folder, const sq_list *names, sq_error *err)
{
    sq_blob *blobs = sq_alloc(pool, (names->len + 1) * sizeof *blobs);
    if (!names->len)
        return blobs;
    sq_buf input = sq_buf_new(pool);
    for (size_t i = 0; i < names->len; i++)
        sq_buf_fmt(&input, "%s\n", strchr(names->items[i], '\n') ? "" : names->items[i]);
    sq_proc git = {
        .argv = SQ_STRINGS("cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"),
        .folder = folder,
        .input = input.data};
    sq_output output;
    if (sq_git_check(pool, &git, &output, err) < 0)
        return NULL;
    char *at = output.out.data, *end = at + output.out.len;
    for (size_t i = 0; i < names->len; i++)
        at = take_blob(&blobs[i], at, end);
    return blobs;
}

bool sq_git_is_id(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");
    return !name[digits] && (digits == 40 || digits == 64);
}

/* The latest answers. */
static struct memory {
    sq_pool *pool;
    const char *question;
    sq_buf answer;
} memories[MEMORY_SLOTS];

static void remember(const char *question, const sq_buf *answer)
{
    static size_t count;
    struct memory *slot = &memories[count++ % MEMORY_SLOTS];
    sq_pool_free(slot->pool);
    sq_pool *pool = sq_pool_new();
    *slot = (struct memory){pool, sq_dup(pool, question), sq_buf_new(pool)};
    sq_buf_add_n(&slot->answer, answer->data, answer->len);
}

int sq_git_compare(sq_buf *out, sq_pool *pool, const sq_proc *proc, const char *base,
                   const char *head, sq_error *err)
{
    const char *question =
        sq_fmt(pool, "%s\n%s", proc->folder ? proc->folder : "", sq_join(pool, proc->argv, "\n"));
    *out = sq_buf_new(pool);
    for (const struct memory *slot = memories; slot < memories + MEMORY_SLOTS; slot++) {
        if (sq_eq(slot->question, question)) {
            sq_buf_add_n(out, slot->answer.data, slot->answer.len);
            return 0;
        }
    }
    sq_output output;
    if (sq_git_check(pool, proc, &output, err) < 0)
        return -1;
    *out = output.out;
    if (sq_git_is_id(base) && sq_git_is_id(head) && out->len <= ANSWER_MAX)
        remember(question, out);
    return 0;
}

bool sq_git_is_partial(sq_pool *pool, const char *git_dir)
{
    sq_list packs = sq_dir_list(pool, sq_path(pool, git_dir, "objects/pack"));
    for (size_t i = 0; i < packs.len; i++)
        if (sq_ends(packs.items[i], ".promisor"))
            return true;
    return false;
}

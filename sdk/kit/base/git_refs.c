/* A run asks where a branch stands many times, and reading the ref's file takes a hundredth of the
 * time that starting git does. Whatever is not the plain case is left to git, as is all writing. */
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

enum { LOOSE_MAX = 256, PACKED_MAX = 1 << 20 };

/* Whether it can only be a ref's name, and not an expression such as main~1. */
static bool is_plain(const char *ref)
{
    return !strpbrk(ref, "~^:@\\ \n") && !strstr(ref, "..");
}

/* Each line is "ID NAME". */
static const char *packed_value(sq_pool *pool, const char *git_dir, const char *ref)
{
    sq_buf text = sq_buf_new(pool);
    sq_error why;
    if (sq_file_read(&text, sq_path(pool, git_dir, "packed-refs"), PACKED_MAX, &why) < 0)
        return why.code == SQ_ENOTFOUND ? NULL : "";
    const char *end = strstr(text.data, sq_fmt(pool, " %s\n", ref)), *start = end;
    if (!end)
        return NULL;
    while (start > text.data && start[-1] != '\n')
        start--;
    return sq_dup_n(pool, start, (size_t)(end - start));
}

/* NULL if there is no such ref; anything but an id if the files do not tell. Git deletes a ref's
 * own file only after packing it, so this order cannot miss one. */
static const char *stored_value(sq_pool *pool, const char *git_dir, const char *ref)
{
    sq_buf text = sq_buf_new(pool);
    sq_error why;
    if (!is_plain(ref) || sq_exists(sq_path(pool, git_dir, "reftable")))
        return "";
    if (sq_file_read(&text, sq_path(pool, git_dir, ref), LOOSE_MAX, &why) == 0)
        return sq_trim(pool, text.data);
    return why.code == SQ_ENOTFOUND ? packed_value(pool, git_dir, ref) : "";
}

char *sq_git_ref(sq_pool *pool, const char *git_dir, const char *ref)
{
    sq_pool *scratch = sq_pool_new();
    const char *value = stored_value(scratch, git_dir, ref);
    if (value && !sq_git_is_id(value))
        value = sq_git_commit(scratch, git_dir, ref);
    char *commit = value ? sq_dup(pool, value) : NULL;
    sq_pool_free(scratch);
    return commit;
}

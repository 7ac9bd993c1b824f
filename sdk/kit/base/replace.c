/* Strings that are built from pieces of another. */
#include <string.h>

#include <sequant/kit/str.h>

char *sq_replace(sq_pool *pool, const char *text, const char *from, const char *to)
{
    sq_buf out = sq_buf_new(pool);
    for (const char *hit; *from && (hit = strstr(text, from)); text = hit + strlen(from)) {
        sq_buf_add_n(&out, text, (size_t)(hit - text));
        sq_buf_add(&out, to);
    }
    sq_buf_add(&out, text);
    return out.data;
}

char *sq_shell_quote(sq_pool *pool, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%";
    if (*text && !text[strspn(text, plain)])
        return sq_dup(pool, text);
    return sq_fmt(pool, "'%s'", sq_replace(pool, text, "'", "'\\''"));
}

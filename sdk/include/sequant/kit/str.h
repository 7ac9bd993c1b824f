/* Strings, growing buffers and lists of strings. Case means ASCII case. */
#ifndef SEQUANT_KIT_STR_H
#define SEQUANT_KIT_STR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include <sequant/base.h>
#include <sequant/kit/pool.h>

SQ_NEVER_NULL char *sq_dup(sq_pool *pool, const char *text);
SQ_NEVER_NULL char *sq_dup_n(sq_pool *pool, const char *data, size_t length);
SQ_NEVER_NULL SQ_PRINTF(2, 3) char *sq_fmt(sq_pool *pool, const char *format, ...);
SQ_NEVER_NULL SQ_PRINTF(2, 0) char *sq_vfmt(sq_pool *pool, const char *format, va_list args);
SQ_NEVER_NULL char *sq_trim(sq_pool *pool, const char *text);
SQ_NEVER_NULL char *sq_lower(sq_pool *pool, const char *text);
SQ_NEVER_NULL char *sq_replace(sq_pool *pool, const char *text, const char *from, const char *to);
/* `text` as one word for a POSIX shell. */
SQ_NEVER_NULL char *sq_shell_quote(sq_pool *pool, const char *text);

/* A short stand-in for a text, to notice a change by. Records and pull requests store these, so
 * the function must stay as it is. It is no defence against a forger. */
SQ_NEVER_NULL char *sq_digest(sq_pool *pool, const char *text);
/* Its SHA-1 in hexadecimal, for where nobody may be able to make up a text that matches. */
SQ_NEVER_NULL char *sq_sha1(sq_pool *pool, const char *text);

static inline const char *sq_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

/* These take NULL, which matches nothing. */
bool sq_eq(const char *a, const char *b);
bool sq_eq_nocase(const char *a, const char *b);
bool sq_starts(const char *text, const char *prefix);
bool sq_ends(const char *text, const char *suffix);
bool sq_contains(const char *text, const char *part);
bool sq_among(const char *text, const char *const *choices); /* NULL-terminated */
/* Whether it is NULL or only white space. */
bool sq_blank(const char *text);
/* Whether `length` bytes of `word` are one of the space-separated `words`. */
bool sq_words_have(const char *words, const char *word, size_t length);

/* A NULL-terminated array of strings that lives to the end of the enclosing block. */
#define SQ_STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reads a whole decimal number and nothing else: not "30m", "+3" or " 3". */
bool sq_parse_int(int64_t *out, const char *text);
/* An environment variable; NULL if it is unset or empty. */
const char *sq_env(const char *name);

/* `data` is never NULL, and always ends in a NUL after its `len` bytes. It moves as it grows. */
typedef struct sq_buf {
    sq_pool *pool;
    char *data;
    size_t len, capacity;
} sq_buf;

sq_buf sq_buf_new(sq_pool *pool);
void sq_buf_add_n(sq_buf *buf, const char *data, size_t length);
void sq_buf_add(sq_buf *buf, const char *text);
void sq_buf_add_char(sq_buf *buf, char c);
SQ_PRINTF(2, 3) void sq_buf_fmt(sq_buf *buf, const char *format, ...);
void sq_buf_truncate(sq_buf *buf, size_t length);
void sq_buf_drop_front(sq_buf *buf, size_t length);
/* A sink that appends to `buf`. */
sq_sink sq_buf_sink(sq_buf *buf);
void sq_sink_write(const sq_sink *sink, const char *text); /* accepts a NULL sink */

/* `items` is never NULL and ends with NULL, so it can serve as an argv. It borrows its strings. */
typedef struct sq_list {
    sq_pool *pool;
    const char **items;
    size_t len, capacity;
} sq_list;

sq_list sq_list_new(sq_pool *pool);
void sq_list_add(sq_list *list, const char *item);
void sq_list_add_all(sq_list *list, const char *const *items); /* accepts NULL */
void sq_list_add_once(sq_list *list, const char *item);
void sq_list_sort(sq_list *list);
/* The pieces between any of the bytes in `separators`, without the empty ones. */
sq_list sq_split(sq_pool *pool, const char *text, const char *separators);
/* Every line, the empty ones too, without its LF or CRLF. */
sq_list sq_lines(sq_pool *pool, const char *text);
/* The NUL-terminated records of `buf`, as `git -z` prints them. */
sq_list sq_records(sq_pool *pool, const sq_buf *buf);
SQ_NEVER_NULL char *sq_join(sq_pool *pool, const char *const *items, const char *separator);
/* The choice that `word` is most likely a typing mistake for, or NULL. */
const char *sq_closest(const char *word, const char *const *choices);

#endif

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/str.h>

static const char white_space[] = " \t\r\n\v\f";

char *sq_dup_n(sq_pool *pool, const char *data, size_t length)
{
    return memcpy(sq_alloc(pool, length + 1), data, length);
}

char *sq_dup(sq_pool *pool, const char *text)
{
    return sq_dup_n(pool, text, strlen(text));
}

char *sq_vfmt(sq_pool *pool, const char *format, va_list args)
{
    char brief[1024]; /* nearly all texts fit, and are formatted once */
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(brief, sizeof brief, format, again);
    va_end(again);
    if (length < (int)sizeof brief)
        return sq_dup_n(pool, brief, length < 0 ? 0 : (size_t)length);
    char *text = sq_alloc(pool, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, args);
    return text;
}

char *sq_fmt(sq_pool *pool, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = sq_vfmt(pool, format, args);
    va_end(args);
    return text;
}

char *sq_trim(sq_pool *pool, const char *text)
{
    text += strspn(text, white_space);
    size_t length = strlen(text);
    while (length && strchr(white_space, text[length - 1]))
        length--;
    return sq_dup_n(pool, text, length);
}

char *sq_lower(sq_pool *pool, const char *text)
{
    char *lower = sq_dup(pool, text);
    for (char *c = lower; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
    return lower;
}

bool sq_eq(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool sq_eq_nocase(const char *a, const char *b)
{
    return a && b && strcasecmp(a, b) == 0;
}

bool sq_starts(const char *text, const char *prefix)
{
    return text && prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool sq_ends(const char *text, const char *suffix)
{
    return text && suffix && strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

bool sq_contains(const char *text, const char *part)
{
    return text && part && strstr(text, part);
}

bool sq_among(const char *text, const char *const *choices)
{
    for (; choices && *choices; choices++)
        if (sq_eq(text, *choices))
            return true;
    return false;
}

bool sq_words_have(const char *words, const char *word, size_t length)
{
    while (length && *words) {
        size_t size = strcspn(words, " ");
        if (size == length && memcmp(words, word, length) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

bool sq_blank(const char *text)
{
    return !text || !text[strspn(text, white_space)];
}

bool sq_parse_int(int64_t *out, const char *text)
{
    if (!text || !isdigit((unsigned char)text[text[0] == '-']))
        return false;
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || *end)
        return false;
    *out = value;
    return true;
}

const char *sq_env(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Edits between two words, ignoring case; a swap of neighbours counts as one. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    size_t rows = strlen(a), columns = strlen(b);
    if (rows >= LONGEST || columns >= LONGEST)
        return LONGEST;
    unsigned char cost[LONGEST][LONGEST] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = cost[i - 1][j - 1] + (size_t)(strncasecmp(a + i - 1, b + j - 1, 1) != 0);
                best = cost[i - 1][j] < best ? cost[i - 1][j] + 1U : best;
                best = cost[i][j - 1] < best ? cost[i][j - 1] + 1U : best;
            }
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped && cost[i - 2][j - 2] < best)
                best = cost[i - 2][j - 2] + 1U;
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

const char *sq_closest(const char *word, const char *const *choices)
{
    const char *closest = NULL;
    size_t best = strlen(word) < 5 ? 2 : 3;
    for (; *choices; choices++) {
        size_t distance = edit_distance(word, *choices);
        if (distance < best) {
            best = distance;
            closest = *choices;
        }
    }
    return closest;
}

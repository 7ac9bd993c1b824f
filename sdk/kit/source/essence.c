/* What is left of a source text without its comments and layout. */
#include <string.h>

#include "sdk/kit/source/syntax.h"

/* Comments that a compiler or a test runner obeys. */
static const char *const directives[] = {
    "//go:", "// +build", "// Output:", "@jest-environment", "@vitest-environment", "```", ">>>",
};

typedef struct reducer {
    const sq_lexicon *language;
    const char *text;
    const unsigned char *kinds;
    sq_buf out;
    size_t brackets;
} reducer;

static bool has_directive(const char *text, size_t length)
{
    for (size_t i = 0; i < SQ_COUNT(directives); i++)
        if (memmem(text, length, directives[i], strlen(directives[i])))
            return true;
    return false;
}

static size_t end_of_kind(const reducer *reduce, size_t at)
{
    size_t end = at;
    while (reduce->kinds[end] == reduce->kinds[at])
        end++;
    return end;
}

/* The end of the docstring at `at`, or `at`. One with a doctest is code. */
static size_t skip_docstring(const reducer *reduce, size_t at)
{
    const char *text = reduce->text;
    if (!(reduce->language->syntax & SQ_SYNTAX_INDENTS) || reduce->brackets ||
        !sq_starts(text + at, "\"\"\"") || reduce->kinds[at + 3] != SQ_BLANK_STRINGS ||
        sq_code_back_space(text, at) > sq_code_line_start(text, at))
        return at;
    size_t end = end_of_kind(reduce, at + 3);
    bool alone = text[end] && strchr("\r\n", text[end + 3]);
    return alone && !has_directive(text + at, end - at) ? end + 3 : at;
}

/* The end of the white space and plain comments at `at`. */
static size_t skip_layout(const reducer *reduce, size_t at)
{
    for (size_t end = at; reduce->text[at]; at = end) {
        if (reduce->kinds[at] == SQ_BLANK_COMMENTS) {
            end = end_of_kind(reduce, at);
            if (has_directive(reduce->text + at, end - at))
                break;
        } else if (reduce->kinds[at] == SQ_BLANK_CODE) {
            end = strchr(" \t\r\n", reduce->text[at]) ? at + 1 : skip_docstring(reduce, at);
        }
        if (end == at)
            break;
    }
    return at;
}

/* Keeps as much of the layout between `from` and `to` as has a meaning. */
static void add_layout(reducer *reduce, size_t from, size_t to)
{
    sq_buf *out = &reduce->out;
    char next = reduce->text[to];
    if (!out->len || !next)
        return;
    char previous = out->data[out->len - 1];
    unsigned syntax = reduce->language->syntax;
    bool breaks = memchr(reduce->text + from, '\n', to - from);
    if (breaks && previous == ',' && strchr(")]}", next)) {
        sq_buf_truncate(out, out->len - 1);
    } else if (breaks && (((syntax & SQ_SYNTAX_LINES) && !reduce->brackets) ||
                          sq_code_follows(out->data, out->len, "return"))) {
        size_t line = sq_code_line_start(reduce->text, to);
        sq_buf_fmt(out, "\n%*s", syntax & SQ_SYNTAX_INDENTS ? (int)(to - line) : 0, "");
    } else if ((syntax & SQ_SYNTAX_SHELL) || (sq_code_is_word(previous) && sq_code_is_word(next))) {
        sq_buf_add_char(out, ' ');
    }
}

static void add_code(reducer *reduce, char c)
{
    unsigned syntax = reduce->language->syntax;
    if (syntax & SQ_SYNTAX_INDENTS) {
        reduce->brackets += strchr("([{", c) != NULL;
        reduce->brackets -= reduce->brackets && strchr(")]}", c);
    }
    bool either_quote = syntax & (SQ_SYNTAX_SCRIPT | SQ_SYNTAX_INDENTS);
    sq_buf_add_char(&reduce->out, (char)(either_quote && c == '\'' ? '"' : c));
}

/* The text without comments and layout. */
static char *essence_of(sq_pool *pool, const sq_lexicon *language, const char *text)
{
    reducer reduce = {language, text, sq_source_scan(pool, language, text), sq_buf_new(pool), 0};
    for (size_t at = 0, end; text[at]; at = end) {
        if ((end = skip_layout(&reduce, at)) > at) {
            add_layout(&reduce, at, end);
        } else if (reduce.kinds[at] == SQ_BLANK_CODE) {
            add_code(&reduce, text[end++]);
        } else {
            end = end_of_kind(&reduce, at);
            sq_buf_add_n(&reduce.out, text + at, end - at);
        }
    }
    return reduce.out.data;
}

bool sq_source_same(const sq_lexicon *language, const char *a, const char *b)
{
    sq_pool *pool = sq_pool_new();
    bool same = sq_eq(essence_of(pool, language, a), essence_of(pool, language, b));
    sq_pool_free(pool);
    return same;
}

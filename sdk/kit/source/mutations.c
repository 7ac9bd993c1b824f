/* Small faults for one line. */
#include <stdlib.h>
#include <string.h>

#include "sdk/kit/source/syntax.h"

/* Operators count only between spaces, which sets them apart from generics, pointers and paths. */
static const struct swap {
    const char *from, *to;
    const char *only; /* optional: the languages that have it */
} swaps[] = {
    {"===", "!==", NULL},
    {"!==", "===", NULL},
    {"==", "!=", NULL},
    {"!=", "==", NULL},
    {"<=", ">", NULL},
    {">=", "<", NULL},
    {"<", ">=", NULL},
    {">", "<=", NULL},
    {"-eq", "-ne", "shell"},
    {"-ne", "-eq", "shell"},
    {"-lt", "-ge", "shell"},
    {"-gt", "-le", "shell"},
    {"-z", "-n", "shell"},
    {"is not", "is", "python"},
    {"is None", "is not None", "python"},
    {"not in", "in", "python"},
    {"&&", "||", NULL},
    {"||", "&&", NULL},
    {"and", "or", "python lua"},
    {"or", "and", "python lua"},
    {"true", "false", NULL},
    {"false", "true", NULL},
    {"True", "False", "python"},
    {"False", "True", "python"},
    {"+", "-", NULL},
    {"-", "+", NULL},
    {"*", "/", NULL},
    {"/", "*", NULL},
    {"+=", "-=", NULL},
    {"-=", "+=", NULL},
};

typedef struct mutator {
    sq_pool *pool;
    const char *line, *code;
    sq_json *found;
} mutator;

static void add(mutator *mutate, size_t at, size_t length, const char *to)
{
    sq_pool *pool = mutate->pool;
    const char *line = mutate->line;
    sq_json_push(mutate->found,
                 sq_json_make(pool, "line:s what:s",
                              sq_fmt(pool, "%.*s%s%s", (int)at, line, to, line + at + length),
                              sq_fmt(pool, "%.*s to %s", (int)length, line + at, to)));
}

static bool stands_alone(const char *code, size_t at, size_t length)
{
    char before = (char)(at ? code[at - 1] : ' '), after = code[at + length];
    if (sq_code_is_word(code[at]))
        return !sq_code_is_word(before) && before != '.' && !sq_code_is_word(after);
    return before == ' ' && (after == ' ' || !after);
}

static void try_swap(mutator *mutate, const sq_lexicon *language, const struct swap *swap)
{
    if (swap->only && !sq_words_have(swap->only, language->name, strlen(language->name)))
        return;
    if ((language->syntax & SQ_SYNTAX_SHELL) && strpbrk(swap->from, "<>"))
        return; /* redirections */
    size_t length = strlen(swap->from);
    for (const char *at = mutate->code; (at = strstr(at, swap->from)); at += length)
        if (stands_alone(mutate->code, (size_t)(at - mutate->code), length)) {
            add(mutate, (size_t)(at - mutate->code), length, swap->to);
            return;
        }
}

static void try_number(mutator *mutate)
{
    const char *code = mutate->code;
    for (size_t at = 0; code[at]; at++) {
        size_t digits = strspn(code + at, "0123456789");
        if (digits && digits < 10 && stands_alone(code, at, digits) &&
            !strchr(".>", code[at + digits] ? code[at + digits] : ' ') &&
            !(at && code[at - 1] == '&')) {
            add(mutate, at, digits, sq_fmt(mutate->pool, "%ld", strtol(code + at, NULL, 10) + 1));
            return;
        }
    }
}

sq_json *sq_source_mutations(sq_pool *pool, const sq_lexicon *language, const char *text, int line)
{
    mutator mutate = {.pool = pool, .found = sq_json_new_arr(pool)};
    size_t start = 0;
    for (int n = 1; n < line && text[start]; n++) {
        start = sq_code_line_end(text, start);
        start += text[start] == '\n';
    }
    size_t length = sq_code_line_end(text, start) - start;
    sq_pool *scratch = sq_pool_new();
    char *code = sq_source_blank(scratch, language, text, SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS);
    mutate.line = sq_dup_n(scratch, text + start, length);
    mutate.code = sq_dup_n(scratch, code + start, length);
    if (!sq_code_word_in(mutate.code, sq_code_skip_space(mutate.code, 0), "import from use")) {
        for (size_t i = 0; i < SQ_COUNT(swaps); i++)
            try_swap(&mutate, language, &swaps[i]);
        try_number(&mutate);
    }
    sq_pool_free(scratch);
    return mutate.found;
}

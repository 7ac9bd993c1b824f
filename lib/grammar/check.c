#include "lib/grammar/check.h"

#include <string.h>
#include <tree_sitter/api.h>

enum { EXCERPT_MAX = 60 };

typedef struct review {
    sq_pool *pool;
    const sq_language *language;
    sq_list extensions, problems;
} review;

static const char *error_words(TSQueryError error)
{
    switch (error) {
    case TSQueryErrorNodeType:
        return "the grammar has no such node";
    case TSQueryErrorField:
        return "the grammar has no such field";
    case TSQueryErrorCapture:
        return "the pattern has no such capture";
    case TSQueryErrorStructure:
        return "the grammar never makes this pattern";
    default:
        return "the syntax is wrong";
    }
}

/* Such as `line 3: the grammar has no such node: ...`, or NULL if it compiles. */
static const char *query_error(sq_pool *pool, const TSLanguage *grammar, const char *text)
{
    uint32_t offset = 0;
    TSQueryError error = TSQueryErrorNone;
    TSQuery *query = ts_query_new(grammar, text, (uint32_t)strlen(text), &offset, &error);
    if (query) {
        ts_query_delete(query);
        return NULL;
    }
    int line = 1;
    const char *at = text;
    for (; *at && at < text + offset; at++)
        line += *at == '\n';
    size_t rest = strcspn(at, "\n");
    return sq_fmt(pool, "line %d: %s, at '%s'", line, error_words(error),
                  sq_dup_n(pool, at, rest < EXCERPT_MAX ? rest : EXCERPT_MAX));
}

static bool counts_for(const review *r, const sq_query *row, const char *extension)
{
    return !row->extensions || sq_among(extension, sq_split(r->pool, row->extensions, " ").items);
}

/* Compiling is slow, and most extensions share one grammar. */
static bool is_first_use(const review *r, const sq_query *row, size_t index)
{
    const char *const *extensions = r->extensions.items;
    for (size_t i = 0; i < index; i++)
        if (r->language->grammar(extensions[i]) == r->language->grammar(extensions[index]) &&
            (!row || counts_for(r, row, extensions[i])))
            return false;
    return true;
}

static const char *grammar_error(sq_pool *pool, const TSLanguage *grammar)
{
    if (!grammar)
        return "is NULL";
    TSParser *parser = ts_parser_new();
    bool is_accepted = ts_parser_set_language(parser, grammar);
    ts_parser_delete(parser);
    if (is_accepted)
        return NULL;
    return sq_fmt(pool,
                  "is made for an ABI that this machine's tree-sitter does not read; generate it "
                  "with an --abi from %d to %d",
                  TREE_SITTER_MIN_COMPATIBLE_LANGUAGE_VERSION, TREE_SITTER_LANGUAGE_VERSION);
}

static void check_extension(review *r, size_t index)
{
    const char *extension = r->extensions.items[index];
    const TSLanguage *grammar = r->language->grammar(extension);
    const char *why = grammar_error(r->pool, grammar);
    if (why) {
        if (is_first_use(r, NULL, index))
            sq_list_add(&r->problems, sq_fmt(r->pool, "its grammar for .%s %s", extension, why));
        return;
    }
    int number = 1;
    for (const sq_query *row = r->language->queries; row->topic; row++, number++) {
        if (!counts_for(r, row, extension) || !is_first_use(r, row, index))
            continue;
        why = query_error(r->pool, grammar, row->text);
        if (why)
            sq_list_add(&r->problems, sq_fmt(r->pool, "row %d of its `queries` (%s), for .%s, %s",
                                             number, row->topic, extension, why));
    }
}

static sq_list problems(sq_pool *pool, const sq_language *language)
{
    review r = {pool, language, sq_split(pool, language->extensions, " "), sq_list_new(pool)};
    for (size_t i = 0; i < r.extensions.len; i++)
        check_extension(&r, i);
    return r.problems;
}

__attribute__((visibility("default")))
const sq_grammar_checker sq_grammar_checker_extension = {.problems = problems};

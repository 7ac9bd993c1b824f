/* Reading source through the installed languages. Link with sequant-syntax. docs/languages.md gives
 * the captures and predicates of the queries. Lines count from 1.
 *
 *     sq_syntax *file = sq_parse(parser, pool, "cart.py", text);
 *     SQ_EACH (function, sq_outline(file, "function"))
 *         puts(function->name);
 */
#ifndef SEQUANT_KIT_SYNTAX_H
#define SEQUANT_KIT_SYNTAX_H

#include <tree_sitter/api.h>

#include <sequant/host.h>
#include <sequant/kit/array.h>
#include <sequant/kit/map.h>
#include <sequant/language.h>

/* ---- Parsing ---- */

/* The languages, and their queries once compiled. */
typedef struct sq_parser sq_parser;

/* NULL if a language does not load. */
sq_parser *sq_parser_new(sq_pool *pool, const sq_host *host, sq_error *err);
SQ_NEVER_NULL sq_parser *sq_parser_of(sq_pool *pool, const sq_language *const *languages);
/* A grammar that is refused or a query that does not compile finds nothing. So ask this after the
 * work and before trusting it: -1 if that has happened, or if the host was stopped meanwhile. */
int sq_parser_check(const sq_parser *parser, sq_error *err);
/* Whether a language has this file, by its extension or the "#!" line of `text` (optional). */
bool sq_parser_knows(const sq_parser *parser, const char *path, const char *text);

typedef SQ_ARRAY(sq_range) sq_ranges;

typedef struct sq_syntax {
    sq_pool *pool;
    sq_parser *parser;
    const sq_language *language;
    const char *path, *extension, *text;
    size_t length;
    TSNode root;
    bool is_template; /* only `scripts` are code */
    sq_ranges scripts;
    sq_map *found; /* what has been asked of it */
} sq_syntax;

/* NULL if `text` is, if no language has the file, or if it is too long or deep to read. Text with
 * mistakes gives a tree with error nodes. It borrows `text`, and lives as long as `pool`, which
 * must not outlive the parser. */
sq_syntax *sq_parse(sq_parser *parser, sq_pool *pool, const char *path, const char *text);
SQ_NEVER_NULL char *sq_node_text(const sq_syntax *file, TSNode node);

/* ---- Queries ---- */

typedef struct sq_capture {
    const char *name;
    TSNode node;
} sq_capture;

/* A predicate or directive: (#name @capture "word" ...). A capture among `words` keeps its "@". */
typedef struct sq_directive {
    const char *name, *capture; /* `capture` is NULL if it starts with a word */
    sq_list words;
} sq_directive;

typedef SQ_ARRAY(sq_directive) sq_directives;

typedef struct sq_match {
    uint32_t pattern; /* its place in the query */
    sq_capture *captures;
    size_t count;
    sq_directives directives;
} sq_match;

typedef SQ_ARRAY(sq_match) sq_matches;

/* The matches of a topic's query whose predicates hold. None if the language lacks the topic. */
sq_matches sq_syntax_matches(sq_syntax *file, const char *topic);
/* The first node captured under that name, or NULL. */
const TSNode *sq_match_node(const sq_match *match, const char *capture);
/* The value of (#set! key "value"), "" if it has none, or NULL. */
const char *sq_match_setting(const sq_match *match, const char *key);

/* All the nodes that one match captured under one name, from the first to the last. */
typedef struct sq_span {
    size_t start, end;
    int line, last_line;
    TSNode node;                  /* the last of them */
    const char *name;             /* the text of the match's @name, or NULL */
    const struct sq_span *parent; /* the nearest of the same list that holds it, or NULL */
    const sq_match *match;
} sq_span;

typedef SQ_ARRAY(sq_span) sq_spans;

/* By start, the outer before the inner. If two patterns give the same span, the earlier has it. */
sq_spans sq_syntax_spans(sq_syntax *file, const char *topic, const char *capture);
/* The same for the topic "outline". A NULL file has none. */
sq_spans sq_outline(sq_syntax *file, const char *capture);
/* Those that start in a range. */
sq_spans sq_spans_between(sq_spans spans, size_t start, size_t end);
/* The index of the first that starts at or after the offset. */
size_t sq_spans_from(sq_spans spans, size_t offset);
/* The innermost that holds the offset, or NULL. */
const sq_span *sq_span_at(sq_spans spans, size_t offset);
SQ_NEVER_NULL char *sq_span_text(const sq_syntax *file, const sq_span *span);

/* ---- Tokens ---- */

typedef struct sq_token {
    size_t start, end;
    int line, last_line;
    int opens;     /* how many nodes start with it */
    bool is_named; /* a name or a literal, and no keyword or sign */
} sq_token;

typedef struct sq_tokens {
    const sq_token *items;
    size_t len;
} sq_tokens;

/* The code, in order, without comments and without a template's markup. */
sq_tokens sq_syntax_tokens(sq_syntax *file);
/* Those that start in a range. */
sq_tokens sq_tokens_between(sq_tokens tokens, size_t start, size_t end);
/* The tokens of a range with a space after each: its text, whatever the comments and layout. */
SQ_NEVER_NULL char *sq_syntax_essence(sq_syntax *file, size_t start, size_t end);
/* The same for the whole file, with each token on the line that it had. */
SQ_NEVER_NULL char *sq_syntax_lines(sq_syntax *file);
/* For comparing: an essence that also tells statements apart, and is the same whatever a formatter
 * does to quotes, to optional semicolons and to a list's last comma. */
SQ_NEVER_NULL char *sq_syntax_shape(sq_syntax *file, size_t start, size_t end);
/* Whether two files differ only in comments and layout. NULL stands for an empty one. */
bool sq_syntax_same(sq_syntax *a, sq_syntax *b);

#endif

/* What the files of this folder share. */
#ifndef SQ_KIT_SYNTAX_PARSER_H
#define SQ_KIT_SYNTAX_PARSER_H

#include <sequant/kit/syntax.h>

struct sq_parser {
    sq_pool *pool;
    const sq_language *const *languages;
    sq_map *queries;     /* by grammar and text */
    sq_map *expressions; /* regular ones, by text */
    const char *fault;   /* the first thing that was wrong with a language */
    const sq_host *host; /* optional */
    sq_error stop;       /* why the host wants no more work, once it does */
};

/* From then on nothing is parsed or found, and sq_parser_check fails. */
bool sq_parser_is_stopped(sq_parser *parser);

SQ_PRINTF(2, 3) void sq_parser_blame(const sq_syntax *file, const char *format, ...);

/* predicates.c */
bool sq_predicate_holds(sq_syntax *file, const sq_match *match, const sq_directive *predicate);

#endif

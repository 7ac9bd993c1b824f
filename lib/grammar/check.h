/* What only tree-sitter can tell about a language plugin. */
#ifndef SQ_LIB_GRAMMAR_CHECK_H
#define SQ_LIB_GRAMMAR_CHECK_H

#include <sequant/kit/str.h>
#include <sequant/language.h>

typedef struct sq_grammar_checker {
    /* A line for each grammar that cannot be used, and each query that does not compile. */
    sq_list (*problems)(sq_pool *pool, const sq_language *language);
} sq_grammar_checker;

#endif

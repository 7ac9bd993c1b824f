/* Reading one match of a query. */
#include <sequant/kit/syntax.h>

const TSNode *sq_match_node(const sq_match *match, const char *capture)
{
    for (size_t i = 0; i < match->count; i++)
        if (sq_eq(match->captures[i].name, capture))
            return &match->captures[i].node;
    return NULL;
}

const char *sq_match_setting(const sq_match *match, const char *key)
{
    SQ_EACH (directive, match->directives)
        if (sq_eq(directive->name, "set!") && sq_eq(directive->words.items[0], key))
            return sq_or(directive->words.items[1], "");
    return NULL;
}

/* Reading `/sequant accept [POINT...] [REASON]` in a comment. */
#ifndef SQ_LIB_COMMAND_ACCEPT_LINE_H
#define SQ_LIB_COMMAND_ACCEPT_LINE_H

#include <sequant/kit/fields.h>

#define SQ_ACCEPT_LINE "/sequant accept"
/* It starts every comment that Sequant posts, whoever's token that is with. */
#define SQ_OWN_COMMENT "<!-- sequant:"

typedef struct sq_accept_line {
    bool all;
    sq_numbers points;
    const char *reason; /* the rest of the line, or else of the comment; NULL if there is none */
    bool is_unclear;    /* it may mean fewer points than it would be taken for, so it means none */
    bool has_loose_words; /* with no colon before them, which may pick among several points */
} sq_accept_line;

/* NULL unless the comment's author says it in their own words, at the start of a line. */
sq_accept_line *sq_accept_line_read(sq_pool *pool, const char *body);

#endif

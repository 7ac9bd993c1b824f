/* The gates that look for patterns. Each language's query "gates" says what to look for, with the
 * captures that docs/languages.md gives. */
#ifndef GATES_PATTERNS_H
#define GATES_PATTERNS_H

#include "gate.h"

enum certainty { HARMLESS, DOUBTFUL, SURE };

/* Something that a gate would report if it were new. */
typedef struct hit {
    size_t start, end;
    int line;
    int first, last; /* it is new if one of these lines is, */
    int loop_line;   /* or this one, unless it is 0 */
    enum certainty certainty;
    const char *message;
} hit;

/* One gate, looking at one version of one file. */
typedef struct search {
    struct gate *gate;
    sq_syntax *file;
    bool is_test_file;
    SQ_ARRAY(hit) hits;
    sq_map *roles; /* for pasting.c: the spans that build text, by node */
} search;

/* search.c. `message` is a sentence, or the name of a common one. */
hit *search_add(search *s, const sq_span *span, enum certainty certainty, const char *message);
sq_spans search_spans(const search *s, const char *capture);

/* pasting.c */
enum shape { LITERAL, PARTLY_ESCAPED, UNKNOWN, PASTED };
enum shape shape_of(search *s, TSNode value);
void find_pasted_sql_and_html(search *s);

/* assertions.c */
void find_idle_tests(search *s);

/* mocks.c */
bool names_the_subject(search *s, const char *name);
bool calls_what_it_replaced(search *s, const sq_span *mock, const char *name);

#endif

/* Telling a run in lines of text. `view` and `issue` are those of runview.h. */
#ifndef SEQUANT_KIT_NARRATE_H
#define SEQUANT_KIT_NARRATE_H

#include <sequant/kit/term.h>

/* What there is to say of an event that has been added to `view`, if anything. The last event
 * gives the summary, and the first of a dry run its plan. Only `verbose` tells of activity. */
void sq_narrate(sq_page *page, const sq_json *view, const sq_json *issue, const sq_json *event,
                bool verbose);
/* Whether it is a warning or an error, and so belongs on stderr. */
bool sq_narrate_is_trouble(const sq_json *event);

/* How each issue ended, what it needs next, and what was spent. */
void sq_summary(sq_page *page, const sq_json *view);
/* Such as "2 passed, 1 failed". */
SQ_NEVER_NULL char *sq_summary_tally(sq_pool *pool, const sq_json *view);
/* Such as "$1.20, 45.0k tokens". */
SQ_NEVER_NULL char *sq_summary_spent(sq_pool *pool, const sq_json *view);
/* Such as "src/a.c:12: text", for a finding. */
SQ_NEVER_NULL char *sq_summary_finding(sq_pool *pool, const sq_json *finding);
/* A line for each way that it gives to settle it, uncut, since it may be pasted. */
void sq_summary_advice(sq_page *page, const sq_json *finding);

#endif

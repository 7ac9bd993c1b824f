/* What GitHub Actions shows outside a job's log. */
#ifndef SQ_ACTIONS_REPORT_H
#define SQ_ACTIONS_REPORT_H

#include <sequant/kit/term.h>

/* Prints an annotation. `level` is error, warning or notice; `place` (optional) has file and line.
 */
void report_annotation(sq_pool *pool, const char *level, const char *title, const sq_json *place,
                       const char *text);
/* Prints those for an issue that has ended: its error and its findings. */
void report_issue(sq_pool *pool, const sq_json *issue);
/* The job summary of a run's view, in Markdown. */
SQ_NEVER_NULL char *report_summary(sq_pool *pool, const sq_json *view);

#endif

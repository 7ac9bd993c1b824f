/* Entries of lib/reports/issue_status.h, for people. */
#ifndef SQ_STATUS_SHOW_H
#define SQ_STATUS_SHOW_H

#include <sequant/kit/term.h>

/* Two lines for each of `issues`, the running first, then those that need someone. */
void show_list(sq_page *page, sq_json *issues);
/* All that is known of one. `evidence` may be NULL. */
void show_issue(sq_page *page, const sq_json *entry, const sq_json *evidence);

#endif

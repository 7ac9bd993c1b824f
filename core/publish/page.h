/* The evidence as Markdown, in the order in which a reviewer needs it. Text from the issue, the
 * agent and the checks is masked, and quoted so that it stays text. */
#ifndef SQ_CORE_PUBLISH_PAGE_H
#define SQ_CORE_PUBLISH_PAGE_H

#include <sequant/kit/evidence.h>

/* How many bytes each thing may take, and how many findings are listed. Every criterion keeps its
 * id and its status at every level. */
typedef struct sq_room {
    size_t text, command, output, section, findings;
    bool record, is_short;
} sq_room;

typedef struct sq_pull_page {
    sq_pool *pool;
    const sq_evidence *evidence;
    const char *const *folders; /* optional: to be masked */
    const char *subject;        /* what names the change to `sequant verify`, such as "--pr 57" */
    bool has_pull;              /* on which a comment can accept */
    const sq_room *room;
    sq_buf out;
} sq_pull_page;

/* Has `write` fill the page, with less room each time, until it fits a comment beside `taken`
 * bytes. */
SQ_NEVER_NULL char *sq_pull_page_fit(sq_pull_page *page, size_t taken,
                                     void (*write)(sq_pull_page *, const void *),
                                     const void *context);

/* Masked, then cut. */
SQ_NEVER_NULL const char *sq_pull_page_clip(const sq_pull_page *page, const char *text,
                                            size_t limit);

/* The verdict, then `notice`, which is Markdown, then what needs a person and what was accepted. */
void sq_pull_page_add_lead(sq_pull_page *page, const char *notice);
void sq_pull_page_add_criteria(sq_pull_page *page);
void sq_pull_page_add_sections(sq_pull_page *page, bool to_read);
void sq_pull_page_add_remarks(sq_pull_page *page);

#endif

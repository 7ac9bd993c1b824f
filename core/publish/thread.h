/* The comments of a pull request, read for what they accept. Its body is never read for that, since
 * its author can edit it. */
#ifndef SQ_CORE_PUBLISH_THREAD_H
#define SQ_CORE_PUBLISH_THREAD_H

#include <sequant/host.h>

#include "core/verdict/offer.h"

#define SQ_THREAD_KEY "evidence"

typedef struct sq_thread {
    int pull;
    sq_acceptances accepted; /* by comments, and at the terminals of people with write access */
    const sq_offer *ours;    /* the one that we posted last, or NULL */
    sq_list asking;          /* the ids of the comments that would accept, heard or not */
} sq_thread;

/* Says why it passes over a new comment. A forge without comments has an empty thread. */
sq_thread *sq_thread_read(sq_pool *pool, const sq_host *host, int pull, sq_error *err);
/* Those that were given at a terminal, with all of the thread's. */
sq_acceptances sq_thread_merge(sq_pool *pool, const sq_thread *thread, sq_acceptances kept);

/* The line that must start our comment, under SQ_THREAD_KEY. */
SQ_NEVER_NULL const char *sq_thread_offer(sq_pool *pool, const sq_thread *thread,
                                          const sq_evidence *evidence, sq_acceptances accepted);
/* Makes our comment, or brings it up to date. */
int sq_thread_post(sq_pool *pool, const sq_host *host, const sq_thread *thread, const char *offer,
                   const char *text, sq_error *err);
/* Whether a comment's body accepts, or carries an offer. */
bool sq_thread_concerns(sq_pool *pool, const char *body);

/* A reason as it is kept and posted: on one line, masked and cut. NULL for a blank one. */
const char *sq_thread_reason(sq_pool *pool, const char *text);

#endif

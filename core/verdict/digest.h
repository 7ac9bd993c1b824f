#ifndef SQ_CORE_VERDICT_DIGEST_H
#define SQ_CORE_VERDICT_DIGEST_H

#include <sequant/kit/pool.h>

/* A short stand-in for a text, to notice a change by. Records and pull requests store these, so
 * the function must stay as it is. It is no defence against a forger. */
SQ_NEVER_NULL char *sq_digest(sq_pool *pool, const char *text);

#endif

/* Making captured text fit to post. */
#ifndef SQ_UTIL_MASK_H
#define SQ_UTIL_MASK_H

#include "util/str.h"

/* Replaces secrets with "***", each of `folders` (optional, NULL-terminated, longest first) with
 * ".", and the home folder with "~". */
SQ_NEVER_NULL char *sq_mask(sq_pool *pool, const char *text, const char *const *folders);

#endif

/* Go compiles its standard library into its cache, which takes longer than most suites. */
#ifndef SQ_CORE_GO_CACHE_H
#define SQ_CORE_GO_CACHE_H

#include "core/sandbox/guest.h"

/* For a Go project's new home, copies that library from the user's cache, as far as it is there.
 * The rest of the cache is other projects' code, and stays unseen. A failure only costs time. */
void sq_go_cache_seed(const sq_guest *guest);

#endif

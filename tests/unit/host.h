#ifndef SQ_TESTS_UNIT_HOST_H
#define SQ_TESTS_UNIT_HOST_H

#include <sequant/host.h>
#include <sequant/kit/pool.h>

/* A host with no settings, and the stacks and languages of this build. */
sq_host *host_with_stacks(sq_pool *pool);

#endif

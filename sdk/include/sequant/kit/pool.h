/* A pool owns every allocation of one piece of work and frees them together, so that a function
 * can return early without cleaning up. Whatever takes a pool returns memory that lives as long as
 * that pool. A loop that may run for long gives each round its own. Running out of memory ends
 * the process with a message. */
#ifndef SEQUANT_KIT_POOL_H
#define SEQUANT_KIT_POOL_H

#include <stddef.h>

#define SQ_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SQ_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define SQ_NEVER_NULL __attribute__((returns_nonnull))

typedef struct sq_pool sq_pool;

SQ_NEVER_NULL sq_pool *sq_pool_new(void);
void sq_pool_free(sq_pool *pool); /* accepts NULL */

/* Zeroed memory. */
SQ_NEVER_NULL void *sq_alloc(sq_pool *pool, size_t size);
/* Resizes `memory`, which is NULL or came from this pool. New bytes are not zeroed. */
SQ_NEVER_NULL void *sq_resize(sq_pool *pool, void *memory, size_t size);
/* Calls `release(thing)` when the pool is freed, the latest first. */
void sq_pool_defer(sq_pool *pool, void (*release)(void *), void *thing);

#endif

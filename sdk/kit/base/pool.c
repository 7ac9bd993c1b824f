#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/pool.h>

/* Each allocation is a malloc of its own, so that sanitizers see its bounds. */
typedef struct block {
    struct block *older, *newer;
    void (*release)(void *);
    void *thing;
    max_align_t payload[];
} block;

struct sq_pool {
    block *newest;
};

static void *or_die(void *memory)
{
    if (!memory) {
        fputs("sequant: out of memory\n", stderr);
        _Exit(1);
    }
    return memory;
}

static block *block_of(void *memory)
{
    return (block *)((char *)memory - offsetof(block, payload));
}

sq_pool *sq_pool_new(void)
{
    return or_die(calloc(1, sizeof(sq_pool)));
}

void sq_pool_free(sq_pool *pool)
{
    if (!pool)
        return;
    while (pool->newest) {
        block *last = pool->newest;
        pool->newest = last->older;
        if (pool->newest)
            pool->newest->newer = NULL;
        if (last->release)
            last->release(last->thing);
        free(last);
    }
    free(pool);
}

void *sq_resize(sq_pool *pool, void *memory, size_t size)
{
    block *old = memory ? block_of(memory) : NULL;
    block *made = or_die(size > SIZE_MAX / 2 ? NULL : realloc(old, sizeof(block) + size));
    if (!memory)
        *made = (block){.older = pool->newest};
    if (made->older)
        made->older->newer = made;
    if (made->newer)
        made->newer->older = made;
    else
        pool->newest = made;
    return made->payload;
}

void *sq_alloc(sq_pool *pool, size_t size)
{
    return memset(sq_resize(pool, NULL, size), 0, size);
}

void sq_pool_defer(sq_pool *pool, void (*release)(void *), void *thing)
{
    block *made = block_of(sq_alloc(pool, 0));
    made->release = release;
    made->thing = thing;
}

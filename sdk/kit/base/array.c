#include <string.h>

#include <sequant/kit/array.h>
#include <sequant/kit/fields.h>

/* Storage doubles whenever the length is a power of two, so no capacity need be kept. The old
 * storage stays, as it may be another pool's or be in the middle of a loop. */
static void *grow(sq_pool *pool, void *items, size_t length, size_t item_size)
{
    if (items && (length & (length - 1)) != 0)
        return items;
    void *grown = sq_alloc(pool, (length ? 2 * length : 1) * item_size);
    return items ? memcpy(grown, items, length * item_size) : grown;
}

void *sq_array_grow(sq_pool *pool, void *items, size_t length)
{
    return grow(pool, items, length, sizeof(void *));
}

void sq_numbers_add(sq_pool *pool, sq_numbers *numbers, int number)
{
    numbers->items = grow(pool, numbers->items, numbers->len, sizeof number);
    numbers->items[numbers->len++] = number;
}

/* The list that the reader of each format fills. */
#include "sdk/kit/files/parts.h"

sq_part *sq_parts_add(sq_parts *parts, size_t start, size_t end, const char *name)
{
    if (parts->len == parts->capacity) {
        parts->capacity = parts->capacity * 2 + 8;
        parts->items = sq_resize(parts->pool, parts->items, parts->capacity * sizeof *parts->items);
    }
    parts->items[parts->len] = (sq_part){.start = start, .end = end, .name = name};
    return &parts->items[parts->len++];
}

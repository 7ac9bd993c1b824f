/* Growing arrays of pointers to structs:
 *
 *     typedef SQ_ARRAY(sq_finding) sq_findings;
 *
 *     sq_findings findings = {0};
 *     SQ_APPEND(pool, &findings, finding);
 *     SQ_EACH (finding, findings)
 *         puts(finding->text);
 *
 * A copy of an array shares its storage with the original, so append to only one of the two. */
#ifndef SEQUANT_KIT_ARRAY_H
#define SEQUANT_KIT_ARRAY_H

#include <sequant/kit/pool.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type, and `item` a name being declared
#define SQ_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type **items;                                                                              \
        size_t len;                                                                                \
    }

/* `array` is a pointer, and is evaluated more than once. */
#define SQ_APPEND(pool, array, item)                                                               \
    ((array)->items =                                                                              \
         (__typeof__((array)->items))sq_array_grow((pool), (void *)(array)->items, (array)->len),  \
     (array)->items[(array)->len] = (item), (void)(array)->len++)

/* Runs the statement that follows for each item. `array` is evaluated once. */
#define SQ_EACH(item, array)                                                                       \
    for (__typeof__(array) item##_all = (array), *item##_once = &item##_all; item##_once;          \
         item##_once = NULL)                                                                       \
        for (__typeof__(**item##_all.items) *const *item##_at = item##_all.items, *item;           \
             item##_at && item##_at < item##_all.items + item##_all.len && (item = *item##_at);    \
             item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

/* A zeroed struct. */
#define SQ_NEW(pool, type) ((type *)sq_alloc((pool), sizeof(type)))

/* Storage with room for one more pointer after the `length` that `items` holds. */
SQ_NEVER_NULL void *sq_array_grow(sq_pool *pool, void *items, size_t length);

#endif

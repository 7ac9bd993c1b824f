/* A hash table from strings to pointers, which also serves as a set of strings. */
#ifndef SEQUANT_KIT_MAP_H
#define SEQUANT_KIT_MAP_H

#include <sequant/kit/str.h>

/* It lives as long as its pool, and copies its keys. A NULL map reads as an empty one. */
typedef struct sq_map sq_map;

SQ_NEVER_NULL sq_map *sq_map_new(sq_pool *pool);
/* A set of these strings, which end with NULL. */
SQ_NEVER_NULL sq_map *sq_map_of(sq_pool *pool, const char *const *keys);

/* Adds the key, or replaces its value. In a set, the values are NULL. */
void sq_map_set(sq_map *map, const char *key, void *value);
/* NULL if there is no such key. */
void *sq_map_get(const sq_map *map, const char *key);
bool sq_map_has(const sq_map *map, const char *key);
/* In the order in which they were first added. */
sq_list sq_map_keys(sq_pool *pool, const sq_map *map);

#endif

#include <sequant/kit/json.h>
#include <sequant/kit/map.h>

/* A json-c object is a hash table that keeps its order. Each member is an index into `values`. */
struct sq_map {
    sq_pool *pool;
    sq_json *indexes;
    void **values;
    size_t count, capacity;
};

sq_map *sq_map_new(sq_pool *pool)
{
    sq_map *map = sq_alloc(pool, sizeof *map);
    *map = (sq_map){.pool = pool, .indexes = sq_json_new_obj(pool)};
    return map;
}

sq_map *sq_map_of(sq_pool *pool, const char *const *keys)
{
    sq_map *map = sq_map_new(pool);
    for (; *keys; keys++)
        sq_map_set(map, *keys, NULL);
    return map;
}

static void **find(const sq_map *map, const char *key)
{
    int64_t index = map && key ? sq_json_long(map->indexes, key, -1) : -1;
    return index < 0 ? NULL : &map->values[index];
}

void sq_map_set(sq_map *map, const char *key, void *value)
{
    void **place = find(map, key);
    if (!place) {
        if (map->count == map->capacity) {
            map->capacity = map->capacity * 2 + 16;
            map->values = sq_resize(map->pool, map->values, map->capacity * sizeof *map->values);
        }
        json_object_object_add(map->indexes, key, json_object_new_int64((int64_t)map->count));
        place = &map->values[map->count++];
    }
    *place = value;
}

void *sq_map_get(const sq_map *map, const char *key)
{
    void **place = find(map, key);
    return place ? *place : NULL;
}

bool sq_map_has(const sq_map *map, const char *key)
{
    return find(map, key) != NULL;
}

sq_list sq_map_keys(sq_pool *pool, const sq_map *map)
{
    return sq_json_keys(pool, map ? map->indexes : NULL);
}

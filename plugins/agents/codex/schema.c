/* Answer schemas in the strict dialect that Codex sends. */
#include "codex.h"

static void allow_null(sq_pool *pool, sq_json *schema)
{
    const char *type = sq_json_str(schema, "type", "null");
    sq_json_put(schema, "type:j", sq_json_new_strings(pool, SQ_STRINGS(type, "null")));
    if (sq_json_arr(schema, "enum"))
        json_object_array_add(sq_json_arr(schema, "enum"), NULL);
}

static bool add_properties(sq_pool *pool, sq_json *strict, sq_json *schema)
{
    sq_json *properties = sq_json_obj(schema, "properties");
    sq_list names = sq_json_keys(pool, properties);
    sq_list required = sq_json_strings(pool, sq_json_arr(schema, "required"));
    for (size_t i = 0; i < names.len; i++) {
        sq_json *property = codex_strict_schema(pool, sq_json_get(properties, names.items[i]));
        if (!property)
            return false;
        if (!sq_among(names.items[i], required.items))
            allow_null(pool, property);
        sq_json_set(sq_json_need_obj(strict, "properties"), names.items[i], property);
    }
    sq_json_put(strict, "required:j additionalProperties:b", sq_json_new_strings(pool, names.items),
                false);
    return names.len > 0;
}

sq_json *codex_strict_schema(sq_pool *pool, sq_json *schema)
{
    const char *type = sq_json_str(schema, "type", NULL);
    if (!type && sq_json_as_str(sq_json_at(sq_json_arr(schema, "enum"), 0), NULL))
        type = "string";
    if (!type)
        return NULL;
    sq_json *strict = sq_json_make(pool, "type:s description:s enum:j", type,
                                   sq_json_str(schema, "description", NULL),
                                   sq_json_copy(pool, sq_json_arr(schema, "enum")));
    if (sq_eq(type, "object"))
        return add_properties(pool, strict, schema) ? strict : NULL;
    if (sq_eq(type, "array")) {
        sq_json *items = codex_strict_schema(pool, sq_json_obj(schema, "items"));
        sq_json_put(strict, "items:j", items);
        return items ? strict : NULL;
    }
    return strict;
}

void codex_drop_nulls(sq_pool *pool, sq_json *value)
{
    SQ_JSON_EACH (item, value)
        codex_drop_nulls(pool, item);
    sq_list keys = sq_json_keys(pool, value);
    for (size_t i = 0; i < keys.len; i++) {
        sq_json *member = sq_json_get(value, keys.items[i]);
        if (member)
            codex_drop_nulls(pool, member);
        else
            sq_json_remove(value, keys.items[i]);
    }
}

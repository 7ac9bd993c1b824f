#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/shape.h>

enum { ITEMS_MAX = 5000 };

static const char *bare_key(sq_pool *pool, const char *key)
{
    return sq_dup_n(pool, key, strcspn(key, "?"));
}

/* The values that a shape such as "a|b" allows; none for any other shape. */
static sq_list choices_of(sq_pool *pool, sq_json *shape)
{
    const char *text = sq_json_as_str(shape, "");
    return sq_split(pool, strchr(text, '|') ? text : "", "|");
}

static const char *type_of(sq_json *shape)
{
    if (sq_json_is_obj(shape))
        return "object";
    if (sq_json_is_arr(shape))
        return "array";
    const char *text = sq_json_as_str(shape, "string");
    return strchr(text, '|') ? "string" : text;
}

static sq_json *schema_of(sq_pool *pool, sq_json *shape, bool nullable);

static void add_members(sq_pool *pool, sq_json *schema, sq_json *shape)
{
    sq_json *properties = sq_json_need_obj(schema, "properties");
    sq_json *required = sq_json_need_arr(schema, "required");
    sq_list keys = sq_json_keys(pool, shape);
    for (const char **key = keys.items; *key; key++) {
        const char *name = bare_key(pool, *key);
        sq_json_set(properties, name,
                    schema_of(pool, sq_json_get(shape, *key), sq_ends(*key, "?")));
        sq_json_push_str(required, name);
    }
    sq_json_put(schema, "additionalProperties:b", false);
}

static sq_json *schema_of(sq_pool *pool, sq_json *shape, bool nullable)
{
    const char *type = type_of(shape);
    sq_json *schema = sq_json_make(pool, "type:s", type);
    if (nullable)
        sq_json_put(schema, "type:j", sq_json_new_strings(pool, SQ_STRINGS(type, "null")));
    sq_list choices = choices_of(pool, shape);
    if (choices.len) {
        sq_json_put(schema, "enum:j", sq_json_new_strings(pool, choices.items));
        if (nullable)
            sq_json_push(sq_json_arr(schema, "enum"), NULL);
    }
    if (sq_json_is_arr(shape))
        sq_json_put(schema, "items:j", schema_of(pool, sq_json_at(shape, 0), false));
    if (sq_json_is_obj(shape))
        add_members(pool, schema, shape);
    return schema;
}

sq_json *sq_shape_schema(sq_pool *pool, sq_json *shape)
{
    return schema_of(pool, shape, false);
}

static bool has_type(sq_json *value, const char *type)
{
    const char *actual = json_type_to_name(json_object_get_type(value));
    return sq_eq(type, sq_eq(actual, "int") ? "integer" : actual);
}

static int check(sq_pool *pool, sq_json *shape, sq_json *value, const char *at, sq_error *why);

static int check_members(sq_pool *pool, sq_json *shape, sq_json *object, const char *at,
                         sq_error *why)
{
    sq_list keys = sq_json_keys(pool, shape);
    for (const char **key = keys.items; *key; key++) {
        const char *name = bare_key(pool, *key);
        const char *place = sq_fmt(pool, "%s%s%s", at, *at ? "." : "", name);
        sq_json *member = sq_json_get(object, name);
        if (!member && !sq_ends(*key, "?"))
            return sq_fail(why, SQ_EINPUT, "\"%s\" is missing", place);
        if (member && check(pool, sq_json_get(shape, *key), member, place, why) < 0)
            return -1;
    }
    return 0;
}

static int check(sq_pool *pool, sq_json *shape, sq_json *value, const char *at, sq_error *why)
{
    sq_list choices = choices_of(pool, shape);
    if (choices.len && !sq_among(sq_json_as_str(value, NULL), choices.items))
        return sq_fail(why, SQ_EINPUT, "\"%s\" must be exactly one of %s", at,
                       sq_join(pool, choices.items, ", "));
    if (!has_type(value, type_of(shape)))
        return sq_fail(why, SQ_EINPUT, "\"%s\" must be a JSON %s", *at ? at : "answer",
                       type_of(shape));
    if (sq_json_len(value) > ITEMS_MAX)
        return sq_fail(why, SQ_EINPUT, "\"%s\" has more than %d items; keep those that matter most",
                       at, ITEMS_MAX);
    for (size_t i = 0; i < sq_json_len(value); i++)
        if (check(pool, sq_json_at(shape, 0), sq_json_at(value, i), sq_fmt(pool, "%s[%zu]", at, i),
                  why) < 0)
            return -1;
    return sq_json_is_obj(shape) ? check_members(pool, shape, value, at, why) : 0;
}

int sq_shape_check(sq_pool *pool, sq_json *shape, sq_json *answer, sq_error *why)
{
    return check(pool, shape, answer, "", why);
}

static void relax(sq_pool *pool, sq_json *schema)
{
    if (sq_json_obj(schema, "items"))
        relax(pool, sq_json_obj(schema, "items"));
    sq_json *properties = sq_json_obj(schema, "properties");
    if (!properties)
        return;
    sq_list strict = sq_json_strings(pool, sq_json_arr(schema, "required"));
    sq_json *required = sq_json_new_arr(pool);
    sq_list keys = sq_json_keys(pool, properties);
    for (const char **key = keys.items; *key; key++) {
        sq_json *member = sq_json_get(properties, *key);
        sq_list types = sq_json_strings(pool, sq_json_arr(member, "type"));
        if (sq_among(*key, strict.items) && !sq_among("null", types.items))
            sq_json_push_str(required, *key);
        relax(pool, member);
    }
    sq_json_put(schema, "required:j", required);
    sq_json_remove(schema, "additionalProperties");
}

sq_json *sq_schema_relax(sq_pool *pool, sq_json *schema)
{
    sq_json *copy = sq_json_copy(pool, schema);
    relax(pool, copy);
    return copy;
}

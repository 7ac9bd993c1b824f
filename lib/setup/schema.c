/* The settings file's schema, from the rows that also drive its parser. */
#include <limits.h>
#include <string.h>

#include "lib/setup/setup.h"

sq_json *sq_settings_rows(sq_pool *pool, sq_json *options)
{
    sq_json *by_key = sq_json_new_obj(pool);
    SQ_JSON_EACH (option, options) {
        const char *key = sq_json_str(option, "key", "");
        sq_json *first = sq_json_get(by_key, key);
        if (!first && sq_json_bool(option, "inFile", false))
            sq_json_set(by_key, key, sq_json_copy(pool, option));
        if (first && !sq_json_get(first, "flag"))
            sq_json_take(first, option, "flag negatable");
        if (first && !sq_json_get(first, "variable"))
            sq_json_take(first, option, "variable");
    }
    sq_list keys = sq_json_keys(pool, by_key);
    sq_list_sort(&keys);
    sq_json *rows = sq_json_new_arr(pool);
    for (size_t i = 0; i < keys.len; i++)
        sq_json_push(rows, sq_json_get(by_key, keys.items[i]));
    return rows;
}

static void describe(sq_pool *pool, sq_json *schema, const sq_json *row)
{
    static const struct {
        const char *option_type, *json_type;
        int minimum;
    } types[] = {
        {"bool", "boolean", INT_MIN}, {"count", "integer", 0},
        {"positive", "integer", 1},   {"integer", "integer", INT_MIN},
        {"number", "number", 0},      {"string", "string", INT_MIN},
        {"list", "array", INT_MIN},   {"object", "object", INT_MIN},
    };
    sq_json_put(schema, "description:s", sq_json_str(row, "help", NULL));
    for (size_t i = 0; i < SQ_COUNT(types); i++) {
        if (!sq_json_is(row, "type", types[i].option_type))
            continue;
        sq_json_put(schema, "type:s", types[i].json_type);
        if (types[i].minimum != INT_MIN)
            sq_json_put(schema, "minimum:i", types[i].minimum);
    }
    sq_json *each = schema;
    if (sq_json_is(row, "type", "list"))
        sq_json_put(each = sq_json_need_obj(schema, "items"), "type:s", "string");
    if (sq_json_is(row, "argument", SQ_PORTS_ARGUMENT))
        sq_json_put(each, "type:s minimum:i maximum:i", "integer", 1, UINT16_MAX);
    const char *choices = sq_json_str(row, "argument", "");
    if (strchr(choices, '|') && sq_json_is(each, "type", "string"))
        sq_json_put(each, "enum:j", sq_json_new_strings(pool, sq_split(pool, choices, "|").items));
    sq_json_take(schema, row, "default");
}

/* The schema of a dotted key, made with the sections that hold it. */
static sq_json *schema_at(sq_pool *pool, sq_json *schema, const char *key)
{
    sq_list names = sq_split(pool, key, ".");
    for (size_t i = 0; i < names.len; i++) {
        if (!sq_json_get(schema, "type"))
            sq_json_put(schema, "type:s additionalProperties:b", "object", false);
        schema = sq_json_need_obj(sq_json_need_obj(schema, "properties"), names.items[i]);
    }
    return schema;
}

sq_json *sq_settings_schema(sq_pool *pool, sq_json *options)
{
    /* The last two tell editors that know them to accept what the parser does. */
    sq_json *schema = sq_json_make(pool, "$schema:s title:s allowComments:b allowTrailingCommas:b",
                                   "http://json-schema.org/draft-07/schema#",
                                   "Sequant's .sequant/settings.json", true, true);
    sq_json_put(schema_at(pool, schema, "$schema"), "type:s", "string");
    SQ_JSON_EACH (row, sq_settings_rows(pool, options))
        describe(pool, schema_at(pool, schema, sq_json_str(row, "key", "")), row);
    return schema;
}

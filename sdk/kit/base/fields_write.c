/* From the structs of fields.h to JSON. */
#include <string.h>

#include <sequant/kit/fields.h>

typedef SQ_ARRAY(char) any_array;

static any_array array_at(const void *member)
{
    any_array array;
    memcpy(&array, member, sizeof array);
    return array;
}

static const char *word_at(const sq_field *field, const void *member)
{
    int index;
    memcpy(&index, member, sizeof index);
    return field->words[index];
}

static bool is_zero(const sq_field *field, const void *member)
{
    switch (field->type) {
    case SQ_FIELD_INT:
        return *(const int *)member == 0;
    case SQ_FIELD_LONG:
        return *(const int64_t *)member == 0;
    case SQ_FIELD_NUMBER:
        return *(const double *)member == 0;
    case SQ_FIELD_BOOL:
        return !*(const bool *)member;
    case SQ_FIELD_WORD:
        return !*word_at(field, member);
    default: /* the rest are pointers, or begin with one */
        return !*(void *const *)member;
    }
}

static sq_json *write_ints(sq_pool *pool, const sq_numbers *numbers)
{
    sq_json *items = sq_json_new_arr(pool);
    for (size_t i = 0; i < numbers->len; i++)
        sq_json_push(items, sq_json_new_int(pool, numbers->items[i]));
    return items;
}

static sq_json *write_map(sq_pool *pool, const sq_layout *layout, const void *member)
{
    sq_json *object = sq_json_new_obj(pool);
    SQ_EACH (item, array_at(member))
        sq_json_set(object, *(const char **)(item + layout->fields[0].offset),
                    sq_struct_to_json(pool, layout, item));
    return object;
}

static sq_json *write_field(sq_pool *pool, const sq_field *field, const void *member)
{
    switch (field->type) {
    case SQ_FIELD_TEXT:
        return sq_json_new_str(pool, is_zero(field, member) ? "" : *(const char *const *)member);
    case SQ_FIELD_INT:
        return sq_json_new_int(pool, *(const int *)member);
    case SQ_FIELD_LONG:
        return sq_json_new_int(pool, *(const int64_t *)member);
    case SQ_FIELD_NUMBER:
        return sq_json_new_num(pool, *(const double *)member);
    case SQ_FIELD_BOOL:
        return sq_json_new_bool(pool, *(const bool *)member);
    case SQ_FIELD_TEXTS:
        return sq_json_new_strings(pool, *(const char *const *const *)member);
    case SQ_FIELD_INTS:
        return write_ints(pool, member);
    case SQ_FIELD_WORD:
        return sq_json_new_str(pool, word_at(field, member));
    case SQ_FIELD_ARRAY:
        return sq_array_to_json(pool, field->layout, member);
    case SQ_FIELD_MAP:
        return write_map(pool, field->layout, member);
    case SQ_FIELD_STRUCT:
        return is_zero(field, member)
                   ? sq_json_new_obj(pool)
                   : sq_struct_to_json(pool, field->layout, *(void *const *)member);
    default:
        return is_zero(field, member) ? sq_json_new_obj(pool) : *(sq_json *const *)member;
    }
}

static bool is_written(const sq_field *field, const char *value)
{
    if (field->present)
        return *(const bool *)(value + field->present - 1);
    return (field->traits & SQ_FIELD_ALWAYS) || !is_zero(field, value + field->offset);
}

sq_json *sq_struct_to_json(sq_pool *pool, const sq_layout *layout, const void *value)
{
    const char *bytes = value;
    if (!value)
        return NULL;
    sq_json *object = sq_json_new_obj(pool);
    sq_pool *scratch = sq_pool_new();
    for (const sq_field *field = layout->fields; field->key; field++)
        if (is_written(field, bytes))
            sq_json_set(object, field->key, write_field(scratch, field, bytes + field->offset));
    sq_json *unknown = *(sq_json *const *)(bytes + layout->unknown_offset);
    for (const char **key = sq_json_keys(scratch, unknown).items; *key; key++)
        if (!sq_json_get(object, *key))
            sq_json_set(object, *key, sq_json_get(unknown, *key));
    sq_pool_free(scratch);
    return object;
}

sq_json *sq_array_to_json(sq_pool *pool, const sq_layout *layout, const void *array)
{
    sq_json *items = sq_json_new_arr(pool);
    SQ_EACH (item, array_at(array))
        sq_json_push(items, sq_struct_to_json(pool, layout, item));
    return items;
}

/* From JSON to the structs of fields.h. */
#include <limits.h>
#include <string.h>

#include <sequant/kit/fields.h>

typedef SQ_ARRAY(void) any_array;

typedef struct reader {
    sq_pool *pool;
    sq_faults *faults;
} reader;

static void *read_struct(const reader *in, const sq_layout *layout, sq_json *object,
                         const char *place);

/* A place is only spelt out if someone will read it. */
static const char *place_of_key(const reader *in, const char *place, const char *key)
{
    return in->faults && *place ? sq_fmt(in->pool, "%s.%s", place, key) : key;
}

static const char *place_of_item(const reader *in, const char *place, size_t index)
{
    return in->faults ? sq_fmt(in->pool, "%s[%zu]", place, index) : place;
}

static const char *describe(const reader *in, sq_json *value)
{
    if (sq_json_is_obj(value) || sq_json_is_arr(value))
        return sq_json_is_obj(value) ? "an object" : "a list";
    const char *text = sq_json_text(in->pool, value);
    return strlen(text) <= 40 ? text : "a text";
}

/* Returns `is_right`, and notes the fault if it is false. */
static bool expect(const reader *in, bool is_right, const char *place, const char *wanted,
                   sq_json *value)
{
    if (!is_right && in->faults)
        sq_list_add(&in->faults->wrong_types, sq_fmt(in->pool, "'%s' must be %s, not %s", place,
                                                     wanted, describe(in, value)));
    return is_right;
}

static bool expect_text(const reader *in, sq_json *value, const char *place)
{
    return expect(in, sq_json_as_str(value, NULL), place, "a text", value);
}

/* Some languages write every number with a fraction, as 7.0. */
static bool expect_int(const reader *in, sq_json *value, const char *place)
{
    double number = sq_json_as_num(value, 0.5);
    return expect(in, number >= INT_MIN && number <= INT_MAX && number == (int)number, place,
                  "a whole number", value);
}

static bool read_word(const reader *in, const sq_field *field, sq_json *value, const char *place,
                      void *member)
{
    const char *word = sq_json_as_str(value, NULL);
    for (int i = 0; field->words[i]; i++)
        if (sq_eq(word, field->words[i]))
            return memcpy(member, &i, sizeof i);
    if (field->traits & SQ_FIELD_ANY_WORD)
        return expect_text(in, value, place);
    const char *choices = sq_join(in->pool, field->words + sq_eq(field->words[0], ""), ", ");
    return expect(in, false, place, sq_fmt(in->pool, "one of %s", choices), value);
}

static const char *const *read_texts(const reader *in, sq_json *items, const char *place)
{
    SQ_JSON_EACH (item, items)
        expect_text(in, item, place_of_item(in, place, item_index));
    return sq_json_strings(in->pool, items).items;
}

static sq_numbers read_ints(const reader *in, sq_json *items, const char *place)
{
    sq_numbers numbers = {.items = sq_alloc(in->pool, sizeof(int))};
    SQ_JSON_EACH (item, items)
        if (expect_int(in, item, place_of_item(in, place, item_index)))
            sq_numbers_add(in->pool, &numbers, (int)sq_json_as_num(item, 0));
    return numbers;
}

/* An empty array gets storage too, which tells it from one that was not there. */
static void read_array(const reader *in, const sq_layout *layout, sq_json *items, const char *place,
                       void *member)
{
    any_array array = {.items = (void **)sq_array_grow(in->pool, NULL, 0)};
    SQ_JSON_EACH (item, items) {
        const char *at = place_of_item(in, place, item_index);
        if (expect(in, sq_json_is_obj(item), at, "an object", item))
            SQ_APPEND(in->pool, &array, read_struct(in, layout, item, at));
    }
    memcpy(member, &array, sizeof array);
}

static void read_map(const reader *in, const sq_layout *layout, sq_json *object, const char *place,
                     void *member)
{
    any_array array = {.items = (void **)sq_array_grow(in->pool, NULL, 0)};
    for (const char **key = sq_json_keys(in->pool, object).items; *key; key++) {
        sq_json *item = sq_json_get(object, *key);
        const char *at = place_of_key(in, place, *key);
        if (!expect(in, sq_json_is_obj(item), at, "an object", item))
            continue;
        char *value = read_struct(in, layout, item, at);
        *(const char **)(value + layout->fields[0].offset) = *key;
        SQ_APPEND(in->pool, &array, value);
    }
    memcpy(member, &array, sizeof array);
}

static bool has_right_type(const reader *in, const sq_field *field, sq_json *value,
                           const char *place)
{
    bool is_whole = json_object_is_type(value, json_type_int);
    switch (field->type) {
    case SQ_FIELD_TEXT:
        return expect_text(in, value, place);
    case SQ_FIELD_INT:
        return expect_int(in, value, place);
    case SQ_FIELD_LONG:
        return expect(in, is_whole, place, "a whole number", value);
    case SQ_FIELD_NUMBER:
        return expect(in, is_whole || json_object_is_type(value, json_type_double), place,
                      "a number", value);
    case SQ_FIELD_BOOL:
        return expect(in, json_object_is_type(value, json_type_boolean), place, "true or false",
                      value);
    case SQ_FIELD_TEXTS:
    case SQ_FIELD_INTS:
    case SQ_FIELD_ARRAY:
        return expect(in, sq_json_is_arr(value), place, "a list", value);
    case SQ_FIELD_STRUCT:
    case SQ_FIELD_MAP:
        return expect(in, sq_json_is_obj(value), place, "an object", value);
    default:
        return expect(in, sq_json_is_obj(value) || !(field->traits & SQ_FIELD_OBJECT), place,
                      "an object", value);
    }
}

/* Returns whether the member now holds the value. */
static bool read_field(const reader *in, const sq_field *field, sq_json *value, const char *place,
                       void *member)
{
    if (!has_right_type(in, field, value, place))
        return false;
    switch (field->type) {
    case SQ_FIELD_TEXT:
        *(const char **)member = sq_dup(in->pool, sq_json_as_str(value, ""));
        break;
    case SQ_FIELD_INT:
        *(int *)member = (int)sq_json_as_num(value, 0);
        break;
    case SQ_FIELD_LONG:
        *(int64_t *)member = sq_json_as_int(value, 0);
        break;
    case SQ_FIELD_NUMBER:
        *(double *)member = sq_json_as_num(value, 0);
        break;
    case SQ_FIELD_BOOL:
        *(bool *)member = sq_json_as_bool(value, false);
        break;
    case SQ_FIELD_TEXTS:
        *(const char *const **)member = read_texts(in, value, place);
        break;
    case SQ_FIELD_INTS:
        *(sq_numbers *)member = read_ints(in, value, place);
        break;
    case SQ_FIELD_JSON:
        *(sq_json **)member = sq_json_keep(in->pool, value);
        break;
    case SQ_FIELD_WORD:
        return read_word(in, field, value, place, member);
    case SQ_FIELD_STRUCT:
        *(void **)member = read_struct(in, field->layout, value, place);
        break;
    case SQ_FIELD_ARRAY:
        read_array(in, field->layout, value, place, member);
        break;
    case SQ_FIELD_MAP:
        read_map(in, field->layout, value, place, member);
        break;
    }
    return true;
}

static void note_unknown_key(const reader *in, const sq_layout *layout, const char *key,
                             const char *place)
{
    sq_list known = sq_list_new(in->pool);
    for (const sq_field *field = layout->fields; field->key; field++)
        sq_list_add(&known, field->key);
    const char *meant = sq_closest(key, known.items);
    sq_list_add(&in->faults->unknown_keys,
                meant ? sq_fmt(in->pool, "'%s' (did you mean '%s'?)", place, meant)
                      : sq_fmt(in->pool, "'%s'", place));
}

static void read_member(const reader *in, const sq_layout *layout, char *result, const char *key,
                        sq_json *value, const char *place)
{
    const sq_field *field = layout->fields;
    while (field->key && strcmp(field->key, key) != 0)
        field++;
    if (field->key && !value)
        return;
    if (field->key && read_field(in, field, value, place, result + field->offset)) {
        if (field->present)
            *(bool *)(result + field->present - 1) = true;
        return;
    }
    if (!field->key && in->faults)
        note_unknown_key(in, layout, key, place);
    sq_json **unknown = (sq_json **)(result + layout->unknown_offset);
    if (!*unknown)
        *unknown = sq_json_new_obj(in->pool);
    sq_json_set(*unknown, key, value);
}

static void *read_struct(const reader *in, const sq_layout *layout, sq_json *object,
                         const char *place)
{
    char *result = sq_alloc(in->pool, layout->size);
    if (!sq_json_is_obj(object))
        return result;
    struct json_object_iterator end = json_object_iter_end(object);
    for (struct json_object_iterator at = json_object_iter_begin(object);
         !json_object_iter_equal(&at, &end); json_object_iter_next(&at)) {
        const char *key = json_object_iter_peek_name(&at);
        read_member(in, layout, result, key, json_object_iter_peek_value(&at),
                    place_of_key(in, place, key));
    }
    return result;
}

sq_faults sq_faults_new(sq_pool *pool)
{
    return (sq_faults){.wrong_types = sq_list_new(pool), .unknown_keys = sq_list_new(pool)};
}

void *sq_struct_from_json(sq_pool *pool, const sq_layout *layout, sq_json *object,
                          sq_faults *faults)
{
    return read_struct(&(reader){pool, faults}, layout, object, "");
}

void sq_array_from_json(sq_pool *pool, const sq_layout *layout, sq_json *items, void *array)
{
    read_array(&(reader){.pool = pool}, layout, items, "", array);
}

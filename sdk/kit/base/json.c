/* The getters and builders of json.h. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/json.h>
#include <sequant/kit/text.h>

enum { KEY_MAX = 128 };

bool sq_json_is_obj(const sq_json *value)
{
    return json_object_is_type(value, json_type_object);
}

bool sq_json_is_arr(const sq_json *value)
{
    return json_object_is_type(value, json_type_array);
}

const char *sq_json_as_str(sq_json *value, const char *fallback)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : fallback;
}

int64_t sq_json_as_int(const sq_json *value, int64_t fallback)
{
    return json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : fallback;
}

double sq_json_as_num(const sq_json *value, double fallback)
{
    bool number =
        json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    return number ? json_object_get_double(value) : fallback;
}

bool sq_json_as_bool(const sq_json *value, bool fallback)
{
    return json_object_is_type(value, json_type_boolean) ? json_object_get_boolean(value)
                                                         : fallback;
}

sq_json *sq_json_get(const sq_json *object, const char *key)
{
    return key && sq_json_is_obj(object) ? json_object_object_get(object, key) : NULL;
}

/* Copies the word at `*text` into `key`, and moves past it and its separator. */
static bool next_word(char key[KEY_MAX], const char **text, const char *separators)
{
    size_t length = strcspn(*text, separators);
    snprintf(key, KEY_MAX, "%.*s", (int)length, *text);
    *text += length + ((*text)[length] != '\0');
    return length > 0;
}

sq_json *sq_json_path(const sq_json *object, const char *dotted)
{
    sq_json *value = NULL;
    for (char key[KEY_MAX]; next_word(key, &dotted, "."); object = value)
        value = sq_json_get(object, key);
    return value;
}

sq_json *sq_json_obj(const sq_json *object, const char *key)
{
    sq_json *value = sq_json_get(object, key);
    return sq_json_is_obj(value) ? value : NULL;
}

sq_json *sq_json_arr(const sq_json *object, const char *key)
{
    sq_json *value = sq_json_get(object, key);
    return sq_json_is_arr(value) ? value : NULL;
}

const char *sq_json_str(const sq_json *object, const char *key, const char *fallback)
{
    return sq_json_as_str(sq_json_get(object, key), fallback);
}

int sq_json_int(const sq_json *object, const char *key, int fallback)
{
    int64_t value = sq_json_long(object, key, fallback);
    return value < INT_MIN || value > INT_MAX ? fallback : (int)value;
}

int64_t sq_json_long(const sq_json *object, const char *key, int64_t fallback)
{
    return sq_json_as_int(sq_json_get(object, key), fallback);
}

double sq_json_num(const sq_json *object, const char *key, double fallback)
{
    return sq_json_as_num(sq_json_get(object, key), fallback);
}

bool sq_json_bool(const sq_json *object, const char *key, bool fallback)
{
    return sq_json_as_bool(sq_json_get(object, key), fallback);
}

bool sq_json_is(const sq_json *object, const char *key, const char *text)
{
    return sq_eq(sq_json_str(object, key, NULL), text);
}

size_t sq_json_len(const sq_json *array)
{
    return sq_json_is_arr(array) ? json_object_array_length(array) : 0;
}

sq_json *sq_json_at(const sq_json *array, size_t index)
{
    return index < sq_json_len(array) ? json_object_array_get_idx(array, index) : NULL;
}

bool sq_json_step(sq_json **item, const sq_json *array, size_t index)
{
    *item = sq_json_at(array, index);
    return index < sq_json_len(array);
}

sq_json *sq_json_find(const sq_json *array, const char *key, const char *text)
{
    for (size_t i = 0; i < sq_json_len(array); i++)
        if (sq_json_is(sq_json_at(array, i), key, text))
            return sq_json_at(array, i);
    return NULL;
}

sq_list sq_json_strings(sq_pool *pool, const sq_json *array)
{
    sq_list strings = sq_list_new(pool);
    for (size_t i = 0; i < sq_json_len(array); i++) {
        const char *text = sq_json_as_str(sq_json_at(array, i), NULL);
        if (text)
            sq_list_add(&strings, sq_dup(pool, text));
    }
    return strings;
}

sq_list sq_json_keys(sq_pool *pool, sq_json *object)
{
    sq_list keys = sq_list_new(pool);
    if (!sq_json_is_obj(object))
        return keys;
    struct json_object_iterator end = json_object_iter_end(object);
    for (struct json_object_iterator at = json_object_iter_begin(object);
         !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
        sq_list_add(&keys, sq_dup(pool, json_object_iter_peek_name(&at)));
    return keys;
}

static void release(void *value)
{
    json_object_put(value);
}

static sq_json *own(sq_pool *pool, sq_json *value)
{
    if (!value)
        abort(); /* json-c is out of memory */
    sq_pool_defer(pool, release, value);
    return value;
}

sq_json *sq_json_keep(sq_pool *pool, sq_json *value)
{
    return value ? own(pool, json_object_get(value)) : NULL;
}

sq_json *sq_json_copy(sq_pool *pool, sq_json *value)
{
    sq_json *copy = NULL;
    if (!value)
        return NULL;
    json_object_deep_copy(value, &copy, NULL);
    return own(pool, copy);
}

static sq_json *string_of(const char *text)
{
    if (sq_utf8_valid(text, strlen(text)))
        return json_object_new_string(text);
    sq_pool *scratch = sq_pool_new();
    sq_json *value = json_object_new_string(sq_utf8_repair(scratch, text, strlen(text)));
    sq_pool_free(scratch);
    return value;
}

/* json-c would print 0.1 with 17 digits. */
static sq_json *number_of(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    return json_object_new_double_s(value, text);
}

sq_json *sq_json_new_obj(sq_pool *pool)
{
    return own(pool, json_object_new_object());
}

sq_json *sq_json_new_arr(sq_pool *pool)
{
    return own(pool, json_object_new_array());
}

sq_json *sq_json_new_str(sq_pool *pool, const char *text)
{
    return own(pool, string_of(text));
}

sq_json *sq_json_new_int(sq_pool *pool, int64_t value)
{
    return own(pool, json_object_new_int64(value));
}

sq_json *sq_json_new_num(sq_pool *pool, double value)
{
    return own(pool, number_of(isfinite(value) ? value : 0));
}

sq_json *sq_json_new_bool(sq_pool *pool, bool value)
{
    return own(pool, json_object_new_boolean(value));
}

sq_json *sq_json_new_strings(sq_pool *pool, const char *const *items)
{
    sq_json *array = sq_json_new_arr(pool);
    for (; items && *items; items++)
        sq_json_push_str(array, *items);
    return array;
}

static sq_json *argument_of(char type, va_list *args)
{
    switch (type) {
    case 'i':
        return json_object_new_int(va_arg(*args, int));
    case 'l':
        return json_object_new_int64(va_arg(*args, int64_t));
    case 'b':
        return json_object_new_boolean(va_arg(*args, int) != 0);
    case 'j':
        return json_object_get(va_arg(*args, sq_json *));
    case 'd': {
        double number = va_arg(*args, double);
        return isfinite(number) ? number_of(number) : NULL;
    }
    case 's': {
        const char *text = va_arg(*args, const char *);
        return text ? string_of(text) : NULL;
    }
    default:
        abort(); /* a mistake in the caller's list of fields */
    }
}

void sq_json_vput(sq_json *object, const char *fields, va_list args)
{
    if (!sq_json_is_obj(object))
        return;
    va_list rest;
    va_copy(rest, args);
    char key[KEY_MAX], type[KEY_MAX];
    while (next_word(key, &fields, ":") && next_word(type, &fields, " ")) {
        sq_json *value = argument_of(type[0], &rest);
        if (value)
            json_object_object_add(object, key, value);
        else
            json_object_object_del(object, key);
    }
    va_end(rest);
}

void sq_json_put(sq_json *object, const char *fields, ...)
{
    va_list args;
    va_start(args, fields);
    sq_json_vput(object, fields, args);
    va_end(args);
}

sq_json *sq_json_make(sq_pool *pool, const char *fields, ...)
{
    sq_json *object = sq_json_new_obj(pool);
    va_list args;
    va_start(args, fields);
    sq_json_vput(object, fields, args);
    va_end(args);
    return object;
}

void sq_json_set(sq_json *object, const char *key, sq_json *value)
{
    if (sq_json_is_obj(object))
        json_object_object_add(object, key, json_object_get(value));
}

void sq_json_remove(sq_json *object, const char *key)
{
    if (sq_json_is_obj(object))
        json_object_object_del(object, key);
}

sq_json *sq_json_need_obj(sq_json *object, const char *key)
{
    if (!sq_json_obj(object, key))
        json_object_object_add(object, key, json_object_new_object());
    return json_object_object_get(object, key);
}

sq_json *sq_json_need_arr(sq_json *object, const char *key)
{
    if (!sq_json_arr(object, key))
        json_object_object_add(object, key, json_object_new_array());
    return json_object_object_get(object, key);
}

void sq_json_push(sq_json *array, sq_json *value)
{
    json_object_array_add(array, json_object_get(value));
}

void sq_json_push_str(sq_json *array, const char *text)
{
    json_object_array_add(array, string_of(text));
}

void sq_json_push_all(sq_json *array, const sq_json *more)
{
    for (size_t i = 0, count = sq_json_len(more); i < count; i++)
        sq_json_push(array, sq_json_at(more, i));
}

void sq_json_take(sq_json *object, const sq_json *from, const char *keys)
{
    for (char key[KEY_MAX]; next_word(key, &keys, " ");)
        if (sq_json_get(from, key))
            sq_json_set(object, key, sq_json_get(from, key));
}

void sq_json_merge(sq_json *object, sq_json *patch)
{
    sq_pool *scratch = sq_pool_new();
    sq_list keys = sq_json_keys(scratch, patch);
    for (size_t i = 0; i < keys.len; i++) {
        const char *key = keys.items[i];
        sq_json *value = sq_json_get(patch, key);
        if (!value)
            sq_json_remove(object, key);
        else if (sq_json_is_obj(value))
            sq_json_merge(sq_json_need_obj(object, key), value);
        else
            sq_json_set(object, key, value);
    }
    sq_pool_free(scratch);
}

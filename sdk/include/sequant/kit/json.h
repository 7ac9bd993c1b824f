/* JSON on json-c, behind getters that never coerce and never crash: a value that is missing or of
 * another type gives the fallback. NULL stands for both "missing" and JSON's null.
 *
 * Values belong to a pool. Putting one into an object or array shares it, so the container may
 * outlive that pool. A string from a getter lives until its key is replaced or its object dies. */
#ifndef SEQUANT_KIT_JSON_H
#define SEQUANT_KIT_JSON_H

#include <json-c/json.h>

#include <sequant/kit/str.h>

typedef struct json_object sq_json;

/* ---- Reading and writing. Errors give line and column. A bare null is refused. ---- */

sq_json *sq_json_parse_n(sq_pool *pool, const char *text, size_t length, sq_error *err);
sq_json *sq_json_parse(sq_pool *pool, const char *text, sq_error *err);
/* Also takes comments and trailing commas. */
sq_json *sq_json_parse_loose(sq_pool *pool, const char *text, sq_error *err);
/* A key that one object of such a text has twice, so that only the last counts; or NULL. */
char *sq_json_repeated_key(sq_pool *pool, const char *text);
/* Fails with the line and column of `offset`, and returns NULL. */
sq_json *sq_json_fail_at(sq_error *err, const char *text, size_t offset, const char *why);
/* A file that a program wrote. SQ_ENOTFOUND if there is none. */
sq_json *sq_json_load(sq_pool *pool, const char *path, sq_error *err);
/* A file that a person wrote: loose, in any encoding of sq_text_decode; an empty one is {}. */
sq_json *sq_json_load_loose(sq_pool *pool, const char *path, sq_error *err);
/* Indented, with no final newline, through sq_file_write. This and sq_json_append_line mask the
 * secrets that were handed over: see secrets.h. */
int sq_json_save(const char *path, sq_json *value, sq_error *err);
/* A file with an object on each line, to which writers append with no lock. A line that a kill or
 * a full disk has torn is passed over, and does not spoil the next. */
SQ_NEVER_NULL sq_json *sq_json_load_lines(sq_pool *pool, const char *path);
int sq_json_append_line(const char *path, sq_json *object, sq_error *err);

SQ_NEVER_NULL char *sq_json_text(sq_pool *pool, sq_json *value); /* on one line */
SQ_NEVER_NULL char *sq_json_pretty(sq_pool *pool, sq_json *value);
bool sq_json_equal(sq_json *a, sq_json *b);
void sq_json_write(const sq_sink *sink, sq_json *value); /* accepts a NULL sink */

/* ---- Getters ---- */

bool sq_json_is_obj(const sq_json *value);
bool sq_json_is_arr(const sq_json *value);
const char *sq_json_as_str(sq_json *value, const char *fallback);
int64_t sq_json_as_int(const sq_json *value, int64_t fallback);
double sq_json_as_num(const sq_json *value, double fallback); /* takes whole numbers too */
bool sq_json_as_bool(const sq_json *value, bool fallback);

sq_json *sq_json_get(const sq_json *object, const char *key);
sq_json *sq_json_path(const sq_json *object, const char *dotted); /* "a.b.c" */
sq_json *sq_json_obj(const sq_json *object, const char *key);
sq_json *sq_json_arr(const sq_json *object, const char *key);
const char *sq_json_str(const sq_json *object, const char *key, const char *fallback);
int sq_json_int(const sq_json *object, const char *key, int fallback);
int64_t sq_json_long(const sq_json *object, const char *key, int64_t fallback);
double sq_json_num(const sq_json *object, const char *key, double fallback);
bool sq_json_bool(const sq_json *object, const char *key, bool fallback);
/* Whether the member is the string `text`. */
bool sq_json_is(const sq_json *object, const char *key, const char *text);

size_t sq_json_len(const sq_json *array); /* 0 for anything else */
sq_json *sq_json_at(const sq_json *array, size_t index);
/* The first object in `array` whose member `key` is the string `text`. */
sq_json *sq_json_find(const sq_json *array, const char *key, const char *text);
sq_list sq_json_strings(sq_pool *pool, const sq_json *array); /* other items are skipped */
sq_list sq_json_keys(sq_pool *pool, sq_json *object);

/* Runs the statement that follows for each item. `array` is evaluated once. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared
#define SQ_JSON_EACH(item, array)                                                                  \
    for (sq_json *item##_all = (array), *item = NULL; item##_all; item##_all = NULL)               \
        for (size_t item##_index = 0; sq_json_step(&item, item##_all, item##_index); item##_index++)
// NOLINTEND(bugprone-macro-parentheses)
bool sq_json_step(sq_json **item, const sq_json *array, size_t index);

/* ---- Building. Text that is not UTF-8 is repaired. ---- */

/* An object from name:type pairs and their values, such as
 *
 *     sq_json_make(pool, "issue:i phase:s", 7, "qa")
 *
 * The types are i (int), l (int64_t), d (double), b (bool), s (const char *) and j (sq_json *).
 * A NULL string or value, and NaN, leave that key out. */
SQ_NEVER_NULL sq_json *sq_json_make(sq_pool *pool, const char *fields, ...);
/* Sets those members of an existing object. Here NULL and NaN remove the key. */
void sq_json_put(sq_json *object, const char *fields, ...);
void sq_json_vput(sq_json *object, const char *fields, va_list args);
/* For a key of any spelling. NULL sets JSON's null. */
void sq_json_set(sq_json *object, const char *key, sq_json *value);
void sq_json_remove(sq_json *object, const char *key);
/* The member, which is first made if it is missing or of another type. */
SQ_NEVER_NULL sq_json *sq_json_need_obj(sq_json *object, const char *key);
SQ_NEVER_NULL sq_json *sq_json_need_arr(sq_json *object, const char *key);

SQ_NEVER_NULL sq_json *sq_json_new_obj(sq_pool *pool);
SQ_NEVER_NULL sq_json *sq_json_new_arr(sq_pool *pool);
SQ_NEVER_NULL sq_json *sq_json_new_str(sq_pool *pool, const char *text);
SQ_NEVER_NULL sq_json *sq_json_new_int(sq_pool *pool, int64_t value);
SQ_NEVER_NULL sq_json *sq_json_new_num(sq_pool *pool, double value);
SQ_NEVER_NULL sq_json *sq_json_new_bool(sq_pool *pool, bool value);
SQ_NEVER_NULL sq_json *sq_json_new_strings(sq_pool *pool, const char *const *items);
void sq_json_push(sq_json *array, sq_json *value);
void sq_json_push_str(sq_json *array, const char *text);
void sq_json_push_all(sq_json *array, const sq_json *more);

sq_json *sq_json_copy(sq_pool *pool, sq_json *value); /* deep */
sq_json *sq_json_keep(sq_pool *pool, sq_json *value); /* shared: lives as long as `pool` too */
/* Shares the members of `from` that the space-separated `keys` name, where it has them. */
void sq_json_take(sq_json *object, const sq_json *from, const char *keys);
/* RFC 7396: objects merge, null removes, all else replaces. */
void sq_json_merge(sq_json *object, sq_json *patch);

#endif

/* The parts of secrets.h that put "***" in a secret's place. */
#include <string.h>

#include "util/secrets_parts.h"

#define STARS "***"

/* What stands for it in a stored command, such as ***.env:API_KEY***. It holds nothing that was
 * made from the value, so it stays right when the value is changed. */
static const char *mark_of(sq_pool *pool, const sq_known *known)
{
    int place = 1;
    for (const sq_known *other = sq_known_all(); other != known; other = other->next)
        place +=
            other->restorable && sq_eq(other->name, known->name) && sq_eq(other->file, known->file);
    return sq_fmt(pool, STARS "%s:%s%s" STARS, known->file, known->name,
                  place > 1 ? sq_fmt(pool, ":%d", place) : "");
}

static void hide_known(sq_buf *out, const char *data, size_t length, bool marked)
{
    size_t at = 0;
    sq_secret secret;
    for (const sq_known *known; (known = sq_known_find(&secret, data, length, at, true));
         at = secret.start + secret.length) {
        sq_buf_add_n(out, data + at, secret.start - at);
        sq_buf_add(out, marked && known->restorable ? mark_of(out->pool, known) : STARS);
    }
    sq_buf_add_n(out, data + at, length - at);
}

void sq_secret_hide_known(sq_buf *out, const char *data, size_t length)
{
    hide_known(out, data, length, false);
}

const char *sq_secret_restore(sq_pool *pool, const char *command)
{
    for (const sq_known *known = sq_known_all(); known && strstr(command, STARS);
         known = known->next)
        if (known->restorable && strstr(command, known->name))
            command = sq_replace(pool, command, mark_of(pool, known), known->value);
    return command;
}

static bool has_known(const char *text)
{
    sq_secret secret;
    return sq_known_find(&secret, text, strlen(text), 0, true) != NULL;
}

static const char *hide_text(sq_pool *pool, const char *text, bool marked)
{
    sq_buf hidden = sq_buf_new(pool);
    hide_known(&hidden, text, strlen(text), marked);
    return hidden.data;
}

static bool json_has_known(sq_json *value)
{
    for (size_t i = 0; i < sq_json_len(value); i++)
        if (json_has_known(sq_json_at(value, i)))
            return true;
    if (!sq_json_is_obj(value))
        return has_known(sq_json_as_str(value, ""));
    struct json_object_iterator at = json_object_iter_begin(value),
                                end = json_object_iter_end(value);
    for (; !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
        if (has_known(json_object_iter_peek_name(&at)) ||
            json_has_known(json_object_iter_peek_value(&at)))
            return true;
    return false;
}

static sq_json *hidden_copy(sq_pool *pool, sq_json *value, bool is_command)
{
    if (sq_json_is_arr(value)) {
        sq_json *copy = sq_json_new_arr(pool);
        SQ_JSON_EACH (item, value)
            sq_json_push(copy, hidden_copy(pool, item, is_command));
        return copy;
    }
    if (sq_json_is_obj(value)) {
        sq_json *copy = sq_json_new_obj(pool);
        sq_list keys = sq_json_keys(pool, value);
        for (const char **key = keys.items; *key; key++)
            sq_json_set(copy, hide_text(pool, *key, false),
                        hidden_copy(pool, sq_json_get(value, *key), sq_eq(*key, "command")));
        return copy;
    }
    const char *text = sq_json_as_str(value, NULL);
    return text ? sq_json_new_str(pool, hide_text(pool, text, is_command)) : value;
}

sq_json *sq_secret_hide_json(sq_pool *pool, sq_json *value)
{
    return sq_known_all() && json_has_known(value) ? hidden_copy(pool, value, false) : value;
}

char *sq_secret_hide(sq_pool *pool, const char *text)
{
    text = has_known(text) ? hide_text(pool, text, false) : text;
    sq_buf hidden = sq_buf_new(pool);
    size_t at = 0;
    for (sq_secret secret; sq_secret_find(&secret, text, at); at = secret.start + secret.length) {
        sq_buf_add_n(&hidden, text + at, secret.start - at);
        sq_buf_add(&hidden, STARS);
    }
    sq_buf_add(&hidden, text + at);
    return hidden.data;
}

char *sq_mask(sq_pool *pool, const char *text, const char *const *folders)
{
    text = sq_secret_hide(pool, text);
    for (; folders && *folders; folders++)
        text = sq_replace(pool, text, *folders, ".");
    const char *home = sq_env("HOME");
    return home && strlen(home) > 1 ? sq_replace(pool, text, home, "~") : sq_dup(pool, text);
}

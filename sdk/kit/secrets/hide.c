/* The parts of secrets.h that put "***" in a secret's place. */
#include <string.h>

#include <sequant/kit/file.h>

#include "sdk/kit/secrets/parts.h"

#define STARS "***"

enum { PENDING_MAX = 1 << 20, FILE_MAX = 64 << 20 };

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

void sq_secret_hide_file(const char *path)
{
    sq_pool *scratch = sq_pool_new();
    sq_buf bytes = sq_buf_new(scratch), hidden = sq_buf_new(scratch);
    sq_secret secret;
    if (sq_known_all() && sq_file_read(&bytes, path, FILE_MAX, NULL) == 0 &&
        sq_known_find(&secret, bytes.data, bytes.len, 0, true)) {
        hide_known(&hidden, bytes.data, bytes.len, false);
        if (sq_file_write(path, hidden.data, hidden.len, NULL) < 0)
            sq_remove(path, NULL);
    }
    sq_pool_free(scratch);
}

/* Passes on the first `length` bytes that are pending. */
static void pass_on(sq_masker *masker, size_t length)
{
    sq_pool *scratch = sq_pool_new();
    sq_buf hidden = sq_buf_new(scratch);
    hide_known(&hidden, masker->pending.data, length, false);
    masker->to.write(masker->to.context, hidden.data, hidden.len);
    sq_buf_drop_front(&masker->pending, length);
    sq_pool_free(scratch);
}

void sq_masker_add(sq_masker *masker, const char *data, size_t length)
{
    if (!sq_known_all()) {
        masker->to.write(masker->to.context, data, length);
        return;
    }
    sq_buf *pending = &masker->pending;
    sq_buf_add_n(pending, data, length);
    size_t open = 0;
    while (open < length && data[length - 1 - open] != '\n')
        open++;
    if (open < length) {
        pass_on(masker, pending->len - open);
    } else if (pending->len > PENDING_MAX) { /* a line without end is cut outside any secret */
        size_t cut = pending->len - 2 * (size_t)VALUE_MAX;
        sq_secret secret;
        bool near = sq_known_find(&secret, pending->data, pending->len, cut - VALUE_MAX, false);
        pass_on(masker, near && secret.start < cut ? secret.start : cut);
    }
}

void sq_masker_flush(sq_masker *masker)
{
    if (masker->pending.len)
        pass_on(masker, masker->pending.len);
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

static char *hide_shapes(sq_pool *pool, const char *text, bool only_certain)
{
    sq_buf hidden = sq_buf_new(pool);
    size_t at = 0;
    for (sq_secret secret; sq_secret_find(&secret, text, at); at = secret.start + secret.length) {
        bool stays = only_certain && !secret.certain;
        sq_buf_add_n(&hidden, text + at, secret.start - at + (stays ? secret.length : 0));
        sq_buf_add(&hidden, stays ? "" : STARS);
    }
    sq_buf_add(&hidden, text + at);
    return hidden.data;
}

static char *hide_folders(sq_pool *pool, char *text, const char *const *folders)
{
    for (; folders && *folders; folders++)
        text = sq_replace(pool, text, *folders, ".");
    const char *home = sq_env("HOME");
    return home && strlen(home) > 1 ? sq_replace(pool, text, home, "~") : text;
}

char *sq_secret_hide(sq_pool *pool, const char *text)
{
    return hide_shapes(pool, has_known(text) ? hide_text(pool, text, false) : text, false);
}

char *sq_mask(sq_pool *pool, const char *text, const char *const *folders)
{
    return hide_folders(pool, sq_secret_hide(pool, text), folders);
}

typedef struct copier {
    sq_pool *pool;
    bool to_post;
    const char *const *folders;
} copier;

static sq_json *hidden_copy(const copier *how, sq_json *value, bool is_command)
{
    sq_pool *pool = how->pool;
    if (sq_json_is_arr(value)) {
        sq_json *copy = sq_json_new_arr(pool);
        SQ_JSON_EACH (item, value)
            sq_json_push(copy, hidden_copy(how, item, is_command));
        return copy;
    }
    if (sq_json_is_obj(value)) {
        sq_json *copy = sq_json_new_obj(pool);
        sq_list keys = sq_json_keys(pool, value);
        for (const char **key = keys.items; *key; key++)
            sq_json_set(copy, hide_text(pool, *key, false),
                        hidden_copy(how, sq_json_get(value, *key), sq_eq(*key, "command")));
        return copy;
    }
    const char *text = sq_json_as_str(value, NULL);
    if (!text)
        return value;
    text = hide_text(pool, text, is_command);
    /* A command has to run again, with whatever made-up password it was given. */
    if (how->to_post)
        text = hide_folders(pool, hide_shapes(pool, text, is_command), how->folders);
    return sq_json_new_str(pool, text);
}

sq_json *sq_secret_hide_json(sq_pool *pool, sq_json *value)
{
    bool needed = sq_known_all() && json_has_known(value);
    return needed ? hidden_copy(&(copier){.pool = pool}, value, false) : value;
}

sq_json *sq_mask_json(sq_pool *pool, sq_json *value, const char *const *folders)
{
    return hidden_copy(&(copier){pool, true, folders}, value, false);
}

#include "core/sandbox/home_tidy.h"

#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

/* Programs keep their settings and logs near the top. What lies deeper was downloaded. */
enum { STATE_DEPTH = 3, LOGIN_DEPTH = 4, LOGIN_BYTES = 1 << 20, LIST_BYTES = 64 << 20 };

static const char after_setup[] = "set-up";

static const char *note_path(const sq_guest *guest)
{
    return sq_path(guest->pool, sq_path_parent(guest->pool, guest->home), "untidy");
}

/* Each folder comes before what is in it. */
static void list(sq_list *places, const char *home, const char *place, int depth,
                 const char *const *skipped)
{
    sq_pool *pool = places->pool;
    sq_list names = sq_dir_list(pool, sq_path(pool, home, place));
    for (size_t i = 0; i < names.len; i++) {
        struct stat status;
        const char *inner = sq_path(pool, place, names.items[i]);
        if (skipped && sq_among(inner, skipped))
            continue;
        sq_list_add(places, inner);
        if (depth > 1 && lstat(sq_path(pool, home, inner), &status) == 0 && S_ISDIR(status.st_mode))
            list(places, home, inner, depth - 1, skipped);
    }
}

static void remove_additions(const sq_guest *guest, const char *before)
{
    sq_list now = sq_list_new(guest->pool), lines = sq_split(guest->pool, before, "\n");
    sq_json *old = sq_json_new_obj(guest->pool), *yes = sq_json_new_bool(guest->pool, true);
    for (size_t i = 0; i < lines.len; i++)
        sq_json_set(old, lines.items[i], yes);
    list(&now, guest->home, "", STATE_DEPTH, guest->sandbox->of_stacks.caches.items);
    for (size_t i = 0; i < now.len; i++)
        if (!sq_json_get(old, now.items[i]))
            sq_remove(sq_path(guest->pool, guest->home, now.items[i]), NULL);
}

static void remove_logins(const sq_guest *guest, time_t since)
{
    sq_list places = sq_list_new(guest->pool);
    list(&places, guest->home, "", LOGIN_DEPTH, NULL);
    for (size_t i = 0; i < places.len; i++) {
        struct stat status;
        sq_secret secret;
        sq_pool *pool = sq_pool_new();
        sq_buf text = sq_buf_new(pool);
        const char *path = sq_path(pool, guest->home, places.items[i]);
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_ctime >= since &&
            sq_file_read(&text, path, LOGIN_BYTES, NULL) == 0 &&
            sq_secret_find_known(&secret, text.data, text.len, 0))
            unlink(path);
        sq_pool_free(pool);
    }
}

void sq_home_tidy_end(const sq_guest *guest)
{
    sq_buf note = sq_buf_new(guest->pool);
    struct stat status;
    if (stat(note_path(guest), &status) < 0 ||
        sq_file_read(&note, note_path(guest), LIST_BYTES, NULL) < 0)
        return;
    if (sq_eq(note.data, after_setup))
        remove_logins(guest, status.st_mtime);
    else
        remove_additions(guest, note.data);
    unlink(note_path(guest));
}

int sq_home_tidy_begin(const sq_guest *guest, sq_error *err)
{
    sq_list places = sq_list_new(guest->pool);
    if (guest->asked.kind == SQ_GUEST_SETUP)
        return sq_file_write_text(note_path(guest), after_setup, err);
    if (guest->asked.kind != SQ_GUEST_CHECK)
        return 0;
    list(&places, guest->home, "", STATE_DEPTH, guest->sandbox->of_stacks.caches.items);
    return sq_file_write_text(note_path(guest),
                              sq_fmt(guest->pool, "%s\n", sq_join(guest->pool, places.items, "\n")),
                              err);
}

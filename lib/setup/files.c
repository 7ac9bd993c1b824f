/* Who owns a file, and whether it can be written. */
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "lib/setup/parts.h"

#define BOM "\xEF\xBB\xBF"

enum { FILE_MAX = 4 << 20 };

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static const char *obstacle_at(const sq_setup *setup, const char *path)
{
    sq_pool *pool = setup->pool;
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        const char *folder = sq_dup_n(pool, path, (size_t)(slash - path));
        const char *full = sq_path(pool, setup->root, folder);
        if (is_link(full))
            return sq_fmt(pool, "%s is a symlink, and nothing is written through one", folder);
        if (sq_exists(full) && !sq_is_dir(full))
            return sq_fmt(pool, "%s is not a directory; move it aside", folder);
    }
    const char *full = sq_path(pool, setup->root, path);
    if (!sq_exists(full) || is_link(full) || sq_is_file(full))
        return NULL;
    return sq_fmt(pool, "%s is %s; move it aside", path,
                  sq_is_dir(full) ? "a directory" : "not a regular file");
}

sq_found sq_setup_look(const sq_setup *setup, const char *path)
{
    const char *full = sq_path(setup->pool, setup->root, path);
    sq_found found = {.path = path,
                      .obstacle = obstacle_at(setup, path),
                      .exists = sq_exists(full),
                      .is_link = is_link(full)};
    if (!sq_is_file(full))
        return found;
    sq_error why;
    sq_buf raw = sq_buf_new(setup->pool);
    if (sq_file_read(&raw, full, FILE_MAX, &why) == 0)
        found.text = sq_text_decode(setup->pool, raw.data, raw.len, &why);
    found.fault = found.text ? NULL : sq_dup(setup->pool, why.message);
    /* UTF-16 is written back as UTF-8, the only encoding that git and the agents read. */
    found.crlf = sq_contains(raw.data, "\r\n") || memmem(raw.data, raw.len, "\r\0\n", 3);
    found.bom = sq_starts(raw.data, BOM);
    return found;
}

static void add_change(sq_setup *setup, sq_setup_action action, const char *path, const char *text)
{
    setup->changes =
        sq_resize(setup->pool, setup->changes, (setup->count + 1) * sizeof *setup->changes);
    setup->changes[setup->count++] = (sq_setup_change){action, path, text};
}

void sq_setup_skip(sq_setup *setup, sq_setup_action action, const char *path, const char *why)
{
    /* One link can stand in the way of a whole folder. */
    const sq_setup_change *last = setup->count ? &setup->changes[setup->count - 1] : NULL;
    if (!last || action != SQ_SETUP_BLOCKED || !sq_eq(last->text, why))
        add_change(setup, action, path, why);
}

void sq_setup_put(sq_setup *setup, const sq_found *found, const char *text)
{
    if (sq_eq(found->text, text))
        return;
    if (found->obstacle)
        sq_setup_skip(setup, SQ_SETUP_BLOCKED, found->path, found->obstacle);
    else
        add_change(setup, found->exists ? SQ_SETUP_UPDATE : SQ_SETUP_CREATE, found->path,
                   sq_fmt(setup->pool, "%s%s", found->bom ? BOM : "",
                          found->crlf ? sq_replace(setup->pool, text, "\n", "\r\n") : text));
}

static bool is_ours(const sq_setup *setup, const sq_found *found, const char *text)
{
    if (!found->text)
        return !found->fault;
    return sq_eq(found->text, text) ||
           sq_json_is(setup->hashes, found->path, sq_sha1(setup->pool, found->text));
}

void sq_setup_offer(sq_setup *setup, const sq_found *found, const char *text)
{
    if (!setup->force && !is_ours(setup, found, text)) {
        sq_setup_skip(setup, SQ_SETUP_PRESERVE, found->path, "yours; --force replaces it");
        return;
    }
    sq_setup_put(setup, found, text);
    if (!found->obstacle)
        sq_json_set(setup->hashes, found->path,
                    sq_json_new_str(setup->pool, sq_sha1(setup->pool, text)));
}

static bool writes(const sq_setup_change *change)
{
    return change->action == SQ_SETUP_CREATE || change->action == SQ_SETUP_UPDATE;
}

size_t sq_setup_pending(const sq_setup *setup)
{
    size_t pending = 0;
    for (size_t i = 0; i < setup->count; i++)
        pending += writes(&setup->changes[i]);
    return pending;
}

int sq_setup_apply(const sq_setup *setup)
{
    for (size_t i = 0; i < setup->count; i++) {
        const sq_setup_change *change = &setup->changes[i];
        const char *path = sq_path(setup->pool, setup->root, change->path);
        if (writes(change) && sq_file_write_text(path, change->text, setup->call->err) < 0)
            return -1;
    }
    return 0;
}

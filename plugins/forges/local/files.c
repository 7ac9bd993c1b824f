/* Where the local forge's files are, and how they are read. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <sequant/kit/file.h>

#include "local.h"

enum { FIELD_LIMIT_KIB = 16 };

char *local_path(const sq_slot *slot, const char *format, ...)
{
    const local_forge *forge = slot->self;
    va_list args;
    va_start(args, format);
    const char *name = sq_vfmt(slot->pool, format, args);
    va_end(args);
    return sq_fmt(slot->pool, "%s/.sequant/%s", forge->checkout, name);
}

static int highest_first(const void *a, const void *b)
{
    int64_t left = sq_json_as_int(*(sq_json *const *)a, 0);
    int64_t right = sq_json_as_int(*(sq_json *const *)b, 0);
    return (left < right) - (left > right);
}

sq_json *local_numbers(const sq_slot *slot, const char *folder)
{
    sq_json *numbers = sq_json_new_arr(slot->pool);
    sq_list names = sq_dir_list(slot->pool, local_path(slot, "%s", folder));
    for (size_t i = 0; i < names.len; i++) {
        long long number = strtoll(names.items[i], NULL, 10);
        if (number > 0 && number <= INT_MAX &&
            sq_eq(names.items[i], sq_fmt(slot->pool, "%lld.md", number)))
            sq_json_push(numbers, sq_json_new_int(slot->pool, number));
    }
    json_object_array_sort(numbers, highest_first);
    return numbers;
}

/* Moves `*text` past its first line that is not blank or a comment, and returns that line, trimmed
 * and with plain spaces, whichever the keyboard made. */
static const char *take_line(sq_pool *pool, const char **text)
{
    const char *start = *text + strspn(*text, " \t\n");
    for (const char *end; sq_starts(start, "<!--") && (end = strstr(start, "-->"));)
        start = end + 3 + strspn(end + 3, " \t\n");
    size_t length = strcspn(start, "\n");
    *text = start + length + (start[length] == '\n');
    return sq_trim(pool, sq_replace(pool, sq_dup_n(pool, start, length), "\xC2\xA0", " "));
}

/* The text of a "# Title" line, or NULL. */
static const char *title_in(sq_pool *pool, const char *line)
{
    for (const char *const *start = SQ_STRINGS("# ", "#\t", "#\xE3\x80\x80"); *start; start++)
        if (sq_starts(line, *start))
            return sq_trim(pool, line + strlen(*start));
    return NULL;
}

/* Without bold, and with the punctuation of an East Asian keyboard as ASCII. */
static const char *plain_field(sq_pool *pool, const char *line)
{
    static const char *const swaps[][2] = {
        {"**", ""}, {"：", ":"}, {"，", ","}, {"、", ","}, {"\xE3\x80\x80", " "}};
    for (size_t i = 0; i < SQ_COUNT(swaps); i++)
        line = sq_replace(pool, line, swaps[i][0], swaps[i][1]);
    return line;
}

static bool read_field(sq_pool *pool, sq_json *page, const char *line, const char *const *names)
{
    line = plain_field(pool, line);
    for (; *names; names++) {
        size_t length = strlen(*names);
        if (strncasecmp(line, *names, length) != 0 || line[length] != ':' ||
            sq_json_get(page, *names))
            continue;
        const char *value = sq_trim(pool, line + length + 1);
        if (sq_eq(*names, "state")) {
            value = sq_lower(pool, value);
            if (!sq_among(value, SQ_STRINGS("open", "closed", "merged")))
                return false; /* prose that happens to start with the word */
        }
        sq_json_set(page, *names, sq_json_new_str(pool, value));
        return true;
    }
    return false;
}

sq_json *local_page_read(sq_slot *slot, const char *path, const char *const *names)
{
    const char *body = sq_file_text(slot->pool, path, LOCAL_FILE_LIMIT, slot->err);
    if (!body)
        return NULL;
    sq_json *page = sq_json_new_obj(slot->pool);
    const char *rest = body;
    const char *title = title_in(slot->pool, take_line(slot->pool, &rest));
    if (title) {
        sq_json_put(page, "title:s", *title ? title : NULL);
        body = rest;
    }
    for (rest = body; read_field(slot->pool, page, take_line(slot->pool, &rest), names);)
        body = rest;
    for (const char **key = sq_json_keys(slot->pool, page).items; *key; key++)
        if (strlen(sq_json_str(page, *key, "")) > FIELD_LIMIT_KIB << 10)
            return sq_fail_null(slot->err, SQ_EINPUT,
                                "%s: its %s line is longer than %d KiB; shorten it", path, *key,
                                FIELD_LIMIT_KIB);
    sq_json_put(page, "body:s", body + (*body == '\n'));
    return page;
}

sq_json *local_locked(sq_slot *slot, sq_json *(*change)(sq_slot *))
{
    const char *ignore = local_path(slot, "forge/.gitignore");
    if (!sq_exists(ignore) && sq_file_write_text(ignore, "*\n", slot->err) < 0)
        return NULL;
    int lock = sq_file_lock(local_path(slot, "forge/lock"), true, slot->err);
    if (lock < 0)
        return NULL;
    sq_json *reply = change(slot);
    sq_fd_close(&lock);
    return reply;
}

sq_json *local_load(sq_slot *slot, const char *path)
{
    sq_json *value =
        sq_exists(path) ? sq_json_load(slot->pool, path, slot->err) : sq_json_new_obj(slot->pool);
    if (value && !sq_json_is_obj(value))
        return sq_fail_null(slot->err, SQ_EINPUT, "%s is not a JSON object; remove it", path);
    return value;
}

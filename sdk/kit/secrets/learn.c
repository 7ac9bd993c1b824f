/* Picking the secrets out of the files and variables that are handed over. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>
#include <sequant/kit/text.h>

#include "sdk/kit/secrets/parts.h"

enum { FILE_MAX = 4 << 20, KEY_LINE_MIN = 20, PRIVATE_LINE_MIN = 16 };

typedef struct source {
    sq_pool *pool;
    void (*add)(sq_known);
    const char *file, *variable; /* one of them */
    bool restorable;
    sq_json *public; /* the values that it also gives to a user, a database or a host */
} source;

static void add(const source *from, const char *name, const char *value)
{
    from->add((sq_known){.value = value,
                         .name = from->variable ? from->variable : name,
                         .file = from->file,
                         .restorable = from->restorable});
}

static const char *percent_decoded(sq_pool *pool, const char *value)
{
    sq_buf out = sq_buf_new(pool);
    for (; *value; value++) {
        bool escape =
            *value == '%' && isxdigit((unsigned char)value[1]) && isxdigit((unsigned char)value[2]);
        sq_buf_add_char(
            &out, (char)(escape ? strtol((char[]){value[1], value[2], 0}, NULL, 16) : *value));
        value += escape ? 2 : 0;
    }
    return out.data;
}

static const char *percent_encoded(sq_pool *pool, const char *value)
{
    sq_buf out = sq_buf_new(pool);
    for (; *value; value++)
        if (strchr(URL_SAFE ".~", *value))
            sq_buf_add_char(&out, *value);
        else
            sq_buf_fmt(&out, "%%%02X", (unsigned char)*value);
    return out.data;
}

/* A program prints a value as it has read it, or as it would put it in a URL. */
static void add_spellings(const source *from, const char *name, const char *value)
{
    sq_pool *pool = from->pool;
    add(from, name, value);
    if (strspn(value, URL_SAFE) == strlen(value))
        return;
    const char *unescaped =
        sq_json_as_str(sq_json_parse(pool, sq_fmt(pool, "\"%s\"", value), NULL), value);
    const char *unxml = sq_replace(pool, sq_replace(pool, value, "&lt;", "<"), "&amp;", "&");
    for (const char *const *other =
             SQ_STRINGS(unescaped, unxml, sq_replace(pool, value, "''", "'"),
                        percent_decoded(pool, value), percent_encoded(pool, value));
         *other; other++)
        if (!strchr(*other, '\n') && sq_secret_is_value(*other, SQ_NAME_SECRET))
            add(from, name, *other);
}

/* A key is found line by line, however it is indented or quoted. */
static void add_lines(const source *from, const char *name, const char *value)
{
    sq_list lines = sq_split(from->pool, sq_replace(from->pool, value, "\\n", "\n"), " \t\r\n\"',");
    for (const char **line = lines.items; *line; line++) {
        size_t length = strspn(*line, BASE64 "_-");
        bool in_every_key = sq_starts(*line, "b3BlbnNzaC1rZXktdjE"); /* "openssh-key-v1" */
        if (length >= KEY_LINE_MIN && !in_every_key && sq_secret_looks_random(*line, length))
            add(from, name, sq_dup_n(from->pool, *line, length));
    }
}

static void take_public(void *context, const sq_setting_found *found)
{
    source *from = context;
    if (found->sort == SQ_NAME_PUBLIC &&
        !sq_secret_looks_random(found->value, strlen(found->value)))
        sq_json_set(from->public, found->value, NULL);
}

static void take(void *context, const sq_setting_found *found)
{
    const source *from = context;
    const char *value = found->value;
    /* An environment is full of ids and hashes, so there only a name can tell. */
    if (found->sort == SQ_NAME_PUBLIC || (from->variable && found->sort == SQ_NAME_PLAIN) ||
        json_object_object_get_ex(from->public, value, NULL))
        return;
    if (sq_contains(value,
                    "-----")) /* a private key is known by its shape, and others are public */
        return;
    if (strchr(value, '\n') && found->sort != SQ_NAME_PLAIN)
        add_lines(from, found->name, value);
    else if (sq_secret_is_value(value, found->sort))
        add_spellings(from, found->name, value);
}

/* Such as a webhook, where whoever has the address may use it. */
static void take_hook(void *context, const sq_setting_found *found)
{
    const source *from = context;
    const char *name = sq_lower(from->pool, found->name), *last = strrchr(found->value, '/');
    if (last && sq_starts(found->value, "http") &&
        (sq_contains(name, "hook") || sq_contains(name, "rpc") || found->sort == SQ_NAME_SECRET) &&
        sq_secret_is_value(last + 1, SQ_NAME_PLAIN))
        add(from, found->name, last + 1);
}

static void learn_text(source *from, const char *text)
{
    from->public = sq_json_new_obj(from->pool);
    sq_secret_read(text, take_public, from);
    sq_secret_read(text, take, from);
    sq_secret_read(text, take_hook, from);
    sq_secret secret;
    for (size_t at = 0; sq_secret_find(&secret, text, at); at = secret.start + secret.length) {
        const char *value = sq_dup_n(from->pool, text + secret.start, secret.length);
        if (sq_eq(secret.kind, "a private key"))
            add_lines(from, secret.kind, value);
        else if (secret.certain || sq_eq(secret.kind, "an Authorization credential"))
            add(from, secret.kind, value);
    }
}

/* A file that is no UTF-8 or UTF-16 still has its ASCII secrets. */
static const char *as_text(sq_pool *pool, const sq_buf *bytes)
{
    const char *text = sq_text_decode(pool, bytes->data, bytes->len, NULL);
    if (text)
        return text;
    sq_buf narrow = sq_buf_new(pool);
    for (size_t i = 0; i < bytes->len; i++)
        if (bytes->data[i])
            sq_buf_add_char(&narrow, (char)(bytes->data[i] == '\r' ? '\n' : bytes->data[i]));
    return narrow.data;
}

/* Files that give their secrets no names: config/master.key, and PostgreSQL's .pgpass. */
static void learn_unnamed(source *from, const char *name, const char *text)
{
    sq_list lines = sq_split(from->pool, text, "\r\n");
    for (size_t i = 0; i < lines.len && sq_contains(name, "pgpass"); i++) {
        const char *last = strrchr(lines.items[i], ':');
        if (last)
            take(from, &(sq_setting_found){"a password", last + 1, .sort = SQ_NAME_SECRET});
    }
    const char *only = lines.len == 1 ? sq_trim(from->pool, lines.items[0]) : "";
    size_t name_length = strcspn(only, "=: ");
    sq_name_sort sort = sq_secret_name_sort(name);
    if (!only[name_length + strspn(only + name_length, "=")])
        take(from, &(sq_setting_found){"the only line", only,
                                       .sort = sq_starts(name, ".env") ? SQ_NAME_PUBLIC : sort});
}

void sq_learn_file(void (*to)(sq_known), const char *path, const char *label, bool restorable)
{
    source from = {sq_pool_new(), to, .file = label, .restorable = restorable};
    sq_buf bytes = sq_buf_new(from.pool);
    if (sq_is_file(path) && sq_file_read(&bytes, path, FILE_MAX, NULL) == 0) {
        const char *text = as_text(from.pool, &bytes);
        learn_text(&from, text);
        learn_unnamed(&from, sq_path_name(path), text);
    }
    sq_pool_free(from.pool);
}

/* A rule of dashes, or the first line of a key, is in many files. */
static bool is_telling(const char *line, size_t least)
{
    size_t length = strlen(line);
    return length >= least && length <= VALUE_MAX && strpbrk(line, ALNUM) &&
           !sq_starts(line, "-----") && !sq_starts(line, "#!") && !sq_starts(line, "<?");
}

void sq_learn_private(void (*to)(sq_known), const sq_buf *bytes, const char *label)
{
    if (bytes->len > FILE_MAX)
        return;
    source from = {sq_pool_new(), to, .file = label};
    const char *text = as_text(from.pool, bytes);
    learn_text(&from, text);
    learn_unnamed(&from, sq_path_name(label), text);
    sq_list lines = sq_lines(from.pool, text);
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(from.pool, lines.items[i]);
        if (is_telling(line, lines.len == 1 ? VALUE_MIN : PRIVATE_LINE_MIN) &&
            sq_utf8_valid(line, strlen(line)))
            add(&from, sq_fmt(from.pool, "line %zu", i + 1), line);
    }
    sq_pool_free(from.pool);
}

void sq_learn_variables(void (*to)(sq_known))
{
    sq_pool *pool = sq_pool_new();
    sq_list env = sq_proc_env(pool, NULL);
    for (const char **entry = env.items; *entry; entry++) {
        const char *value = strchr(*entry, '=');
        if (!value || strlen(++value) < VALUE_MIN)
            continue;
        source from = {pool, to, .variable = sq_dup_n(pool, *entry, (size_t)(value - 1 - *entry))};
        sq_name_sort sort = sq_secret_name_sort(from.variable);
        sq_setting_found whole = {from.variable, value, .sort = sort};
        /* Our own variables quote findings, and a shell's hold code. */
        if (sort >= SQ_NAME_KEY || !strchr(value, ' ') || strchr("{-", value[0]) ||
            sq_starts(*entry, "GIT_CONFIG_"))
            learn_text(&from, value);
        take(&from, &whole);
        take_hook(&from, &whole);
    }
    sq_pool_free(pool);
}

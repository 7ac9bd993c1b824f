#include "core/store/settings.h"

#include <limits.h>
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

enum { FILE_MAX = 1 << 20, WARNINGS_MAX = 50, KEY_SHOWN = 200 };

#define EACH_ROW(row, settings)                                                                    \
    for (const sq_option_table *table = (settings)->tables; table; table = table->next)            \
        for (const sq_option *row = table->rows; (row)->key; (row)++) /* NOLINT: declares `row` */

void sq_settings_init(sq_settings *settings, sq_pool *pool)
{
    *settings = (sq_settings){.pool = pool, .flags = sq_json_new_obj(pool)};
    sq_settings_declare(settings, sq_global_options, "core");
    sq_settings_declare(settings, sq_pipeline_options, "core");
    sq_settings_declare(settings, sq_run_options, "core");
    sq_settings_declare(settings, sq_file_options, "core");
}

void sq_settings_declare(sq_settings *settings, const sq_option *rows, const char *owner)
{
    sq_option_table **end = &settings->tables;
    while (*end && (*end)->rows != rows)
        end = &(*end)->next;
    if (rows && !*end) {
        *end = sq_alloc(settings->pool, sizeof **end);
        **end = (sq_option_table){rows, owner, NULL};
    }
}

/* To JSON Schema, and to whatever wrote the file, 30.0 is 30. */
static void make_whole(sq_pool *pool, sq_json *object)
{
    for (const char **key = sq_json_keys(pool, object).items; *key; key++) {
        sq_json *value = sq_json_get(object, *key);
        double number =
            json_object_is_type(value, json_type_double) ? sq_json_as_num(value, 0) : 0.5;
        if (number >= INT_MIN && number <= INT_MAX && number == (int)number)
            sq_json_set(object, *key, sq_json_new_int(pool, (int)number));
        else
            make_whole(pool, value);
    }
}

int sq_settings_load(sq_settings *settings, const char *path, sq_error *err)
{
    settings->path = path;
    if (!sq_exists(path))
        return 0;
    settings->text = sq_file_text(settings->pool, path, FILE_MAX, err);
    if (!settings->text)
        return -1;
    sq_json *file = sq_json_parse_loose(settings->pool, settings->text, err);
    if (!file)
        return sq_fail(err, SQ_EINPUT, "%s: %s; mend it there, or move the file away", path,
                       err->message);
    if (!sq_json_is_obj(file))
        return sq_fail(err, SQ_EINPUT, "%s: line 1, column 1: expected an object, {...}", path);
    make_whole(settings->pool, file);
    settings->file = file;
    return 0;
}

/* The first `"name"` from `text` on that is followed by a colon and not commented out. */
static const char *find_key(sq_pool *pool, const char *text, const char *name)
{
    const char *quoted = sq_fmt(pool, "\"%s\"", name);
    for (const char *at = text; *at; at++) {
        if (sq_starts(at, "//") && (at == text || at[-1] != ':'))
            at += strcspn(at, "\n") - 1;
        else if (sq_starts(at, quoted) &&
                 at[strlen(quoted) + strspn(at + strlen(quoted), " \t\n")] == ':')
            return at;
    }
    return text;
}

char *sq_settings_place(sq_pool *pool, const sq_settings *settings, const char *key)
{
    const char *text = settings->text ? settings->text : "";
    const char *found = text;
    sq_list names = sq_split(pool, key, ".");
    for (size_t i = 0; i < names.len; i++)
        found = find_key(pool, found, names.items[i]);
    int line = 1, column = 1;
    for (; text < found; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xC0) != 0x80);
    }
    return sq_fmt(pool, "%s: line %d, column %d", settings->path, line, column);
}

static sq_json *file_value(const sq_settings *settings, const sq_option *row)
{
    return row->traits & SQ_OPTION_NO_FILE ? NULL : sq_json_path(settings->file, row->key);
}

static const char *variable_text(const sq_option *row)
{
    return row->variable ? sq_env(row->variable) : NULL;
}

/* A section, such as "run", that is set to something other than an object. */
static const char *broken_section(sq_pool *pool, const sq_settings *settings, const char *key)
{
    for (const char *dot = strchr(key, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *section = sq_dup_n(pool, key, (size_t)(dot - key));
        sq_json *value = sq_json_path(settings->file, section);
        if (value && !sq_json_is_obj(value))
            return section;
    }
    return NULL;
}

static int check_row(sq_pool *pool, const sq_settings *settings, const sq_option *row,
                     sq_error *err)
{
    sq_json *value = file_value(settings, row);
    if (value && sq_option_check(pool, row, value, err) < 0) {
        sq_error_wrap(err, "%s: %s", sq_settings_place(pool, settings, row->key), row->key);
        return -1;
    }
    const char *section = value ? NULL : broken_section(pool, settings, row->key);
    if (section && !(row->traits & SQ_OPTION_NO_FILE))
        return sq_fail(err, SQ_EINPUT, "%s: %s: expected an object, {...}",
                       sq_settings_place(pool, settings, section), section);
    /* The TypeScript tool ignores a switch that is neither true nor false. */
    const char *text = row->type == SQ_OPTION_BOOL ? NULL : variable_text(row);
    if (text && !sq_option_parse(pool, row, text, err)) {
        sq_error_wrap(err, "the variable %s", row->variable);
        return -1;
    }
    return 0;
}

int sq_settings_check(const sq_settings *settings, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    int rc = 0;
    EACH_ROW(row, settings)
    {
        if (rc == 0)
            rc = check_row(pool, settings, row, err);
    }
    sq_pool_free(pool);
    return rc;
}

static void find_unknown(sq_list *found, const sq_list *known, sq_json *object, const char *prefix)
{
    sq_pool *pool = found->pool;
    sq_list names = sq_json_keys(pool, object);
    for (size_t i = 0; i < names.len && found->len < WARNINGS_MAX; i++) {
        const char *key =
            sq_text_clip(pool, sq_fmt(pool, "%s%s", prefix, names.items[i]), KEY_SHOWN);
        sq_json *value = sq_json_get(object, names.items[i]);
        if (strchr(names.items[i], '.'))
            sq_list_add(found, sq_fmt(pool,
                                      "the setting '%s' is ignored: write each part of its "
                                      "name as an object of its own",
                                      key));
        else if (sq_among(key, known->items) || !value)
            continue;
        else if (sq_json_is_obj(value))
            find_unknown(found, known, value, sq_fmt(pool, "%s.", key));
        else if (sq_closest(key, known->items))
            sq_list_add(found, sq_fmt(pool, "unknown setting '%s' is ignored; did you mean '%s'?",
                                      key, sq_closest(key, known->items)));
        else
            sq_list_add(found, sq_fmt(pool, "unknown setting '%s' is ignored", key));
    }
}

sq_list sq_settings_unknown(sq_pool *pool, const sq_settings *settings)
{
    sq_list known = sq_list_new(pool), found = sq_list_new(pool);
    EACH_ROW(row, settings)
    {
        if (!(row->traits & SQ_OPTION_NO_FILE))
            sq_list_add(&known, row->key);
    }
    const char *twice =
        settings->file && settings->text ? sq_json_repeated_key(pool, settings->text) : NULL;
    if (twice)
        sq_list_add(
            &found,
            sq_fmt(pool,
                   "the settings have '%s' twice, and all but the last is ignored; make them one",
                   sq_text_clip(pool, twice, KEY_SHOWN)));
    find_unknown(&found, &known, settings->file, "");
    return found;
}

sq_list sq_settings_inert(sq_pool *pool, const sq_settings *settings)
{
    sq_list found = sq_list_new(pool);
    EACH_ROW(row, settings)
    {
        if (!(row->traits & SQ_OPTION_INERT))
            continue;
        sq_json *value = file_value(settings, row);
        if (variable_text(row))
            sq_list_add(&found, sq_option_inert_notice(pool, row, row->variable));
        if (value && !sq_eq(sq_json_text(pool, value), row->fallback))
            sq_list_add(&found, sq_option_inert_notice(pool, row, row->key));
    }
    return found;
}

bool sq_settings_knows(const sq_settings *settings, const char *key)
{
    EACH_ROW(row, settings)
    {
        if (sq_eq(row->key, key))
            return true;
    }
    return false;
}

sq_json *sq_settings_get(sq_pool *pool, const sq_settings *settings, const char *key)
{
    sq_json *variable = NULL, *file = NULL, *fallback = NULL;
    if (sq_json_get(settings->flags, key))
        return sq_json_get(settings->flags, key);
    EACH_ROW(row, settings)
    {
        if (!sq_eq(row->key, key))
            continue;
        if (!variable && variable_text(row))
            variable = sq_option_parse(pool, row, variable_text(row), NULL);
        if (!file && sq_option_check(pool, row, file_value(settings, row), NULL) == 0)
            file = file_value(settings, row);
        if (!fallback && row->fallback)
            fallback = sq_json_parse(pool, row->fallback, NULL);
    }
    if (variable)
        return variable;
    return file ? file : fallback;
}

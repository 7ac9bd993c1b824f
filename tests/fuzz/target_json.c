/* JSON as programs and people write it, and the settings. */
#include <sequant/kit/text.h>

#include "core/cli/commands.h"
#include "core/cli/flags.h"
#include "core/store/settings.h"
#include "fuzz.h"
#include "lib/setup/parts.h"

static bool same(sq_pool *pool, sq_json *a, sq_json *b)
{
    return sq_eq(sq_json_text(pool, a), sq_json_text(pool, b));
}

FUZZ(json)
{
    sq_error err = {0};
    sq_json *value = sq_json_parse_n(in->pool, in->data, in->size, &err);
    HOLDS(value || *err.message);
    if (!value)
        return;
    HOLDS(fuzz_is_utf8(sq_json_text(in->pool, value)));
    HOLDS(same(in->pool, value, sq_json_parse(in->pool, sq_json_pretty(in->pool, value), NULL)));
    /* Only json-c's single quotes are refused in a person's file. */
    sq_json *loose = sq_json_parse_loose(in->pool, fuzz_utf8(in), NULL);
    HOLDS(loose ? same(in->pool, value, loose) : memchr(in->data, '\'', in->size) != NULL);
}

/* An edit changes one member of a person's file and nothing else. */
FUZZ(jsonc)
{
    const char *text = sq_text_decode(in->pool, in->data, in->size, NULL);
    sq_json *value = text ? sq_json_parse_loose(in->pool, text, NULL) : NULL;
    if (!sq_json_is_obj(value))
        return;
    sq_json *agent = sq_json_make(in->pool, "name:s", "new");
    const char *edited = sq_jsonc_set(in->pool, text, SQ_STRINGS("run", "agent"), agent);
    sq_json_set(sq_json_need_obj(value, "run"), "agent", agent);
    HOLDS(same(in->pool, value, sq_json_parse_loose(in->pool, edited, NULL)));
}

/* Whatever was given, every option has no value or one of its type. */
static void check_values(sq_pool *pool, const sq_settings *settings, const sq_option *rows)
{
    for (const sq_option *row = rows; row->key; row++) {
        bool given =
            sq_json_path(settings->file, row->key) || sq_json_get(settings->flags, row->key);
        sq_json *value = given ? sq_settings_get(pool, settings, row->key) : NULL;
        HOLDS(!value || sq_option_check(pool, row, value, NULL) == 0);
    }
}

FUZZ(settings)
{
    sq_settings settings;
    sq_error err = {0};
    sq_settings_init(&settings, in->pool);
    const char *path = fuzz_file(in->pool, "settings.json", in->data, in->size);
    if (sq_settings_load(&settings, path, &err) < 0 || sq_settings_check(&settings, &err) < 0)
        HOLDS(strstr(err.message, path));
    sq_settings_unknown(in->pool, &settings);
    check_values(in->pool, &settings, sq_pipeline_options);
    check_values(in->pool, &settings, sq_file_options);
}

/* One argument a line. */
FUZZ(flags)
{
    sq_core *core = sq_core_new(in->pool);
    for (size_t kind = 0; kind < SQ_COUNT(core->listed); kind++)
        core->listed[kind] = true; /* so that no plugin is looked for */
    sq_list rest = sq_list_new(in->pool), words = sq_lines(in->pool, in->data);
    sq_error err = {0};
    int rc = sq_flags_parse(&rest, core, &sq_command_run, (char *const *)words.items, &err);
    HOLDS(rc == 0 ? rest.len <= words.len : *err.message);
    check_values(in->pool, &core->settings, sq_pipeline_options);
    check_values(in->pool, &core->settings, sq_run_options);
}

/* The files in .sequant/: the settings, their schema and the ignore rules. */
#include <string.h>

#include "lib/setup/parts.h"

const char *const sq_setup_command_names[] = {"setup", "build", "lint", "typecheck", "test", NULL};

static const char ignore_rules[] = {
#include "lib/setup/gitignore.inc"
};

/* Those of `run` that a new user is most likely to want, with an example for want of a default. */
static const struct {
    const char *key, *example;
} offered[] = {
    {"run.agent", "\"claude\""}, {"run.defaultBase", "\"main\""}, {"run.timeout", NULL},
    {"run.concurrency", NULL},   {"run.qualityLoop", NULL},       {"run.maxIterations", NULL},
};

static void offer_commands(const sq_setup *setup, sq_buf *text)
{
    for (const char *const *name = sq_setup_command_names; *name; name++) {
        sq_json *command = sq_json_new_str(setup->pool, sq_json_str(setup->commands, *name, ""));
        sq_buf_fmt(text, "    // \"%s\": %s,\n", *name, sq_json_text(setup->pool, command));
    }
}

static void offer_run_settings(sq_pool *pool, sq_buf *text, const sq_json *rows)
{
    for (size_t i = 0; i < SQ_COUNT(offered); i++) {
        sq_json *row = sq_json_find(rows, "key", offered[i].key),
                *value = sq_json_get(row, "default");
        if (row)
            sq_buf_fmt(text, "%s    // %s\n    // \"%s\": %s,\n", i ? "\n" : "",
                       sq_json_str(row, "help", ""), offered[i].key + strlen("run."),
                       value ? sq_json_text(pool, value) : offered[i].example);
    }
}

/* Every value is a comment, so that detection and defaults stay in force until the user chooses. */
static const char *new_settings(const sq_setup *setup, sq_json *options)
{
    sq_buf text = sq_buf_new(setup->pool);
    sq_buf_add(&text, "// Sequant's settings. `sequant schema --markdown` lists them all.\n"
                      "{\n"
                      "  \"$schema\": \"./settings.schema.json\",\n"
                      "  \"version\": \"1.0\",\n\n"
                      "  // Each run detects these from its base commit. Set one to override it.\n"
                      "  \"commands\": {\n");
    offer_commands(setup, &text);
    sq_buf_add(&text, "  },\n\n  \"run\": {\n");
    offer_run_settings(setup->pool, &text, sq_settings_rows(setup->pool, options));
    sq_buf_add(&text, "  }\n}\n");
    return text.data;
}

static void plan_settings_file(sq_setup *setup, sq_json *options)
{
    sq_found found = sq_setup_look(setup, ".sequant/settings.json");
    const char *text = found.text || found.fault ? found.text : new_settings(setup, options);
    sq_json *values = text ? sq_json_parse_loose(setup->pool, text, NULL) : NULL;
    if (!sq_json_is_obj(values))
        return;
    if (setup->agent && !sq_json_is(sq_json_obj(values, "run"), "agent", setup->agent))
        text = sq_jsonc_set(setup->pool, text, SQ_STRINGS("run", "agent"),
                            sq_json_new_str(setup->pool, setup->agent));
    sq_setup_put(setup, &found, text);
}

/* Ours go first, so that the user's own rules win. */
static void plan_ignore_rules(sq_setup *setup)
{
    sq_found found = sq_setup_look(setup, ".sequant/.gitignore");
    const char *theirs = found.text ? found.text : "";
    sq_list lines = sq_lines(setup->pool, theirs);
    /* The file that a run writes hides itself, so it could not be committed. */
    const char *of_a_run = sq_replace(setup->pool, ignore_rules, "!/.gitignore\n", "");
    if (sq_starts(theirs, of_a_run))
        sq_setup_put(setup, &found,
                     sq_fmt(setup->pool, "%s%s", ignore_rules, theirs + strlen(of_a_run)));
    else if (!found.fault && !sq_among("/*", lines.items) && !sq_among("*", lines.items))
        sq_setup_put(setup, &found, sq_fmt(setup->pool, "%s%s", ignore_rules, theirs));
}

int sq_setup_plan_settings(sq_setup *setup)
{
    sq_pool *pool = setup->pool;
    sq_json *options = sq_host_read(pool, setup->call->host, "options", setup->call->err);
    if (!options)
        return -1;
    plan_settings_file(setup, options);
    sq_found schema = sq_setup_look(setup, ".sequant/settings.schema.json");
    sq_setup_put(setup, &schema,
                 sq_fmt(pool, "%s\n", sq_json_pretty(pool, sq_settings_schema(pool, options))));
    plan_ignore_rules(setup);
    return 0;
}

/* `sequant schema`: every setting of the core and of the installed plugins. */
#include <stdio.h>
#include <string.h>

#include <sequant/kit/markdown.h>

#include "lib/setup/setup.h"

static const char introduction[] = {
#include "introduction.md.inc"
};

static const char *describe_type(sq_pool *pool, const sq_json *row)
{
    static const char *const names[][2] = {
        {"bool", "boolean"},      {"count", "integer ≥ 0"},    {"positive", "integer ≥ 1"},
        {"number", "number ≥ 0"}, {"list", "list of strings"},
    };
    const char *choices = sq_json_str(row, "argument", "");
    if (sq_eq(choices, SQ_PORTS_ARGUMENT))
        return "list of ports";
    if (strchr(choices, '|'))
        return sq_fmt(pool, "%s`%s`", sq_json_is(row, "type", "list") ? "list of " : "",
                      sq_replace(pool, choices, "|", "`, `"));
    for (size_t i = 0; i < SQ_COUNT(names); i++)
        if (sq_json_is(row, "type", names[i][0]))
            return names[i][1];
    return sq_json_str(row, "type", "");
}

static const char *describe_overrides(sq_pool *pool, const sq_json *row)
{
    sq_list ways = sq_list_new(pool);
    const char *flag = sq_json_str(row, "flag", NULL),
               *variable = sq_json_str(row, "variable", NULL);
    bool negate = sq_json_bool(row, "negatable", false) && sq_json_bool(row, "default", false);
    if (flag)
        sq_list_add(&ways, sq_fmt(pool, "`--%s%s`", negate ? "no-" : "", flag));
    if (variable)
        sq_list_add(&ways, sq_fmt(pool, "`%s`", variable));
    return sq_join(pool, ways.items, ", ");
}

static void print_row(sq_pool *pool, const sq_json *row)
{
    sq_json *fallback = sq_json_get(row, "default");
    const char *value =
        fallback ? sq_replace(pool, sq_json_text(pool, fallback), "\",\"", "\", \"") : "";
    printf("| `%s` | %s | %s | %s | %s |\n", sq_json_str(row, "key", ""), describe_type(pool, row),
           fallback ? sq_markdown_cell(pool, sq_markdown_code(pool, value)) : "",
           describe_overrides(pool, row), sq_markdown_cell(pool, sq_json_str(row, "help", "")));
}

static void print_reference(sq_pool *pool, sq_json *rows)
{
    const char *section = NULL;
    sq_list hidden = sq_list_new(pool);
    fputs(introduction, stdout);
    SQ_JSON_EACH (row, rows) {
        const char *key = sq_json_str(row, "key", "");
        const char *its_section = sq_dup_n(pool, key, strcspn(key, "."));
        if (sq_json_bool(row, "hidden", false)) {
            sq_list_add(&hidden, key);
            continue;
        }
        if (!sq_eq(section, its_section))
            printf("\n## %s\n\n| Key | Type | Default | Flag, variable | Meaning |\n"
                   "|---|---|---|---|---|\n",
                   its_section);
        section = its_section;
        print_row(pool, row);
    }
    if (hidden.len)
        printf("\n## Also accepted\n\n`%s`.\n", sq_join(pool, hidden.items, "`, `"));
}

static int schema(sq_invocation *call)
{
    sq_json *options = sq_host_read(call->pool, call->host, "options", call->err);
    if (!options || sq_no_arguments(call) < 0)
        return -1;
    if (sq_setting_bool(call->host, "schema.markdown"))
        print_reference(call->pool, sq_settings_rows(call->pool, options));
    else
        puts(sq_json_pretty(call->pool, sq_settings_schema(call->pool, options)));
    return 0;
}

SQ_INVOKE(run, schema)

static const sq_option options[] = {
    SQ_SWITCH("schema.markdown", "markdown", "Print a reference for people instead."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "schema",
             .summary = "Print the JSON Schema of the settings file", .options = options},
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

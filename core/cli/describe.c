#include "core/cli/describe.h"

#include <stdlib.h>
#include <string.h>

#include "core/cli/commands.h"
#include "core/cli/flags.h"
#include "core/plugin/documents.h"
#include "core/plugin/loader.h"

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const sq_command *const *)a)->head.name,
                  (*(const sq_command *const *)b)->head.name);
}

const sq_command **sq_describe_list(sq_core *core)
{
    size_t count = 0, room = 1;
    for (const sq_command *const *own = sq_builtin_commands; *own; own++)
        room++;
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_COMMAND); module;
         module = module->next)
        room++;
    const sq_command **all = sq_alloc(core->pool, room * sizeof(sq_command *));
    for (const sq_command *const *own = sq_builtin_commands; *own; own++)
        if (!((*own)->traits & SQ_COMMAND_HIDDEN))
            all[count++] = *own;
    for (sq_module *module = core->modules[SQ_KIND_COMMAND]; module; module = module->next)
        if (!module->error && !(module->as.command.traits & SQ_COMMAND_HIDDEN))
            all[count++] = &module->as.command;
    qsort(all, count, sizeof(sq_command *), by_name);
    return all;
}

const char *sq_describe_summary(sq_pool *pool, const sq_command *command)
{
    const char *summary = command->head.summary;
    return sq_ends(summary, ".") ? summary : sq_fmt(pool, "%s.", summary);
}

/* Lines join into paragraphs, but one with a gap of two spaces is a term and its meaning. */
static sq_json *describe_details(sq_pool *pool, const char *details)
{
    sq_json *blocks = sq_json_new_arr(pool), *paragraph = NULL;
    sq_list lines = sq_lines(pool, details ? details : "");
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]), *gap = strstr(line, "  ");
        if (gap || !*line)
            paragraph = NULL;
        if (gap) {
            sq_json_push(blocks, sq_json_make(pool, "term:s text:s",
                                              sq_dup_n(pool, line, (size_t)(gap - line)),
                                              sq_trim(pool, gap)));
        } else if (paragraph) {
            sq_json_put(paragraph, "text:s",
                        sq_fmt(pool, "%s %s", sq_json_str(paragraph, "text", ""), line));
        } else if (*line) {
            paragraph = sq_json_make(pool, "text:s", line);
            sq_json_push(blocks, paragraph);
        }
    }
    return blocks;
}

static const char *flag_label(sq_pool *pool, const sq_option *row)
{
    const char *flag = sq_option_flag(row);
    const char *letter = sq_option_letter(row) ? sq_fmt(pool, "-%c, ", sq_option_letter(row)) : "";
    if (row->type != SQ_OPTION_BOOL)
        return sq_fmt(pool, "%s--%s %s", letter, flag,
                      row->argument && strlen(row->argument) < 24 ? row->argument : "VALUE");
    return sq_fmt(pool, "%s--%s%s", letter, row->traits & SQ_OPTION_NEGATABLE ? "[no-]" : "", flag);
}

static const char *flag_text(sq_pool *pool, const sq_option *row)
{
    sq_buf text = sq_buf_new(pool);
    sq_buf_add(&text, row->help ? row->help : "");
    if (sq_contains(row->argument, "|") && !sq_contains(flag_label(pool, row), "|"))
        sq_buf_fmt(&text, " %s of %s.", row->type == SQ_OPTION_LIST ? "Any" : "One",
                   sq_replace(pool, row->argument, "|", ", "));
    if (row->fallback && !sq_among(row->fallback, SQ_STRINGS("false", "null")))
        sq_buf_fmt(&text, " Default: %s.",
                   sq_eq(row->fallback, "true") ? "on" : sq_replace(pool, row->fallback, "\"", ""));
    if (row->variable)
        sq_buf_fmt(&text, " Variable: %s.", row->variable);
    return text.data;
}

static bool is_in(const sq_option *table, const sq_option *row)
{
    for (; table && table->key; table++)
        if (table == row)
            return true;
    return false;
}

static sq_json *describe_flags(sq_pool *pool, sq_core *core, const sq_command *command)
{
    sq_json *flags = sq_json_new_arr(pool);
    sq_flag_set set = sq_flags_of(core, command);
    while (sq_flags_widen(&set, core, command))
        continue;
    for (size_t i = 0; i < set.count; i++) {
        const sq_option *row = set.rows[i];
        const char *shared = is_in(sq_global_options, row) ? "global" : "pipeline";
        sq_json *flag = sq_document_option(pool, row, NULL);
        sq_json_put(flag, "scope:s label:s text:s",
                    is_in(command->head.options, row) ? "own" : shared, flag_label(pool, row),
                    flag_text(pool, row));
        sq_json_push(flags, flag);
    }
    return flags;
}

sq_json *sq_describe_command(sq_pool *pool, sq_core *core, const sq_command *command)
{
    return sq_json_make(pool, "name:s summary:s arguments:s details:j flags:j", command->head.name,
                        sq_describe_summary(pool, command), command->arguments,
                        describe_details(pool, command->details),
                        describe_flags(pool, core, command));
}

sq_json *sq_describe_commands(sq_pool *pool, sq_core *core)
{
    sq_json *all = sq_json_new_arr(pool);
    for (const sq_command **command = sq_describe_list(core); *command; command++)
        sq_json_push(all, sq_describe_command(pool, core, *command));
    return all;
}

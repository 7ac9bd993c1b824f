#include "core/cli/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/commands.h"
#include "core/cli/flags.h"
#include "core/host/plugins.h"

enum { WIDTH = 100, COMMAND_COLUMN = 16, FLAG_COLUMN = 32 };

static void print_entry(sq_pool *pool, const char *label, int column, const char *text)
{
    int at = printf("  %s", label);
    sq_list words = sq_split(pool, text ? text : "", " ");
    for (size_t i = 0; i < words.len; i++) {
        if ((!i && at >= column - 1) || (i && at + 1 + (int)strlen(words.items[i]) > WIDTH)) {
            putchar('\n');
            at = 0;
        }
        at += printf("%*s%s", at < column ? column - at : 1, "", words.items[i]);
    }
    putchar('\n');
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const sq_command *const *)a)->head.name,
                  (*(const sq_command *const *)b)->head.name);
}

const sq_command **sq_help_commands(sq_core *core)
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

void sq_help_overview(sq_core *core)
{
    puts(
        "Sequant takes an issue to a pull request through a coding agent, checks the work itself,\n"
        "and never merges.\n\n"
        "Usage: sequant COMMAND [ARGUMENTS] [FLAGS]\n"
        "Start with 'sequant run 42' in your repository. Each command has its own --help.\n\n"
        "Commands:");
    for (const sq_command **command = sq_help_commands(core); *command; command++)
        print_entry(core->pool, (*command)->head.name, COMMAND_COLUMN, (*command)->head.summary);
    puts("\nFlags:");
    print_entry(core->pool, "-h, --help", COMMAND_COLUMN + 1, "Show this help.");
    print_entry(core->pool, "-V, --version", COMMAND_COLUMN + 1, "Show the version.");
}

const char *sq_help_sentence(sq_pool *pool, const sq_option *row)
{
    sq_buf text = sq_buf_new(pool);
    sq_buf_add(&text, row->help ? row->help : "");
    if (sq_contains(row->argument, "|") && !sq_contains(sq_flag_label(pool, row), "|"))
        sq_buf_fmt(&text, " One of %s.", sq_replace(pool, row->argument, "|", ", "));
    if (row->fallback && !sq_among(row->fallback, SQ_STRINGS("false", "null")))
        sq_buf_fmt(&text, " Default: %s.",
                   sq_eq(row->fallback, "true") ? "on" : sq_replace(pool, row->fallback, "\"", ""));
    if (row->variable)
        sq_buf_fmt(&text, " Variable: %s.", row->variable);
    return text.data;
}

void sq_help_command(sq_core *core, const sq_command *command)
{
    printf("Usage: sequant %s%s%s [FLAGS]\n\n%s\n", command->head.name,
           command->arguments ? " " : "", command->arguments ? command->arguments : "",
           command->head.summary);
    if (command->details)
        printf("\n%s\n", sq_trim(core->pool, command->details));
    sq_flag_set set = sq_flags_of(core, command);
    while (sq_flags_widen(&set, core, command))
        continue;
    puts("\nFlags:");
    for (size_t i = 0; i < set.count; i++)
        if (!(set.rows[i]->traits & SQ_OPTION_HIDDEN))
            print_entry(core->pool, sq_flag_label(core->pool, set.rows[i]), FLAG_COLUMN,
                        sq_help_sentence(core->pool, set.rows[i]));
    print_entry(core->pool, "-h, --help", FLAG_COLUMN, "Show this help.");
}

#include "core/cli/help.h"

#include <stdio.h>
#include <string.h>

#include "core/cli/describe.h"

enum { WIDTH = 100, COMMAND_COLUMN = 16, TERM_COLUMN = 22, FLAG_COLUMN = 32 };

/* Wraps `text` at `column`, on a line that is already `at` wide. */
static void print_wrapped(sq_pool *pool, int at, int column, const char *text)
{
    sq_list words = sq_split(pool, text, " ");
    for (size_t i = 0; i < words.len; i++) {
        if (i ? at + 1 + (int)strlen(words.items[i]) > WIDTH : at && at >= column - 1) {
            putchar('\n');
            at = 0;
        }
        at += printf("%*s%s", at < column ? column - at : at > 0, "", words.items[i]);
    }
    putchar('\n');
}

static void print_entry(sq_pool *pool, const char *label, int column, const char *text)
{
    print_wrapped(pool, printf("  %s", label), column, text);
}

void sq_help_overview(sq_core *core)
{
    puts(
        "Sequant takes an issue to a pull request through a coding agent, checks the work itself,\n"
        "and never merges.\n\n"
        "Usage: sequant COMMAND [ARGUMENTS] [FLAGS]\n"
        "Start with 'sequant run 42' in your repository. Each command has its own --help.\n\n"
        "Commands:");
    for (const sq_command **command = sq_describe_list(core); *command; command++)
        print_entry(core->pool, (*command)->head.name, COMMAND_COLUMN,
                    sq_describe_summary(core->pool, *command));
    puts("\nFlags:");
    print_entry(core->pool, "-h, --help", COMMAND_COLUMN + 1, "Show this help.");
    print_entry(core->pool, "-V, --version", COMMAND_COLUMN + 1, "Show the version.");
}

static void print_details(sq_pool *pool, sq_json *blocks)
{
    bool in_table = false;
    SQ_JSON_EACH (block, blocks) {
        const char *term = sq_json_str(block, "term", NULL);
        if (!term || !in_table)
            putchar('\n');
        print_wrapped(pool, term ? printf("  %s", term) : 0, term ? TERM_COLUMN : 0,
                      sq_json_str(block, "text", ""));
        in_table = term;
    }
}

static void print_flags(sq_pool *pool, sq_json *flags, const char *scope, const char *heading)
{
    SQ_JSON_EACH (flag, flags) {
        if (!sq_json_is(flag, "scope", scope) || sq_json_bool(flag, "hidden", false))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_entry(pool, sq_json_str(flag, "label", ""), FLAG_COLUMN,
                    sq_json_str(flag, "text", ""));
    }
}

void sq_help_command(sq_core *core, const sq_command *command)
{
    sq_pool *pool = core->pool;
    sq_json *about = sq_describe_command(pool, core, command), *flags = sq_json_arr(about, "flags");
    printf("Usage: sequant %s%s%s [FLAGS]\n\n%s\n", command->head.name,
           command->arguments ? " " : "", command->arguments ? command->arguments : "",
           sq_json_str(about, "summary", ""));
    print_details(pool, sq_json_arr(about, "details"));
    print_flags(pool, flags, "own", "Flags");
    print_flags(pool, flags, "pipeline", "Flags that shape a run");
    print_flags(pool, flags, "global", "Flags of every command");
    print_entry(pool, "-h, --help", FLAG_COLUMN, "Show this help.");
}

/* `sequant plugins`: what is installed, and whether a file is a sound plugin. */
#include "core/cli/commands.h"
#include "core/cli/plugin_check.h"
#include "core/plugin/loader.h"

static int list(sq_pool *pool, const sq_host *host, sq_error *err)
{
    sq_json *all = sq_host_read(pool, host, "plugins", err), *working = sq_json_new_arr(pool);
    if (!all)
        return -1;
    SQ_JSON_EACH (row, all) {
        if (sq_json_get(row, "error"))
            sq_say(host, "warning", "%s", sq_json_str(row, "error", ""));
        else
            sq_json_push(working, row);
    }
    if (sq_cli_wants_json(host)) {
        sq_cli_print_json(working);
        return 0;
    }
    SQ_JSON_EACH (row, working)
        sq_cli_print("%-9s %-16s %s", sq_json_str(row, "kind", ""), sq_json_str(row, "name", ""),
                     sq_json_str(row, "summary", ""));
    sq_cli_print("\nLooked for in: %s", sq_join(pool, sq_plugin_folders(pool).items, ", "));
    return 0;
}

static int run(void *self, const sq_host *host, int argc, const char *const *argv, sq_error *err)
{
    (void)self;
    if (argc == 2 && sq_eq(argv[0], "check"))
        return sq_plugin_check(sq_core_of(host), argv[1], err);
    if (argc > 1 || (argc && !sq_eq(argv[0], "list")))
        return sq_fail(err, SQ_EINPUT, "use 'sequant plugins' or 'sequant plugins check FILE'");
    return list(sq_core_of(host)->pool, host, err);
}

const sq_command sq_command_plugins = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "plugins",
             .summary = "List the installed plugins, or check one that you are writing.",
             .options = (const sq_option[]){SQ_JSON_FLAG, {0}}},
    .arguments = "[check FILE]",
    .run = run,
};

/* `sequant plugins`: what is installed, and whether a file is a sound plugin. */
#include "core/host/plugins.h"

#include <string.h>

#include "core/cli/commands.h"
#include "core/host/documents.h"
#include "util/file.h"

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

static bool has_option(const sq_module *module, const char *key)
{
    for (const sq_option *row = module->as.head.options; row && row->key; row++)
        if (sq_eq(row->key, key) && row->type == SQ_OPTION_BOOL)
            return true;
    return false;
}

/* What would load, and then not do what its author meant. */
static int check_phase(sq_core *core, const sq_module *module, sq_error *err)
{
    const sq_phase *phase = &module->as.phase;
    for (const char *const *need = phase->needs; need && *need; need++)
        if (!sq_plugin_find(core, SQ_KIND_PHASE, *need, err))
            return sq_fail(err, SQ_EPLUGIN, "'%s' needs an %s", module->path, err->message);
    if (phase->enabled_by && !has_option(module, phase->enabled_by))
        return sq_fail(err, SQ_EPLUGIN,
                       "'%s' is enabled by '%s', which is not one of its boolean options",
                       module->path, phase->enabled_by);
    if ((phase->traits & SQ_PHASE_VERDICT) && phase->role != SQ_ROLE_REVIEWS)
        return sq_fail(err, SQ_EPLUGIN,
                       "'%s' has SQ_PHASE_VERDICT, which needs the role SQ_ROLE_REVIEWS",
                       module->path);
    return 0;
}

static int check(sq_core *core, const char *path, sq_error *err)
{
    sq_pool *pool = core->pool;
    const char *file = sq_path_name(path), *here = sq_path_real(pool, ".");
    if (!sq_ends(file, ".so") || !here)
        return sq_fail(err, SQ_EINPUT, "'%s' will not be found: a plugin's file is named NAME.so",
                       path);
    sq_module *module = sq_alloc(pool, sizeof *module);
    module->name = sq_dup_n(pool, file, strlen(file) - strlen(".so"));
    module->path = sq_path(pool, here, path);
    if (sq_plugin_load(core, module, err) < 0 ||
        (module->kind == SQ_KIND_PHASE && check_phase(core, module, err) < 0))
        return -1;
    if (sq_cli_wants_json(&core->host))
        sq_cli_print_json(sq_document_plugin(pool, core, module));
    else
        sq_cli_print("%s is a sound %s plugin. To install it, copy it to %s/%ss/", file,
                     sq_kind_name(module->kind), sq_data_folder(pool), sq_kind_name(module->kind));
    return 0;
}

static int run(void *self, const sq_host *host, int argc, const char *const *argv, sq_error *err)
{
    (void)self;
    if (argc == 2 && sq_eq(argv[0], "check"))
        return check(sq_core_of(host), argv[1], err);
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

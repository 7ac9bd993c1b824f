#include "config.h"

#include "core/plugin/core.h"

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/os/stop.h"
#include "core/plugin/check_queue.h"
#include "core/plugin/documents.h"
#include "core/plugin/events.h"
#include "core/plugin/extensions.h"
#include "core/plugin/loader.h"
#include "core/plugin/spawn.h"
#include "core/repo/filters.h"

sq_core *sq_core_of(const sq_host *host)
{
    return (sq_core *)host;
}

void sq_core_adopt(sq_core *core, sq_json *parents)
{
    core->repo = sq_repo_from_json(core->pool, sq_json_obj(parents, "repo"));
    core->settings.path = sq_path(core->pool, core->repo->store, "settings.json");
    core->settings.file = sq_json_obj(parents, "settings");
    core->settings.flags = sq_json_need_obj(parents, "flags");
    core->sandbox.mechanism = sq_mechanism_named(sq_json_str(parents, "sandbox", NULL));
}

const sq_repo *sq_core_repo(sq_core *core, sq_error *err)
{
    if (!core->looked) {
        core->looked = true;
        if (!core->repo && (core->repo = sq_repo_find(core->pool, &core->repo_error)))
            sq_filters_anchor(core->repo);
        if (core->repo && !core->settings.path)
            sq_settings_load(&core->settings,
                             sq_path(core->pool, core->repo->store, "settings.json"),
                             &core->settings_error);
    }
    if (!core->repo && err)
        *err = core->repo_error;
    return core->repo;
}

const sq_repo *sq_core_ready(sq_core *core, sq_error *err)
{
    if (!sq_core_repo(core, err))
        return NULL;
    if (core->settings_error.code)
        return sq_fail_null(err, SQ_EINPUT, "%s", core->settings_error.message);
    if (sq_settings_check(&core->settings, err) < 0)
        return NULL;
    sq_git_limit(sq_setting_int(&core->host, "run.timeout"));
    return core->repo;
}

sq_list sq_core_unknown_settings(sq_pool *pool, sq_core *core)
{
    sq_list unknown = sq_settings_unknown(pool, &core->settings);
    for (uint32_t kind = SQ_KIND_AGENT; kind <= SQ_KIND_COMMAND && unknown.len; kind++) {
        sq_plugins_load_all(core, kind);
        unknown = sq_settings_unknown(pool, &core->settings);
    }
    sq_list_add_all(&unknown, sq_settings_inert(pool, &core->settings).items);
    return unknown;
}

const char *sq_core_log_folder(sq_pool *pool, sq_core *core)
{
    return sq_path(pool, sq_path_parent(pool, core->repo->store),
                   sq_setting_str(pool, &core->host, "run.logPath"));
}

/* Whether the file could set it. If not, there is no need to look for the repository. */
static bool may_be_in_file(const sq_settings *settings, const char *key)
{
    for (const sq_option_table *table = settings->tables; table; table = table->next)
        for (const sq_option *row = table->rows; row->key; row++)
            if (sq_eq(row->key, key) && !(row->traits & SQ_OPTION_NO_FILE))
                return true;
    return false;
}

static void host_setting(const sq_host *host, const char *key, const sq_sink *value)
{
    sq_core *core = sq_core_of(host);
    /* One plugin may ask for the option of another that nothing has needed yet. */
    for (uint32_t kind = SQ_KIND_AGENT;
         kind <= SQ_KIND_COMMAND && !sq_settings_knows(&core->settings, key); kind++)
        sq_plugins_load_all(core, kind);
    if (!core->looked && may_be_in_file(&core->settings, key))
        sq_core_repo(core, NULL);
    sq_pool *pool = sq_pool_new();
    sq_json_write(value, sq_settings_get(pool, &core->settings, key));
    sq_pool_free(pool);
}

static sq_module *claimant(sq_core *core, const char *remote, bool probe)
{
    sq_module *best = NULL;
    int highest = 0;
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_FORGE); module;
         module = module->next) {
        const sq_forge *forge = &module->as.forge;
        int claim = module->error || !forge->claims ? 0 : forge->claims(&core->host, remote, probe);
        if (claim > highest) {
            highest = claim;
            best = module;
        }
    }
    return best;
}

static sq_module *choose_forge(sq_pool *pool, sq_core *core, sq_error *err)
{
    if (!sq_core_repo(core, err))
        return NULL;
    const char *name = sq_setting_str(pool, &core->host, "run.forge");
    if (name)
        return sq_plugin_find(core, SQ_KIND_FORGE, name, err);
    const char *remote = core->repo->remote ? core->repo->remote : "";
    sq_module *module = claimant(core, remote, false);
    if (!module)
        module = claimant(core, remote, true);
    return module ? module
                  : sq_fail_null(err, SQ_ENOTFOUND,
                                 "no installed forge serves this repository; see 'sequant "
                                 "plugins', and name one with --forge");
}

static int host_forge(const sq_host *host, sq_forge_handle *out, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    if (!core->forge)
        core->forge = choose_forge(core->pool, core, err);
    if (!core->forge || sq_plugin_open(core, core->forge, err) < 0)
        return -1;
    *out = (sq_forge_handle){&core->forge->as.forge, core->forge->self};
    return 0;
}

void sq_core_set_deadline(sq_core *core, int64_t deadline_ms)
{
    core->deadline_ms = deadline_ms;
    if (core->on_deadline)
        core->on_deadline(deadline_ms);
}

void sq_core_excuse_wait(sq_core *core, int64_t since_ms)
{
    if (core->deadline_ms)
        sq_core_set_deadline(core, core->deadline_ms + sq_clock_steady_ms() - since_ms);
}

int sq_core_may_go_on(const sq_core *core, sq_error *err)
{
    if (sq_stop_requested())
        return sq_fail(err, SQ_ESTOPPED, "stopped by %s", sq_signal_name(sq_stop_signal()));
    if (core->deadline_ms && sq_clock_steady_ms() >= core->deadline_ms)
        return sq_fail(err, SQ_ESTOPPED, "the phase ran out of time");
    return 0;
}

static int host_wait(const sq_host *host, int milliseconds, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    int64_t left = core->deadline_ms ? core->deadline_ms - sq_clock_steady_ms() + 1 : milliseconds;
    if (milliseconds > 0)
        sq_check_queue_yield(core);
    sq_stop_catch();
    sq_stop_sleep(left < milliseconds ? left : milliseconds);
    return sq_core_may_go_on(core, err);
}

sq_core *sq_core_new(sq_pool *pool)
{
    sq_core *core = sq_alloc(pool, sizeof *core);
    core->pool = pool;
    core->command_line = "sequant";
    core->check_slot = -1;
    core->host = (sq_host){.size = sizeof(sq_host),
                           .version = PACKAGE_VERSION,
                           .setting = host_setting,
                           .emit = sq_events_emit,
                           .read = sq_documents_read,
                           .patch = sq_documents_patch,
                           .forge = host_forge,
                           .spawn = sq_spawn_run,
                           .start = sq_spawn_start,
                           .running = sq_spawn_running,
                           .stop = sq_spawn_stop,
                           .wait = host_wait,
                           .extension = sq_extensions_find};
    core->sandbox = sq_sandbox_new(pool, &core->host);
    sq_settings_init(&core->settings, pool);
    return core;
}

void sq_core_close(sq_core *core)
{
    sq_spawn_stop_all(core);
    sq_sandbox_close(&core->sandbox);
    while (core->open)
        sq_plugin_close(core, core->open);
}

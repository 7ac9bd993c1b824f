#include "core/plugin/loader.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/os/process.h"
#include "core/plugin/descriptor.h"
#include "core/plugin/events.h"

const char *sq_data_folder(sq_pool *pool)
{
    const char *data = sq_env("XDG_DATA_HOME"), *home = sq_env("HOME");
    if (sq_starts(data, "/"))
        return sq_path(pool, data, "sequant");
    return sq_path(pool, sq_starts(home, "/") ? home : "/nonexistent", ".local/share/sequant");
}

/* Relative to the program, so that an installation can be moved and a build tree just works. */
const char *sq_shipped_folder(sq_pool *pool)
{
    const char *beside = sq_path_parent(pool, sq_self_path());
    const char *uninstalled = sq_path(pool, beside, "uninstalled-plugins");
    if (sq_is_dir(uninstalled))
        return uninstalled;
    const char *prefix = sq_path_parent(pool, SQ_BIN_DIR);
    if (!sq_starts(SQ_PLUGIN_DIR, prefix))
        return SQ_PLUGIN_DIR;
    const char *moved =
        sq_fmt(pool, "%s%s", sq_path_parent(pool, beside), &SQ_PLUGIN_DIR[strlen(prefix)]);
    return sq_is_dir(moved) ? moved : SQ_PLUGIN_DIR;
}

sq_list sq_plugin_folders(sq_pool *pool)
{
    const char *search = sq_env("SEQUANT_PLUGIN_PATH");
    sq_list given = sq_split(pool, search ? search : "", ":"), folders = sq_list_new(pool);
    /* A relative entry would load code from whichever repository we happen to be in. */
    for (size_t i = 0; i < given.len; i++)
        if (given.items[i][0] == '/')
            sq_list_add(&folders, given.items[i]);
    sq_list_add(&folders, sq_data_folder(pool));
    sq_list_add(&folders, sq_shipped_folder(pool));
    return folders;
}

static void add_module(sq_core *core, uint32_t kind, const char *folder, const char *file)
{
    const char *name = sq_dup_n(core->pool, file, strlen(file) - strlen(".so"));
    sq_module **place = &core->modules[kind];
    while (*place && strcmp((*place)->name, name) < 0)
        place = &(*place)->next;
    if (*place && sq_eq((*place)->name, name))
        return;
    sq_module *module = sq_alloc(core->pool, sizeof *module);
    *module = (sq_module){
        .kind = kind, .name = name, .path = sq_path(core->pool, folder, file), .next = *place};
    *place = module;
}

sq_module *sq_plugins_list(sq_core *core, uint32_t kind)
{
    if (core->listed[kind])
        return core->modules[kind];
    core->listed[kind] = true;
    sq_list folders = sq_plugin_folders(core->pool);
    for (size_t i = 0; i < folders.len; i++) {
        const char *folder = sq_fmt(core->pool, "%s/%ss", folders.items[i], sq_kind_name(kind));
        sq_list files = sq_dir_list(core->pool, folder);
        if (sq_is_dir(folder) && access(folder, R_OK | X_OK) < 0) /* it must not pass for empty */
            add_module(core, kind, folder, "unreadable-folder.so");
        for (size_t j = 0; j < files.len; j++)
            if (sq_ends(files.items[j], ".so") && files.items[j][0] != '.')
                add_module(core, kind, folder, files.items[j]);
    }
    return core->modules[kind];
}

/* A library is never unloaded: its descriptor and option rows stay in use. */
static int load_file(sq_core *core, sq_module *module, sq_error *err)
{
    if (sq_descriptor_check_file(module->path, err) < 0)
        return -1;
    void *library = dlopen(module->path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return sq_fail(
            err, SQ_EPLUGIN, "%s",
            sq_replace(core->pool, dlerror(), sq_fmt(core->pool, "%s: ", module->path), ""));
    const sq_plugin *(*entry)(void) = NULL;
    void *symbol = dlsym(library, "sq_plugin_entry");
    memcpy(&entry, &symbol, sizeof entry);
    if (!entry)
        return sq_fail(err, SQ_EPLUGIN, "it exports no sq_plugin_entry, so it is not a plugin");
    if (sq_descriptor_take(module, entry(), err) < 0 || sq_events_bind(core->pool, module, err) < 0)
        return -1;
    sq_settings_declare(&core->settings, module->as.head.options,
                        sq_fmt(core->pool, "%s/%s", sq_kind_name(module->kind), module->name));
    return 0;
}

int sq_plugin_load(sq_core *core, sq_module *module, sq_error *err)
{
    sq_error why;
    if (!module->loaded && load_file(core, module, &why) < 0) {
        module->error = sq_fmt(core->pool, "cannot load '%s': %s", module->path, why.message);
        memset(&module->as, 0, sizeof module->as);
    }
    module->loaded = true;
    return module->error ? sq_fail(err, SQ_EPLUGIN, "%s", module->error) : 0;
}

sq_module *sq_plugins_load_all(sq_core *core, uint32_t kind)
{
    for (sq_module *module = sq_plugins_list(core, kind); module; module = module->next)
        sq_plugin_load(core, module, NULL);
    return core->modules[kind];
}

static bool has_alias(const sq_module *module, const char *name)
{
    for (const char *const *alias = module->as.head.aliases; alias && *alias; alias++)
        if (fnmatch(*alias, name, 0) == 0)
            return true;
    return false;
}

sq_module *sq_plugin_find(sq_core *core, uint32_t kind, const char *name, sq_error *err)
{
    for (sq_module *module = sq_plugins_list(core, kind); module; module = module->next)
        if (sq_eq(module->name, name))
            return sq_plugin_load(core, module, err) == 0 ? module : NULL;
    sq_list installed = sq_list_new(core->pool);
    for (sq_module *module = core->modules[kind]; module; module = module->next) {
        if (sq_plugin_load(core, module, NULL) < 0)
            continue;
        if (has_alias(module, name))
            return module;
        sq_list_add(&installed, module->name);
    }
    const char *closest = sq_closest(name, installed.items);
    return sq_fail_null(err, SQ_ENOTFOUND, "unknown %s '%s'%s; installed: %s", sq_kind_name(kind),
                        name, closest ? sq_fmt(core->pool, " (did you mean '%s'?)", closest) : "",
                        installed.len ? sq_join(core->pool, installed.items, ", ") : "none");
}

int sq_plugin_open(sq_core *core, sq_module *module, sq_error *err)
{
    if (module->is_open)
        return 0;
    sq_error why = {SQ_EPLUGIN, ""};
    if (module->as.head.open && module->as.head.open(&module->self, &core->host, &why) < 0)
        return *why.message ? sq_fail(err, why.code, "%s", why.message)
                            : sq_fail(err, SQ_EPLUGIN, "'%s' failed to open", module->path);
    module->is_open = true;
    module->next_open = core->open;
    core->open = module;
    return 0;
}

void sq_plugin_close(sq_core *core, sq_module *module)
{
    sq_module **place = &core->open;
    while (*place && *place != module)
        place = &(*place)->next_open;
    if (!*place)
        return;
    *place = module->next_open;
    module->is_open = false;
    if (module->as.head.close)
        module->as.head.close(module->self);
    module->self = NULL;
}

sq_list sq_plugins_unknown_settings(sq_pool *pool, sq_core *core)
{
    sq_list unknown = sq_settings_unknown(pool, &core->settings);
    for (uint32_t kind = SQ_KIND_AGENT; kind <= SQ_LAST_KIND && unknown.len; kind++) {
        sq_plugins_load_all(core, kind);
        unknown = sq_settings_unknown(pool, &core->settings);
    }
    sq_list_add_all(&unknown, sq_settings_inert(pool, &core->settings).items);
    return unknown;
}

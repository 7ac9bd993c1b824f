/* Finding, loading and opening plugins. A file is loaded only when something needs it. */
#ifndef SQ_CORE_PLUGIN_LOADER_H
#define SQ_CORE_PLUGIN_LOADER_H

#include "core/plugin/core.h"
#include "core/plugin/descriptor.h"

SQ_NEVER_NULL const char *sq_data_folder(sq_pool *pool);
/* Where plugins are looked for, the first to win. */
sq_list sq_plugin_folders(sq_pool *pool);

/* The first of a kind's modules, by name, loaded or not. */
sq_module *sq_plugins_list(sq_core *core, uint32_t kind);
/* The same, having tried to load each: skip those with an `error`. */
sq_module *sq_plugins_load_all(sq_core *core, uint32_t kind);
/* Loads one by its name or an alias. An unknown name gets the list of those installed. */
sq_module *sq_plugin_find(sq_core *core, uint32_t kind, const char *name, sq_error *err);
/* Loads the file at `module->path`. Its `kind` may be 0 for any. */
int sq_plugin_load(sq_core *core, sq_module *module, sq_error *err);

/* Makes its instance, if that is not done, and starts its subscriptions. */
int sq_plugin_open(sq_core *core, sq_module *module, sq_error *err);
void sq_plugin_close(sq_core *core, sq_module *module);

/* A sentence for each key of the settings file that neither the core nor a plugin knows, and
 * for each key or variable that has no effect. */
sq_list sq_plugins_unknown_settings(sq_pool *pool, sq_core *core);

/* Where the plugins that come with Sequant are. */
SQ_NEVER_NULL const char *sq_shipped_folder(sq_pool *pool);

#endif

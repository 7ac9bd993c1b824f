/* What the host offers to plugins by name. */
#ifndef SQ_CORE_PLUGIN_EXTENSIONS_H
#define SQ_CORE_PLUGIN_EXTENSIONS_H

#include "core/plugin/core.h"

/* The host table's `extension`. */
const void *sq_extensions_find(const sq_host *host, const char *name, sq_error *err);

/* The stacks that load, by rank and order, and then NULL. */
SQ_NEVER_NULL const sq_stack *const *sq_stacks_loaded(sq_core *core);

#endif

/* What the host offers to plugins by name. */
#ifndef SQ_CORE_PLUGIN_EXTENSIONS_H
#define SQ_CORE_PLUGIN_EXTENSIONS_H

#include "core/plugin/core.h"

/* The host table's `extension`. */
const void *sq_extensions_find(const sq_host *host, const char *name, sq_error *err);

/* A symbol of extensions/NAME.so. Those are files of their own, so that only the processes that
 * need libgit2 or tree-sitter load them. */
const void *sq_extension_load(sq_pool *pool, const char *name, const char *symbol, sq_error *err);

/* The `list` of SQ_LANGUAGES. */
const sq_language *const *sq_languages_list(const sq_host *host, sq_error *err);

/* The stacks that load, by rank and order, and then NULL. */
SQ_NEVER_NULL const sq_stack *const *sq_stacks_loaded(sq_core *core);

#endif

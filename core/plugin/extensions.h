/* The services that a plugin can ask the host for by name. */
#ifndef SQ_CORE_PLUGIN_EXTENSIONS_H
#define SQ_CORE_PLUGIN_EXTENSIONS_H

#include <sequant/host.h>

/* The host table's `extension`. */
const void *sq_extensions_find(const sq_host *host, const char *name);

#endif

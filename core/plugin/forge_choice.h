#ifndef SQ_CORE_PLUGIN_FORGE_CHOICE_H
#define SQ_CORE_PLUGIN_FORGE_CHOICE_H

#include "core/plugin/core.h"

/* The host's `forge`: opens the one that the settings name, or that claims the repository. */
int sq_forge_choose(const sq_host *host, sq_forge_handle *out, sq_error *err);

#endif

/* `sequant plugins check FILE`: what is wrong with a plugin, for its author. */
#ifndef SQ_CORE_PLUGIN_CHECK_H
#define SQ_CORE_PLUGIN_CHECK_H

#include "core/plugin/core.h"

/* Prints what it finds. Returns the exit code, or -1. */
int sq_plugin_check(sq_core *core, const char *path, sq_error *err);

#endif

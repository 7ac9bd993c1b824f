/* Running code that we do not trust: agents, and the project's own commands. */
#ifndef SQ_CORE_PLUGIN_SPAWN_H
#define SQ_CORE_PLUGIN_SPAWN_H

#include "core/plugin/core.h"

/* The core's sandbox, with what its plugins have declared. */
SQ_NEVER_NULL sq_sandbox *sq_core_sandbox(sq_core *core);

/* Starts a guest within the phase's deadline. It reaches the servers that the phase has started. */
int sq_spawn_confined(sq_guest *guest, sq_pool *pool, sq_core *core, const sq_child_spec *spec,
                      const sq_confinement *confinement, sq_error *err);
void sq_spawn_stop_all(sq_core *core);

/* The host's slots. */
int sq_spawn_run(const sq_host *host, const sq_spawn *spawn, sq_exit *result, sq_error *err);
int sq_spawn_start(const sq_host *host, const sq_spawn *spawn, const char *log, sq_error *err);
int sq_spawn_running(const sq_host *host, int handle);
void sq_spawn_stop(const sq_host *host, int handle);

#endif

/* Running code that we do not trust: agents, and the project's own commands. */
#ifndef SQ_CORE_SPAWN_H
#define SQ_CORE_SPAWN_H

#include "core/host/core.h"

typedef enum sq_guest {
    SQ_GUEST_AGENT, /* keeps the model's key */
    SQ_GUEST_SETUP, /* keeps what it takes to fetch private dependencies */
    SQ_GUEST_CHECK,
} sq_guest;

typedef struct sq_confinement {
    sq_guest guest;
    bool read_only;              /* it may not change its own folder */
    const char *const *writable; /* optional: what else it may write */
} sq_confinement;

/* Starts it under a keeper, without our credentials and unable to push. */
int sq_spawn_confined(sq_child *child, sq_pool *pool, sq_core *core, const sq_child_spec *spec,
                      const sq_confinement *confinement, sq_error *err);
void sq_spawn_stop_all(sq_core *core);

/* The host's slots. */
int sq_spawn_run(const sq_host *host, const sq_spawn *spawn, sq_exit *result, sq_error *err);
int sq_spawn_start(const sq_host *host, const sq_spawn *spawn, const char *log, sq_error *err);
int sq_spawn_running(const sq_host *host, int handle);
void sq_spawn_stop(const sq_host *host, int handle);

#endif

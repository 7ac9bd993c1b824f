/* Delivering events to plain C functions, each with the arguments that it asked for. */
#ifndef SQ_CORE_PLUGIN_EVENTS_H
#define SQ_CORE_PLUGIN_EVENTS_H

#include "core/plugin/core.h"

/* Checks the module's subscriptions against the catalogue, and prepares the calls. */
int sq_events_bind(sq_pool *pool, sq_module *module, sq_error *err);

/* The host's `emit`. */
void sq_events_emit(const sq_host *host, const char *name, const char *fields);
/* Completes an event from `fields` and delivers it. */
void sq_events_raise(sq_core *core, const char *name, const sq_json *fields);
/* Hands a whole event to the open plugins, and then to `core->on_event`. */
void sq_events_deliver(sq_core *core, sq_json *event);
/* Prints it to stderr if it is a message for the user. */
void sq_events_print(sq_core *core, sq_json *event);

#endif

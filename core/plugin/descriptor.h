/* Checking a plugin before anything in it is trusted. Errors say what its author must change. */
#ifndef SQ_CORE_PLUGIN_DESCRIPTOR_H
#define SQ_CORE_PLUGIN_DESCRIPTOR_H

#include "core/plugin/core.h"

/* Refuses a file that would crash the loader, such as one that was only half copied. */
int sq_descriptor_check_file(const char *path, sq_error *err);
/* Checks what sq_plugin_entry returned, and copies it into `module`. */
int sq_descriptor_take(sq_module *module, const sq_plugin *head, sq_error *err);

/* The size of this kind's descriptor in our own headers. */
size_t sq_descriptor_size(uint32_t kind);

SQ_NEVER_NULL const char *sq_kind_name(uint32_t kind);

#endif

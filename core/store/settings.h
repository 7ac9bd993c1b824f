/* The value of each option: flag over environment over file over default. */
#ifndef SQ_CORE_SETTINGS_H
#define SQ_CORE_SETTINGS_H

#include "core/store/options.h"

typedef struct sq_option_table {
    const sq_option *rows;
    const char *owner; /* "core", or a plugin as kind/name */
    struct sq_option_table *next;
} sq_option_table;

typedef struct sq_settings {
    sq_pool *pool;
    sq_option_table *tables;
    sq_json *flags; /* by whole key */
    sq_json *file;
    const char *path, *text; /* of the file, once loaded */
} sq_settings;

/* Starts with the core's own tables. */
void sq_settings_init(sq_settings *settings, sq_pool *pool);
void sq_settings_declare(sq_settings *settings, const sq_option *rows, const char *owner);
/* Reads the file, which need not exist. */
int sq_settings_load(sq_settings *settings, const char *path, sq_error *err);
/* Fails on the first value, in the file or the environment, that does not fit its declared row. */
int sq_settings_check(const sq_settings *settings, sq_error *err);
/* A sentence for each key of the file that no table declares, or that it has twice. */
sq_list sq_settings_unknown(sq_pool *pool, const sq_settings *settings);
/* A sentence for each inert option that the file or a variable sets. */
sq_list sq_settings_inert(sq_pool *pool, const sq_settings *settings);
/* Where the file sets a key, as "PATH: line L, column C". */
SQ_NEVER_NULL char *sq_settings_place(sq_pool *pool, const sq_settings *settings, const char *key);

bool sq_settings_knows(const sq_settings *settings, const char *key);
/* A value that does not fit is passed over. */
sq_json *sq_settings_get(sq_pool *pool, const sq_settings *settings, const char *key);

#endif

/* The outline of a TOML or INI file: its tables and keys, with each value left as text. Manifests
 * are read as people wrote them, so nothing is an error; a line that makes no sense is skipped. */
#ifndef SEQUANT_KIT_TOML_H
#define SEQUANT_KIT_TOML_H

#include <sequant/kit/array.h>
#include <sequant/kit/str.h>

typedef struct sq_toml_entry {
    const char *table; /* without spaces and quotes: "" at the top, and "[bin]" for [[bin]] */
    const char *key;   /* likewise; NULL for the heading of the table itself */
    const char *value; /* as written, but without comments */
    size_t start, end; /* of its lines in the text */
} sq_toml_entry;

typedef SQ_ARRAY(sq_toml_entry) sq_toml;

sq_toml sq_toml_read(sq_pool *pool, const char *text);
/* One form for all the ways to write a value: `table` is all of its name but the last part, and
 * the keys of an inline table follow it as entries of their own, with its `start` and `end`. */
sq_toml sq_toml_read_plain(sq_pool *pool, const char *text);
/* Here an indented line goes on with the value above it. */
sq_toml sq_ini_read(sq_pool *pool, const char *text);

const char *sq_toml_value(sq_toml toml, const char *table, const char *key); /* or NULL */
/* The strings of an array, without those inside its inline tables. `value` may be NULL. */
sq_list sq_toml_strings(sq_pool *pool, const char *value);
/* The strings that the entry gives to `key`: as its own key, as the last part of that, or in any
 * inline table of its value. */
sq_list sq_toml_strings_under(sq_pool *pool, const sq_toml_entry *entry, const char *key);

#endif

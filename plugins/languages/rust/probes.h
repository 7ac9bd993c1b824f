#ifndef SEQUANT_LANGUAGES_RUST_PROBES_H
#define SEQUANT_LANGUAGES_RUST_PROBES_H

#include <sequant/kit/place.h>

/* probes.c */
int rust_write_probe(const char *name, const sq_probe_place *engine);

/* context.c: where an expression stands. */

/* Whether it is evaluated when the program runs, and not by the compiler. */
bool rust_runs(const sq_place *at, TSNode node);
/* The function or closure that gives it back as it is, or a null node. */
TSNode rust_returner(const sq_place *at, TSNode node);
/* Whether it is known to be of the type (). */
bool rust_is_unit(const sq_place *at, TSNode node);
bool rust_has_attribute(TSNode node);
/* The path to the helper's module from the site. */
const char *rust_helper(const sq_place *at);

/* alter.c: expressions that alter what `_sqv` refers to, and say whether they did. */

/* For a type that the compiler has inferred. */
const char *rust_alter_any(const sq_place *at);
/* For a type that is written down. */
const char *rust_alter(const sq_place *at, TSNode type);

#endif

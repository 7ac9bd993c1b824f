/* Which of our variables a guest gets. */
#ifndef SQ_CORE_VARIABLES_H
#define SQ_CORE_VARIABLES_H

#include "core/sandbox/guest.h"

/* Fills `guest->env`. `given` are the caller's own changes, which win. */
void sq_variables_choose(sq_guest *guest, const char *const *given);
/* The value that it gets, or NULL. */
const char *sq_guest_variable(const sq_guest *guest, const char *name);
/* The names of all our variables. */
sq_list sq_variable_names(sq_pool *pool);

#endif

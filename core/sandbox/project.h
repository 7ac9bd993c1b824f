/* What the project itself adds to every guest's sandbox: its path dependencies, and the programs
 * that its stacks provide. */
#ifndef SQ_CORE_SANDBOX_PROJECT_H
#define SQ_CORE_SANDBOX_PROJECT_H

#include "core/sandbox/guest.h"

/* Both come after the rest of its view, and of its variables, has been chosen. */
int sq_project_show_dependencies(sq_guest *guest, sq_error *err);
int sq_project_give_programs(sq_guest *guest, sq_error *err);

#endif

/* Asking test runners for reports, wherever in a command they are started. */
#ifndef SQ_LIB_CHECKS_HOOKS_H
#define SQ_LIB_CHECKS_HOOKS_H

#include <sequant/kit/json.h>
#include <sequant/stack.h>

/* Writes the hooks that this command may need into `folder`, adds what makes runners use them to
 * `env`, and returns the command to run. */
const char *sq_hooks_install(sq_list *env, const sq_stack *const *stacks, const sq_json *commands,
                             const char *command, const char *folder, sq_error *err);
/* Adds what a run on the switched tree needs besides. */
void sq_hooks_for_probes(sq_list *env, const sq_stack *const *stacks);

#endif

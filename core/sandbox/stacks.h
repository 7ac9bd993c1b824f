/* What the installed stacks ask of the sandbox, taken together: a project of one stack often calls
 * another's tools. */
#ifndef SQ_CORE_SANDBOX_STACKS_H
#define SQ_CORE_SANDBOX_STACKS_H

#include <sequant/kit/str.h>
#include <sequant/stack.h>

typedef struct sq_stack_wishes {
    const sq_stack *const *stacks; /* NULL-terminated */
    const sq_need *needs;
    sq_list caches, system_settings;
} sq_stack_wishes;

/* `stacks` is NULL-terminated, or NULL for none. */
sq_stack_wishes sq_stack_wishes_of(sq_pool *pool, const sq_stack *const *stacks);

/* What its stack leaves of a file of logins, or NULL if no stack has a say. */
const char *sq_stack_without_logins(sq_pool *pool, const sq_stack_wishes *wishes, const char *path,
                                    const char *text);

#endif

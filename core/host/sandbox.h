/* Whether there is a sandbox, and what each guest may see and write in it. */
#ifndef SQ_CORE_SANDBOX_H
#define SQ_CORE_SANDBOX_H

#include "core/host/core.h"

#define SQ_SANDBOXED "SEQUANT_SANDBOXED"

typedef enum sq_guest {
    SQ_GUEST_AGENT,  /* keeps the model's key */
    SQ_GUEST_SETUP,  /* keeps the network, and may keep what it takes to fetch private code */
    SQ_GUEST_SERVER, /* keeps the network, so that it can be reached */
    SQ_GUEST_CHECK,
} sq_guest;

typedef struct sq_confinement {
    sq_guest guest;
    bool read_only;              /* it may not change its own folder */
    bool stages;                 /* it may write git's objects, and its worktree's index */
    const char *branch;          /* optional, with `stages`: the one that it may commit on */
    const char *const *writable; /* optional: what else it may write */
    const char *const *pinned;   /* optional: what it may not write, within those */
} sq_confinement;

/* {mode, available, why?} */
SQ_NEVER_NULL sq_json *sq_sandbox_describe(sq_pool *pool, sq_core *core);
/* Decides, once in a process, and says so if there is to be none. Fails if one is required and
 * cannot be had. */
int sq_sandbox_settle(sq_core *core, sq_error *err);
/* After that, whether guests get one. */
bool sq_sandbox_is_on(const sq_core *core);

/* Fills the empty `argv` with the words to put before the guest's command. The files that they name
 * last as long as the pool `lasting`. */
int sq_sandbox_command(sq_list *argv, sq_pool *lasting, sq_core *core, const sq_child_spec *spec,
                       const sq_confinement *confinement, sq_error *err);

#endif

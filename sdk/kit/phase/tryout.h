/* Running a command in the worktree, to tell an agent early how it went. This is never
 * evidence: that comes from clean checkouts. */
#ifndef SQ_KIT_PHASE_TRYOUT_H
#define SQ_KIT_PHASE_TRYOUT_H

#include <sequant/kit/step.h>

typedef struct sq_tryout {
    sq_exit exit;
    const char *output; /* its start and its end */
} sq_tryout;

/* Runs a shell command, and removes what it leaves behind so that no later commit holds that. */
int sq_tryout_run(sq_tryout *out, sq_step *step, const char *command);

#endif

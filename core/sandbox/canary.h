/* A mechanism is trusted only after it has held a guest that tries to get out. */
#ifndef SQ_CORE_CANARY_H
#define SQ_CORE_CANARY_H

#include "core/sandbox/sandbox.h"

#define SQ_CANARY_FLAG "--canary"

/* Fails with the reason if it cannot start, or lets the canary at a decoy. */
int sq_canary_try(sq_sandbox *sandbox, sq_mechanism mechanism, sq_error *why);
/* The guest: `sequant --canary FOLDER PORT`. It prints what it could do. */
int sq_canary_main(char **argv);

#endif

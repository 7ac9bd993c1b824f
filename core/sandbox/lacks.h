/* Telling, from what a guest that failed has printed, what the sandbox kept from it. */
#ifndef SQ_CORE_LACKS_H
#define SQ_CORE_LACKS_H

#include "core/sandbox/guest.h"

/* Adds to `guest->lacks` each file and variable that it mentions, the user has, and it was not
 * given. */
void sq_lacks_find(sq_guest *guest);

#endif

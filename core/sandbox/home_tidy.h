/* Taking out of a home what must not outlast the guest that wrote it. */
#ifndef SQ_CORE_HOME_TIDY_H
#define SQ_CORE_HOME_TIDY_H

#include "core/sandbox/guest.h"

/* Before a guest starts, once its home is taken. */
int sq_home_tidy_begin(const sq_guest *guest, sq_error *err);
/* After a check, removes what it added outside the caches, so that the next finds the home as
 * set-up left it. After a set-up, removes the files in which it stored a login. It may be called
 * again after a kill. */
void sq_home_tidy_end(const sq_guest *guest);

#endif

/* The files that a killed process had no time to remove. A run holds a lock on its tally and
 * removes that last, so a tally that nobody holds tells the next run to look for them. */
#ifndef SQ_CORE_RUN_STALE_FILES_H
#define SQ_CORE_RUN_STALE_FILES_H

#include "core/run/run.h"

void sq_stale_files_begin(sq_run *run);
/* Clears up after this run's crashed workers, and after earlier runs that were killed. */
void sq_stale_files_remove(sq_run *run);

#endif

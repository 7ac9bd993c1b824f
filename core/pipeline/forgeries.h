/* With no sandbox, an agent or a check can write the files that accept points: the local forge's
 * comments, and the list for changes with no issue. What appears there during a phase is undone. */
#ifndef SQ_CORE_PIPELINE_FORGERIES_H
#define SQ_CORE_PIPELINE_FORGERIES_H

#include "core/job/job.h"

/* {PATH: text} of the files that accept something now. */
SQ_NEVER_NULL sq_json *sq_forgeries_look(const sq_job *job);
/* Sets aside each that differs from `before`, puts back what was there, and says so. */
int sq_forgeries_undo(const sq_job *job, sq_json *before, sq_error *err);

#endif

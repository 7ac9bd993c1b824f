/* What a run leaves behind: its log and metrics in the shared formats, and its journal, which
 * holds every event. */
#ifndef SQ_CORE_RUN_RUN_LOG_H
#define SQ_CORE_RUN_RUN_LOG_H

#include "core/run/run.h"

void sq_run_log_journal(const sq_run *run, sq_json *event);
/* Writes the log and the metrics. Returns the log's path, or NULL. Failures only warn. */
const char *sq_run_log_write(sq_run *run);
/* Removes the journal of a run that has no log to be rotated with. */
void sq_run_log_forget(const sq_run *run);

#endif

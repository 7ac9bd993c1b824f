/* Keeping the folder of run logs within its limits. */
#ifndef SQ_LIB_REPORTS_LOG_ROTATION_H
#define SQ_LIB_REPORTS_LOG_ROTATION_H

#include <sequant/host.h>
#include <sequant/kit/str.h>

/* Past run.rotation.maxSizeMB or run.rotation.maxFiles, removes the oldest run logs in `folder`,
 * each with its run's journal, down to 90% of both limits. The newest log always stays, and so do
 * all if run.rotation.enabled is false. `removed` (optional) gets the names of the logs. */
int sq_log_rotation_apply(sq_pool *pool, const sq_host *host, const char *folder, bool dry_run,
                          sq_list *removed, sq_error *err);

#endif

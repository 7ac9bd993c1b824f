/* Ending what our descendants leave behind. All of it needs sq_process_adopt_orphans, and signals
 * only unreaped children of ours, whose numbers cannot have gone to another process. */
#ifndef SQ_CORE_ORPHANS_H
#define SQ_CORE_ORPHANS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* How long a process has between SIGTERM and SIGKILL. */
enum { SQ_ORPHAN_GRACE_MS = 2000 };

typedef bool sq_spare_fn(pid_t child, void *context);

/* Ends and reaps our children, but for those that `spare` (optional) picks. As each dies its own
 * children become ours, so this reaches every descendant. The grace runs from `since_ms`. */
void sq_orphans_end(int64_t since_ms, sq_spare_fn *spare, void *context);
/* Picks what has left our session: a keeper, which ends by itself, or a daemon such as gpg-agent,
 * which git started for the user. */
bool sq_orphan_is_detached(pid_t child, void *context);

#endif

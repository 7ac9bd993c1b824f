/* Facts about processes, which differ from system to system. */
#ifndef SQ_CORE_PROCESS_H
#define SQ_CORE_PROCESS_H

#include <sys/types.h>

#include <sequant/kit/str.h>

/* Finds this program's own file. Call it once, before changing folder. */
void sq_self_find(sq_pool *pool, const char *argv0);
SQ_NEVER_NULL const char *sq_self_path(void);
/* The kit's library, which this program needs wherever it is started again. */
SQ_NEVER_NULL const char *sq_self_kit(void);
SQ_NEVER_NULL const char *sq_host_name(sq_pool *pool);
/* A random UUID. */
SQ_NEVER_NULL char *sq_uuid(sq_pool *pool);

/* Whether a program whose name starts with `program` has been running since `epoch_ms` and works
 * in or under one of `folders`: 1, 0, or -1 where that cannot be known. */
int sq_process_find(const char *program, const char *const *folders, int64_t epoch_ms);
/* A number by which processes sort from the oldest to the newest; -1 if it is unknown. */
long long sq_process_birth(pid_t pid);
/* Whether it is known to run the same program as we do. */
bool sq_process_is_sequant(pid_t pid);
/* Whether one of our ancestors is a Sequant whose first argument is one of `flags`. */
bool sq_process_descends_from(const char *const *flags);
/* Signals one process. Refuses 0, 1 and negative numbers, which mean far more than that. */
bool sq_process_signal(long long pid, int signal_number);

/* Makes orphans among our descendants our own children. Returns false where that is unknown. */
bool sq_process_adopt_orphans(void);
/* Asks for this signal when our parent dies, where the system can. */
void sq_process_die_with_parent(int signal_number);
/* Keeps other processes of our user from our memory and our descriptors. */
void sq_process_refuse_tracing(void);
/* Calls `visit` for each child of ours. Needs sq_process_adopt_orphans to have succeeded. */
void sq_process_each_child(void (*visit)(pid_t child, void *context), void *context);

#endif

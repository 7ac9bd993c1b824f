/* Who is working on an issue, or in the checkout. A lock is a file that the TypeScript tool also
 * reads and writes. `folder` is .sequant/, and `name` an issue's number or SQ_CHECKOUT_LOCK. */
#ifndef SQ_CORE_LOCKS_H
#define SQ_CORE_LOCKS_H

#include <sequant/kit/json.h>

#define SQ_CHECKOUT_LOCK "checkout"

typedef struct sq_lock_request {
    const char *command;
    long long pid;
    sq_json *extra;    /* optional: more keys, such as skipPidCheck */
    bool force;        /* take it from a live holder */
    bool signal_other; /* with `force`: first ask that holder to stop */
} sq_lock_request;

/* Whether locks are off, because whoever started us holds them. */
bool sq_locks_delegated(void);

/* The holder, with `stale` set to the reason if it no longer counts; NULL if there is none. */
sq_json *sq_lock_read(sq_pool *pool, const char *folder, const char *name);
/* Every lock, each with `issue` or `checkout`. */
SQ_NEVER_NULL sq_json *sq_lock_list(sq_pool *pool, const char *folder);
/* Such as "pid 12 on devbox since ... (sequant run 7)". */
SQ_NEVER_NULL char *sq_lock_describe(sq_pool *pool, sq_json *holder);

/* Replaces a stale lock. Fails with SQ_EBUSY, naming the holder, on a live one. */
int sq_lock_take(const char *folder, const char *name, const sq_lock_request *request,
                 sq_error *err);
/* Removes it if `pid` on this machine holds it, or whoever does if `pid` is 0. */
bool sq_lock_release(const char *folder, const char *name, long long pid);

#endif

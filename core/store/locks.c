#include "core/store/locks.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "core/os/process.h"
#include "lib/command/process_age.h"

enum { HOUR_MS = 3600 * 1000, HOLDER_EXIT_MS = 15000 };

static const char *locks_folder(sq_pool *pool, const char *folder)
{
    const char *chosen = sq_env("SEQUANT_LOCKS_DIR");
    return chosen ? chosen : sq_path(pool, folder, "locks");
}

static const char *lock_path(sq_pool *pool, const char *folder, const char *name)
{
    return sq_fmt(pool, "%s/%s.lock", locks_folder(pool, folder), name);
}

bool sq_locks_delegated(void)
{
    return sq_env("SEQUANT_ORCHESTRATOR");
}

static int64_t limit_ms(const char *variable, int hours)
{
    int64_t value;
    return sq_parse_int(&value, sq_env(variable)) && value > 0 ? value : (int64_t)hours * HOUR_MS;
}

/* Whether the lock stands for a process of this machine. A chat's lock does not. */
static bool has_local_process(sq_pool *pool, const sq_json *lock)
{
    return sq_json_is(lock, "hostname", sq_host_name(pool)) &&
           !sq_json_bool(lock, "skipPidCheck", false);
}

static const char *stale_reason(sq_pool *pool, const sq_json *lock)
{
    int64_t since = sq_clock_parse(sq_json_str(lock, "startedAt", NULL));
    int64_t age = sq_clock_now_ms() - since;
    if (age > limit_ms("SEQUANT_MAX_LOCK_AGE_MS", 24))
        return "max-age-exceeded";
    if (has_local_process(pool, lock))
        return sq_process_alive_since(sq_json_long(lock, "pid", 0), since) ? NULL : "pid-dead";
    bool from_chat = sq_json_bool(lock, "skipPidCheck", false);
    int64_t limit = from_chat ? limit_ms("SEQUANT_SKILL_LOCK_TTL_MS", 6) : 2LL * HOUR_MS;
    return age > limit ? "age-exceeded" : NULL;
}

sq_json *sq_lock_read(sq_pool *pool, const char *folder, const char *name)
{
    const char *path = lock_path(pool, folder, name);
    sq_json *lock = sq_json_load(pool, path, NULL);
    if (!sq_json_is_obj(lock))
        return sq_exists(path) ? sq_json_make(pool, "stale:s", "corrupt") : NULL;
    sq_json_put(lock, "stale:s", stale_reason(pool, lock));
    return lock;
}

sq_json *sq_lock_list(sq_pool *pool, const char *folder)
{
    sq_json *locks = sq_json_new_arr(pool);
    sq_list files = sq_dir_list(pool, locks_folder(pool, folder));
    for (size_t i = 0; i < files.len; i++) {
        const char *name = sq_dup_n(pool, files.items[i], strcspn(files.items[i], "."));
        int64_t issue;
        bool numbered = sq_parse_int(&issue, name);
        bool is_lock = sq_eq(files.items[i] + strlen(name), ".lock") &&
                       (numbered || sq_eq(name, SQ_CHECKOUT_LOCK));
        sq_json *lock = is_lock ? sq_lock_read(pool, folder, name) : NULL;
        if (!lock)
            continue;
        if (numbered)
            sq_json_put(lock, "issue:l", issue);
        else
            sq_json_put(lock, "checkout:b", true);
        sq_json_push(locks, lock);
    }
    return locks;
}

char *sq_lock_describe(sq_pool *pool, sq_json *holder)
{
    return sq_text_line(pool,
                        sq_fmt(pool, "pid %d on %s since %s (%s)", sq_json_int(holder, "pid", 0),
                               sq_json_str(holder, "hostname", "an unknown host"),
                               sq_json_str(holder, "startedAt", "an unknown time"),
                               sq_json_str(holder, "command", "unknown")));
}

/* A lock that is not stale has a pid that was running when it was taken, so not a recycled one. */
static void ask_holder_to_stop(sq_pool *pool, const char *folder, const char *name)
{
    sq_json *holder = sq_lock_read(pool, folder, name);
    long long pid = sq_json_long(holder, "pid", 0);
    int64_t since = sq_clock_parse(sq_json_str(holder, "startedAt", NULL));
    /* Every process is older than a time to come, so such a lock vouches for none. */
    if (since > sq_clock_now_ms() || sq_json_get(holder, "stale") ||
        !has_local_process(pool, holder) || pid == getpid() || pid == getppid() ||
        !sq_process_signal(pid, SIGTERM))
        return;
    for (int waited = 0; waited < HOLDER_EXIT_MS && sq_process_alive_since(pid, since);
         waited += 50)
        sq_clock_sleep_ms(50);
}

/* Makes reading a lock and replacing it one step. */
static int take_guard(sq_pool *pool, const char *folder, sq_error *err)
{
    return sq_file_lock(sq_path(pool, locks_folder(pool, folder), ".guard"), true, err);
}

static int write_lock(sq_pool *pool, const char *folder, const char *name,
                      const sq_lock_request *request, sq_error *err)
{
    sq_json *holder = sq_lock_read(pool, folder, name);
    if (holder && !sq_json_get(holder, "stale") && !request->force)
        return sq_fail(err, SQ_EBUSY, "locked by %s", sq_lock_describe(pool, holder));
    sq_json *lock =
        sq_json_make(pool, "pid:l hostname:s startedAt:s command:s", (int64_t)request->pid,
                     sq_host_name(pool), sq_clock_iso(pool, sq_clock_now_ms()), request->command);
    sq_json_merge(lock, request->extra);
    return sq_json_save(lock_path(pool, folder, name), lock, err);
}

int sq_lock_take(const char *folder, const char *name, const sq_lock_request *request,
                 sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    if (request->force && request->signal_other)
        ask_holder_to_stop(pool, folder, name);
    int guard = take_guard(pool, folder, err);
    int rc = guard < 0 ? -1 : write_lock(pool, folder, name, request, err);
    sq_fd_close(&guard);
    sq_pool_free(pool);
    return rc;
}

bool sq_lock_release(const char *folder, const char *name, long long pid)
{
    sq_pool *pool = sq_pool_new();
    int guard = take_guard(pool, folder, NULL);
    sq_json *holder = sq_lock_read(pool, folder, name);
    bool ours =
        sq_json_long(holder, "pid", 0) == pid && sq_json_is(holder, "hostname", sq_host_name(pool));
    bool released = holder && (ours || !pid) && unlink(lock_path(pool, folder, name)) == 0;
    sq_fd_close(&guard);
    sq_pool_free(pool);
    return released;
}

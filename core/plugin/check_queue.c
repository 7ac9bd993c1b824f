#include "core/plugin/check_queue.h"

#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/os/stop.h"

enum { HEAVY_BY_DEFAULT_MAX = 4, TURN_POLL_MS = 25, SHORT_TURN_MS = 1000 };

static int check_limit(sq_core *core)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    int chosen = sq_setting_int(&core->host, "run.checkConcurrency");
    if (chosen)
        return chosen;
    return cores < 1 ? 1 : (int)(cores < HEAVY_BY_DEFAULT_MAX ? cores : HEAVY_BY_DEFAULT_MAX);
}

/* The turns are lock files, so they count across every Sequant in the repository. */
static int take_heavy_turn(sq_pool *pool, sq_core *core, sq_error *err)
{
    if (!sq_core_repo(core, err))
        return -1;
    int limit = check_limit(core);
    sq_buf path = sq_buf_new(pool);
    sq_stop_catch();
    for (int pause = 1;; pause += pause < TURN_POLL_MS) {
        int64_t since = sq_clock_steady_ms();
        for (int turn = 0; turn < limit; turn++) {
            sq_buf_truncate(&path, 0);
            sq_buf_fmt(&path, "%s/sequant-check-%d", core->repo->git_dir, turn);
            int fd = sq_file_lock(path.data, false, err);
            if (fd >= 0 || err->code != SQ_EBUSY)
                return fd;
        }
        if (!sq_stop_sleep(pause))
            return sq_core_may_go_on(core, err);
        sq_core_excuse_wait(core, since);
    }
}

int sq_check_queue_enter(sq_pool *pool, sq_core *core, sq_error *err)
{
    if (core->check_slot < 0) {
        core->check_slot = take_heavy_turn(pool, core, err);
        core->check_slot_since_ms = sq_clock_steady_ms();
    }
    return core->check_slot < 0 ? -1 : 0;
}

void sq_check_queue_leave(sq_core *core)
{
    if (!core->phase || sq_clock_steady_ms() - core->check_slot_since_ms > SHORT_TURN_MS)
        sq_check_queue_yield(core);
}

void sq_check_queue_yield(sq_core *core)
{
    sq_fd_close(&core->check_slot);
}

#include "core/os/orphans.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sequant/kit/clock.h>

#include "core/os/process.h"
#include "core/os/stop.h"

enum { GIVE_UP_MS = 10000, LOOK_EVERY_MS = 20, REMEMBERED = 256 };

typedef struct sweep {
    sq_spare_fn *spare;
    void *context;
    bool polite, found;
    pid_t asked[REMEMBERED];
    size_t count;
} sweep;

static void end_orphan(pid_t orphan, void *context)
{
    sweep *state = context;
    if (state->spare && state->spare(orphan, state->context))
        return;
    state->found = true; /* even if it has ended, for it may have left children just now */
    if (waitpid(orphan, NULL, WNOHANG) != 0)
        return;
    if (!state->polite || state->count == REMEMBERED) {
        sq_process_signal(orphan, SIGKILL);
        return;
    }
    for (size_t i = 0; i < state->count; i++)
        if (state->asked[i] == orphan)
            return;
    state->asked[state->count++] = orphan;
    sq_process_signal(orphan, SIGTERM);
}

static bool has_children(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void sq_orphans_end(int64_t since_ms, sq_spare_fn *spare, void *context)
{
    sweep state = {.spare = spare, .context = context};
    while (has_children()) {
        int64_t waited = sq_clock_steady_ms() - since_ms;
        state.polite = waited < SQ_ORPHAN_GRACE_MS;
        state.found = false;
        sq_process_each_child(end_orphan, &state);
        if ((spare && !state.found) || waited > GIVE_UP_MS || !has_children())
            return;
        struct pollfd none[SQ_STOP_FDS];
        sq_stop_poll(none, 0, LOOK_EVERY_MS);
    }
}

bool sq_orphan_is_detached(pid_t child, void *context)
{
    (void)context;
    return getsid(child) != getsid(0);
}

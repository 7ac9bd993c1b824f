#include "core/os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "core/os/keeper.h"
#include "core/os/process.h"
#include "core/os/stop.h"

enum { KEEPER_FDS = SQ_KEEPER_EXTRA, LAST_PIECES = 256 };

/* Makes a pipe and gives one end to each side. */
static int connect_pipe(int *reader, int *writer, sq_error *err)
{
    int ends[2];
    if (sq_proc_pipe(ends, err) < 0)
        return -1;
    *reader = ends[0];
    *writer = ends[1];
    return 0;
}

static int connect_output(sq_child *child, const sq_child_spec *spec, int *theirs, sq_error *err)
{
    if (spec->log) {
        theirs[1] = open(spec->log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
        if (theirs[1] < 0)
            return sq_fail(err, SQ_EIO, "cannot write '%s': %s", spec->log, strerror(errno));
    } else if (connect_pipe(&child->output[0], &theirs[1], err) < 0) {
        return -1;
    }
    if (spec->out != spec->errors && !spec->log)
        return connect_pipe(&child->output[1], &theirs[2], err);
    theirs[2] = fcntl(theirs[1], F_DUPFD_CLOEXEC, 0);
    return 0;
}

static void close_all(sq_child *child)
{
    int *ours[] = {&child->lifeline, &child->report, &child->input, &child->output[0],
                   &child->output[1]};
    for (size_t i = 0; i < SQ_COUNT(ours); i++)
        sq_fd_close(ours[i]);
}

/* A sandbox that cannot be made must not pass for a command that failed, which can be evidence. */
static void await_keeper(sq_child *child, sq_pool *pool, sq_error *err)
{
    char text[512];
    ssize_t got;
    while ((got = read(child->report, text, 1)) < 0 && errno == EINTR)
        continue;
    if (got == 1 && *text == SQ_KEEPER_READY)
        return;
    sq_proc_wait(child->keeper);
    child->keeper = -1;
    got = read(child->output[child->output[1] >= 0], text, sizeof text);
    if (sq_stop_requested())
        sq_error_set(err, SQ_ESTOPPED, "the run was stopped");
    else
        sq_error_set(err, SQ_EIO, "%s",
                     got > 0 ? sq_trim(pool, sq_dup_n(pool, text, (size_t)got))
                             : "no reason given");
}

int sq_child_start(sq_child *child, sq_pool *pool, const sq_child_spec *spec, sq_error *err)
{
    *child = (sq_child){.keeper = -1,
                        .lifeline = -1,
                        .report = -1,
                        .input = -1,
                        .output = {-1, -1},
                        .sinks = {spec->out, spec->errors},
                        .unsent = sq_buf_new(pool),
                        .last_output_ms = sq_clock_steady_ms(),
                        .exit = {.code = -1, .signal = SIGKILL}};
    sq_list argv = sq_list_new(pool);
    sq_list_add_all(&argv,
                    spec->keeper ? spec->keeper : SQ_STRINGS(sq_self_path(), SQ_KEEPER_FLAG));
    sq_list_add(&argv, sq_fmt(pool, "%lld", (long long)spec->timeout_ms));
    sq_list_add_all(&argv, spec->argv);
    sq_proc keeper = {.argv = argv.items, .folder = spec->folder, .env = spec->env};
    int theirs[] = {-1, -1, -1, -1, -1, spec->extra_fd ? *spec->extra_fd : -1};
    if ((!spec->has_input || connect_pipe(&theirs[0], &child->input, err) == 0) &&
        connect_output(child, spec, theirs, err) == 0 &&
        connect_pipe(&theirs[SQ_KEEPER_LIFELINE], &child->lifeline, err) == 0 &&
        connect_pipe(&child->report, &theirs[SQ_KEEPER_REPORT], err) == 0)
        child->keeper = sq_proc_start(&keeper, theirs, KEEPER_FDS + (spec->extra_fd != NULL), err);
    for (int i = 0; i < KEEPER_FDS; i++)
        sq_fd_close(&theirs[i]);
    if (child->keeper >= 0 && spec->meanwhile)
        spec->meanwhile(spec->context);
    if (child->keeper >= 0)
        await_keeper(child, pool, err);
    if (child->keeper < 0)
        close_all(child);
    else if (child->input >= 0)
        fcntl(child->input, F_SETFL, O_NONBLOCK);
    return child->keeper < 0 ? -1 : 0;
}

static void feed(sq_child *child)
{
    ssize_t sent = write(child->input, child->unsent.data, child->unsent.len);
    if (sent > 0)
        sq_buf_drop_front(&child->unsent, (size_t)sent);
    else if (errno != EAGAIN && errno != EINTR)
        sq_fd_close(&child->input);
}

static void drain(sq_child *child, int which)
{
    char piece[16384];
    ssize_t got = read(child->output[which], piece, sizeof piece);
    const sq_sink *sink = child->sinks[which];
    if (got > 0 && sink)
        sink->write(sink->context, piece, (size_t)got);
    if (got > 0)
        child->last_output_ms = sq_clock_steady_ms();
    else if (got == 0 || errno != EINTR)
        sq_fd_close(&child->output[which]);
}

static void read_report(sq_child *child)
{
    sq_exit reported;
    ssize_t got = read(child->report, &reported, sizeof reported);
    if (got == sizeof reported)
        child->exit = reported;
    if (got >= 0 || errno != EINTR)
        sq_fd_close(&child->report);
}

bool sq_child_pump(sq_child *child, int wait_ms)
{
    if (child->input_ends && !child->unsent.len)
        sq_fd_close(&child->input);
    if (child->report < 0)
        return false;
    struct pollfd fds[4 + SQ_STOP_FDS] = {{child->output[0], POLLIN, 0},
                                          {child->output[1], POLLIN, 0},
                                          {child->unsent.len ? child->input : -1, POLLOUT, 0},
                                          {child->report, POLLIN, 0}};
    sq_stop_poll(fds, 4, wait_ms);
    if (fds[2].revents)
        feed(child);
    for (int i = 0; i < 2; i++)
        if (fds[i].revents)
            drain(child, i);
    if (fds[3].revents)
        read_report(child);
    return child->report >= 0;
}

/* Reads what is waiting, but not to the pipe's end: something that escaped the keeper may hold
 * it open, and may go on writing. */
static void drain_rest(sq_child *child, int which)
{
    for (int i = 0; i < LAST_PIECES && child->output[which] >= 0; i++) {
        if (poll(&(struct pollfd){child->output[which], POLLIN, 0}, 1, 0) == 0)
            return;
        drain(child, which);
    }
}

void sq_child_finish(sq_child *child)
{
    if (child->keeper < 0)
        return;
    sq_fd_close(&child->lifeline);
    while (sq_child_pump(child, -1))
        continue;
    drain_rest(child, 0);
    drain_rest(child, 1);
    close_all(child);
    sq_proc_wait(child->keeper);
    child->keeper = -1;
}

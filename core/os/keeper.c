#include "core/os/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sequant/host.h>
#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/os/bounded_log.h"
#include "core/os/orphans.h"
#include "core/os/process.h"
#include "core/os/stop.h"

static void say_ready(bool is_ready)
{
    sq_fd_write(SQ_KEEPER_REPORT, &(char){is_ready ? SQ_KEEPER_READY : '\0'}, 1);
}

static pid_t start_command(char **argv, const sq_keeper_steps *steps)
{
    pid_t pid = fork();
    if (pid == 0) {
        setpgid(0, 0);
        bool has_entered = !steps || steps->enter(steps->context) == 0;
        say_ready(has_entered);
        if (!has_entered)
            _exit(127);
        sq_process_die_with_parent(SIGKILL);
        signal(SIGPIPE, SIG_DFL);
        execvp(argv[0], argv);
        fprintf(stderr, "sequant: cannot start '%s': %s\n", argv[0], strerror(errno));
        _exit(127);
    }
    if (pid > 0)
        setpgid(pid, pid); /* on both sides, so that the group exists whichever runs first */
    return pid;
}

static void nap(int64_t milliseconds)
{
    struct pollfd log[1 + SQ_STOP_FDS] = {{sq_bounded_log_fd(), POLLIN, 0}};
    sq_stop_poll(log, 1, milliseconds < 60000 ? (int)milliseconds : 60000);
    if (log[0].revents)
        sq_bounded_log_move();
}

/* Reaps adopted orphans but never the command: while it is unreaped, its number cannot go to
 * another process, so its group is still the one that we made. */
static bool has_exited(pid_t command)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || !info.si_pid)
            return false;
        if (info.si_pid == command)
            return true;
        waitpid(info.si_pid, NULL, 0);
    }
}

/* Returns whether it exited. A `deadline` of 0 is none. */
static bool await_exit(pid_t command, int64_t deadline, bool until_stopped)
{
    while (!has_exited(command)) {
        int64_t left = deadline ? deadline - sq_clock_steady_ms() : INT64_MAX;
        if (left <= 0 || (until_stopped && sq_stop_requested()))
            return false;
        nap(left);
    }
    return true;
}

static void signal_group(pid_t command, int signal_number)
{
    if (command > 1)
        kill(-command, signal_number);
}

static sq_exit keep(pid_t command, int64_t timeout_ms, bool adopts)
{
    int64_t start = sq_clock_steady_ms();
    bool exited = await_exit(command, timeout_ms ? start + timeout_ms : 0, true);
    int64_t end = sq_clock_steady_ms();
    sq_exit result = {.code = -1,
                      .timed_out = !exited && !sq_stop_requested(),
                      .seconds = (double)(end - start) / 1000};
    signal_group(command, SIGTERM);
    if (!await_exit(command, end + SQ_ORPHAN_GRACE_MS, false) || !adopts) {
        signal_group(command, SIGKILL);
        sq_process_signal(command, SIGKILL); /* in case it has left its group */
    }
    int status = 0;
    while (waitpid(command, &status, 0) < 0 && errno == EINTR)
        continue;
    if (exited && WIFEXITED(status))
        result.code = WEXITSTATUS(status);
    else
        result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : SIGTERM;
    if (adopts) /* agents put their shell commands in sessions of their own */
        sq_orphans_end(end, NULL, NULL);
    return result;
}

int sq_keeper_main(char **argv, const sq_keeper_steps *steps)
{
    int64_t timeout_ms;
    if (!sq_parse_int(&timeout_ms, argv[0]) || !argv[1] ||
        fcntl(SQ_KEEPER_REPORT, F_SETFD, FD_CLOEXEC) < 0) {
        fputs("sequant: " SQ_KEEPER_FLAG " is for Sequant's own use\n", stderr);
        return 1;
    }
    setsid(); /* no terminal: Ctrl-C reaches the command only through us, and it cannot prompt */
    sq_stop_with(SQ_KEEPER_LIFELINE);
    bool adopts = sq_process_adopt_orphans();
    sq_stop_wake_on(SIGCHLD);
    sq_stop_catch();
    if (steps)
        fcntl(SQ_KEEPER_EXTRA, F_SETFD, FD_CLOEXEC);
    if (getpid() == 1) /* in a sandbox, with the command beside it */
        sq_process_refuse_tracing();
    sq_bounded_log_begin();
    pid_t command = start_command(argv + 1, steps);
    if (command < 0) {
        fprintf(stderr, "cannot start '%s': %s\n", argv[1], strerror(errno));
        say_ready(false);
    }
    close(STDIN_FILENO); /* so that a writer learns when the command stops reading */
    sq_exit result = command > 1 ? keep(command, timeout_ms, adopts) : (sq_exit){.code = 127};
    sq_bounded_log_end();
    if (steps)
        steps->leave(steps->context);
    sq_fd_write(SQ_KEEPER_REPORT, (const char *)&result, sizeof result);
    return 0;
}

#include "core/os/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

#include "core/os/process.h"

/* Time enough to end a command, with its grace, and to note that. */
enum { ORPHAN_LIFE_SECONDS = 4 };

static volatile sig_atomic_t received;
/* Handlers write here, so that a signal just before poll(2) still wakes it. */
static int alarm_pipe[2] = {-1, -1};
static int lifeline = -1;
static pid_t parent;

static void on_wake(int signal_number)
{
    int saved = errno;
    char byte = (char)signal_number;
    ssize_t written = write(alarm_pipe[1], &byte, 1);
    (void)written; /* a full pipe wakes the reader just as well */
    errno = saved;
}

static void on_stop(int signal_number)
{
    if (!received)
        received = signal_number;
    /* Nobody is left to end us if a plugin never returns. */
    if (parent && getppid() != parent) {
        parent = 0;
        alarm(ORPHAN_LIFE_SECONDS);
    }
    on_wake(signal_number);
}

static void handle(int signal_number, void (*handler)(int), int flags)
{
    if (alarm_pipe[0] < 0 && sq_proc_pipe(alarm_pipe, NULL) == 0) {
        fcntl(alarm_pipe[0], F_SETFL, O_NONBLOCK);
        fcntl(alarm_pipe[1], F_SETFL, O_NONBLOCK);
    }
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigaction(signal_number, &action, NULL);
}

void sq_stop_catch(void)
{
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN)
        handle(SIGHUP, on_stop, 0);
    handle(SIGINT, on_stop, 0);
    handle(SIGTERM, on_stop, 0);
    sq_proc_watch(sq_stop_requested);
}

void sq_stop_with(int fd)
{
    lifeline = fd;
    fcntl(fd, F_SETFD, FD_CLOEXEC);
}

void sq_stop_with_parent(void)
{
    parent = getppid();
    sq_process_die_with_parent(SIGTERM);
}

void sq_stop_after_fork(int fd)
{
    sq_fd_close(&alarm_pipe[1]);
    sq_fd_close(&alarm_pipe[0]);
    sq_fd_close(&lifeline);
    sq_stop_with(fd);
    sq_stop_catch();
    sq_stop_with_parent();
}

void sq_stop_wake_on(int signal_number)
{
    handle(signal_number, on_wake, SA_RESTART);
}

int sq_stop_signal(void)
{
    if (lifeline >= 0 && poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, 0) > 0) {
        sq_fd_close(&lifeline);
        if (!received)
            received = SIGTERM;
    }
    return received;
}

bool sq_stop_requested(void)
{
    return sq_stop_signal() != 0;
}

const char *sq_signal_name(int signal_number)
{
    static const struct {
        int number;
        const char *name;
    } names[] = {{SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},   {SIGTERM, "SIGTERM"},
                 {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"},
                 {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"}};
    for (size_t i = 0; i < SQ_COUNT(names); i++)
        if (names[i].number == signal_number)
            return names[i].name;
    return "a signal";
}

void sq_stop_poll(struct pollfd *fds, int count, int timeout_ms)
{
    fds[count] = (struct pollfd){alarm_pipe[0], POLLIN, 0};
    fds[count + 1] = (struct pollfd){lifeline, POLLIN, 0};
    for (int i = 0; i < count; i++)
        fds[i].revents = 0;
    poll(fds, (nfds_t)count + SQ_STOP_FDS, timeout_ms);
    char bytes[64];
    while (fds[count].revents && read(alarm_pipe[0], bytes, sizeof bytes) > 0)
        continue;
    if (fds[count + 1].revents)
        sq_stop_signal();
}

bool sq_stop_sleep(long long milliseconds)
{
    /* By the wall clock, which unlike the steady one goes on while a laptop sleeps. */
    int64_t end = sq_clock_now_ms() + milliseconds;
    for (int64_t left; !sq_stop_requested() && (left = end - sq_clock_now_ms()) > 0;) {
        struct pollfd none[SQ_STOP_FDS];
        sq_stop_poll(none, 0, left < 10000 ? (int)left : 10000);
    }
    return !sq_stop_requested();
}

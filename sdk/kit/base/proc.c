#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sequant/kit/proc.h>
#ifdef HAVE_SUBREAPER
#include <sys/prctl.h>
#endif

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only some systems declare it

enum { FDS_MAX = 16, OUTPUT_MAX = 512 << 20, ERRORS_KEPT = 1 << 20, LOOK_EVERY_MS = 250 };

static bool (*is_stopped)(void);

void sq_proc_watch(bool (*stopped)(void))
{
    is_stopped = stopped;
}

int sq_proc_pipe(int ends[2], sq_error *err)
{
    if (pipe(ends) < 0)
        return sq_fail(err, SQ_EIO, "cannot make a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return 0;
}

static bool is_changed(const char *entry, const char *const *changes)
{
    size_t length = strcspn(entry, "=");
    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == length && strncmp(entry, *changes, length) == 0)
            return true;
    return false;
}

sq_list sq_proc_env(sq_pool *pool, const char *const *changes)
{
    sq_list env = sq_list_new(pool);
    for (char **entry = environ; *entry; entry++)
        if (!is_changed(*entry, changes))
            sq_list_add(&env, *entry);
    for (; changes && *changes; changes++)
        if (strchr(*changes, '=') && !is_changed(*changes, changes + 1))
            sq_list_add(&env, *changes);
    return env;
}

/* Runs between fork and exec, where another thread may hold malloc's lock. Returns on failure. */
static void become(const char *program, const sq_proc *proc, const char **env, const int *fds,
                   int count)
{
    int moved[FDS_MAX];
    for (int i = 0; i < count; i++) {
        int fd = fds[i] >= 0 ? fds[i] : open("/dev/null", O_RDWR | O_CLOEXEC);
        moved[i] = fcntl(fd, F_DUPFD_CLOEXEC, FDS_MAX);
    }
    for (int i = 0; i < count; i++)
        if (dup2(moved[i], i) < 0)
            return;
    signal(SIGPIPE, SIG_DFL);
#ifdef HAVE_SUBREAPER
    if (proc->ends_with_us)
        prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    if (!proc->folder || chdir(proc->folder) == 0)
        execve(program, (char *const *)proc->argv, (char *const *)env);
}

typedef struct launch {
    const char *program;
    const sq_proc *proc;
    const char **env;
    const int *fds;
    int count;
    int report; /* gets errno if the program cannot be started */
    sigset_t mask;
} launch;

/* It may share the parent's memory, so no handler of the parent's may run in it. */
static _Noreturn void be_child(const launch *how)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
            action.sa_handler != SIG_DFL)
            signal(number, SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, &how->mask, NULL);
    int report = fcntl(how->report, F_DUPFD_CLOEXEC, FDS_MAX);
    become(how->program, how->proc, how->env, how->fds, how->count);
    int cause = errno;
    sq_fd_write(report, (const char *)&cause, sizeof cause);
    _exit(127);
}

/* With many libraries loaded, fork costs about as much as a short git command does. posix_spawn is
 * as quick as vfork, but cannot tie the child's life to ours. */
static pid_t make_child(launch *how)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &how->mask);
#ifdef __linux__
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
#else
    pid_t pid = fork();
#endif
    if (pid == 0)
        be_child(how); // NOLINT(clang-analyzer-unix.Vfork): it makes only system calls
    sigprocmask(SIG_SETMASK, &how->mask, NULL);
    return pid;
}

static pid_t start(sq_pool *pool, const sq_proc *proc, const int *fds, int count, sq_error *err)
{
    const char *name = proc->argv[0];
    const char *program = strchr(name, '/') ? name : sq_path_which(pool, name);
    if (!program)
        return sq_fail(err, SQ_ENOTFOUND, "cannot find the program '%s' in PATH", name);
    sq_list env = sq_proc_env(pool, proc->env);
    int ends[2];
    if (sq_proc_pipe(ends, err) < 0)
        return -1;
    pid_t pid = make_child(&(launch){program, proc, env.items, fds, count, .report = ends[1]});
    int cause = pid < 0 ? errno : 0;
    close(ends[1]);
    while (pid > 0 && read(ends[0], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(ends[0]);
    if (!cause)
        return pid;
    if (pid > 0)
        sq_proc_wait(pid);
    return sq_fail(err, SQ_EIO, "cannot start '%s' in '%s': %s", name,
                   proc->folder ? proc->folder : ".", strerror(cause));
}

pid_t sq_proc_start(const sq_proc *proc, const int *fds, int count, sq_error *err)
{
    if (count > FDS_MAX)
        return sq_fail(err, SQ_EINPUT, "a child can be given at most %d descriptors", FDS_MAX);
    sq_pool *scratch = sq_pool_new();
    pid_t pid = start(scratch, proc, fds, count, err);
    sq_pool_free(scratch);
    return pid;
}

int sq_proc_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

typedef struct exchange {
    struct pollfd fds[3]; /* our ends of its stdin, stdout and stderr */
    const char *input;
    size_t input_left, dropped;
} exchange;

static void feed(exchange *io)
{
    ssize_t sent = io->input_left ? write(io->fds[0].fd, io->input, io->input_left) : 0;
    if (sent > 0) {
        io->input += sent;
        io->input_left -= (size_t)sent;
    }
    if (!io->input_left || (sent < 0 && errno != EAGAIN && errno != EINTR))
        sq_fd_close(&io->fds[0].fd);
}

static void drain(struct pollfd *from, sq_buf *to)
{
    char piece[16384];
    ssize_t got = from->revents ? read(from->fd, piece, sizeof piece) : -1;
    if (got > 0)
        sq_buf_add_n(to, piece, (size_t)got);
    else if (from->revents && (got == 0 || errno != EINTR))
        sq_fd_close(&from->fd);
}

/* A hook may print without end. Its start and its end are enough to tell what went wrong. */
static size_t drop_middle(sq_buf *errors)
{
    size_t half = ERRORS_KEPT / 2, length = errors->len;
    if (length < 2 * (size_t)ERRORS_KEPT)
        return 0;
    memcpy(errors->data + half, errors->data + length - half, half);
    sq_buf_truncate(errors, ERRORS_KEPT);
    return length - ERRORS_KEPT;
}

static bool has_exited(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == pid;
}

static int converse(exchange *io, pid_t pid, const sq_proc *proc, sq_output *output, sq_error *err)
{
    int64_t deadline = sq_clock_steady_ms() + proc->timeout_seconds * 1000LL;
    int64_t next_look = sq_clock_steady_ms() + LOOK_EVERY_MS;
    while (io->fds[1].fd >= 0 || io->fds[2].fd >= 0) {
        int ready = poll(io->fds, 3, LOOK_EVERY_MS);
        /* A quick command may finish, as cleaning up needs. One that keeps printing may not. */
        if (ready <= 0 || sq_clock_steady_ms() >= next_look) {
            if (is_stopped && is_stopped())
                return sq_fail(err, SQ_ESTOPPED, "stopped while '%s' was running", proc->argv[0]);
            next_look = sq_clock_steady_ms() + LOOK_EVERY_MS;
        }
        if (proc->timeout_seconds && sq_clock_steady_ms() > deadline)
            return sq_fail(err, SQ_EIO, "'%s' did not finish in %d s", proc->argv[0],
                           proc->timeout_seconds);
        if (output->out.len + io->dropped > OUTPUT_MAX)
            return sq_fail(err, SQ_EIO, "'%s' printed more than %d MiB", proc->argv[0],
                           OUTPUT_MAX >> 20);
        /* A daemon that it started, such as an ssh master, may hold the pipes open. */
        if (ready == 0 && has_exited(pid) && poll(io->fds, 3, 0) == 0)
            break;
        if (ready <= 0)
            continue;
        if (io->fds[0].revents)
            feed(io);
        drain(&io->fds[1], &output->out);
        drain(&io->fds[2], &output->errors);
        io->dropped += drop_middle(&output->errors);
    }
    return 0;
}

/* SIGTERM first, so that git removes its lock files. `pid` is our own child, not yet reaped. */
static void end_child(pid_t pid)
{
    kill(pid, SIGTERM);
    for (int waited = 0; waited < 200 && !has_exited(pid); waited++)
        sq_clock_sleep_ms(10);
    kill(pid, SIGKILL);
}

int sq_proc_run(sq_pool *pool, const sq_proc *proc, sq_output *output, sq_error *err)
{
    *output = (sq_output){.code = -1, .out = sq_buf_new(pool), .errors = sq_buf_new(pool)};
    int in[2] = {-1, -1}, out[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t pid = -1;
    sq_proc tied = *proc;
    tied.ends_with_us = true;
    if ((!proc->input || sq_proc_pipe(in, err) == 0) && sq_proc_pipe(out, err) == 0 &&
        sq_proc_pipe(errors, err) == 0)
        pid = sq_proc_start(&tied, (int[]){in[0], out[1], errors[1]}, 3, err);
    sq_fd_close(&in[0]);
    sq_fd_close(&out[1]);
    sq_fd_close(&errors[1]);
    exchange io = {.fds = {{in[1], POLLOUT, 0}, {out[0], POLLIN, 0}, {errors[0], POLLIN, 0}},
                   .input = proc->input,
                   .input_left = proc->input && !proc->input_length ? strlen(proc->input)
                                                                    : proc->input_length};
    if (in[1] >= 0)
        fcntl(in[1], F_SETFL, O_NONBLOCK);
    int rc = pid > 1 ? converse(&io, pid, proc, output, err) : -1;
    for (int i = 0; i < 3; i++)
        sq_fd_close(&io.fds[i].fd);
    if (pid > 1) {
        if (rc < 0)
            end_child(pid);
        int status = sq_proc_wait(pid);
        if (rc == 0)
            output->code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return rc;
}

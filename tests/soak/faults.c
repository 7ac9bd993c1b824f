/* Loaded with LD_PRELOAD into Sequant and all that it starts. It counts the steps by which they
 * change files, and at a chosen one it holds that process still, or makes the step fail. It also
 * catches, and does not deliver, any signal that Sequant must never send. See faults.py. */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

enum { HOLD, FAIL_ONE, FAIL_ONE_OF_ANY, FILL_DISK };

/* The file that SOAK_BOARD names. */
static volatile struct {
    int mode, chosen, steps, struck, stray_signals;
} * board;

static bool is_sequant;
static int torn_fd = -1;

__attribute__((constructor)) static void join(void)
{
    const char *path = getenv("SOAK_BOARD");
    int fd = path ? REAL(open)(path, O_RDWR) : -1;
    if (fd < 0)
        return;
    void *shared = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    board = shared == MAP_FAILED ? NULL : shared;
    is_sequant = strcmp(program_invocation_short_name, "sequant") == 0;
    close(fd);
}

static bool is_full(void)
{
    return board && board->mode == FILL_DISK && board->struck;
}

/* Returns whether it is to fail, with errno set. */
static bool step(bool needs_room)
{
    if (!board || (board->mode == FAIL_ONE && !is_sequant))
        return false;
    int number = __atomic_add_fetch(&board->steps, 1, __ATOMIC_SEQ_CST);
    bool chosen = number == board->chosen;
    if (chosen)
        board->struck = getpid();
    while (board->mode == HOLD && number == board->chosen)
        usleep(2000);
    bool fails = board->mode == FILL_DISK ? is_full() && needs_room : chosen && board->mode != HOLD;
    if (fails)
        errno = board->mode == FILL_DISK ? ENOSPC : EIO;
    return fails;
}

/* A write that fails gets half way first. */
ssize_t write(int fd, const void *buf, size_t n)
{
    struct stat status;
    if (!board || fstat(fd, &status) < 0 || !S_ISREG(status.st_mode))
        return REAL(write)(fd, buf, n);
    if (fd == torn_fd) {
        torn_fd = -1;
        errno = is_full() ? ENOSPC : EIO;
        return -1;
    }
    bool was_full = is_full();
    if (!step(true))
        return REAL(write)(fd, buf, n);
    if (was_full || n < 2)
        return -1;
    torn_fd = fd;
    return REAL(write)(fd, buf, n / 2);
}

static int open_file(const char *path, int flags, va_list more)
{
    mode_t mode = flags & O_CREAT ? va_arg(more, mode_t) : 0;
    if ((flags & O_CREAT) && access(path, F_OK) < 0 && step(true))
        return -1;
    return REAL(open)(path, flags, mode);
}

#define OPENER(name)                                                                               \
    int name(const char *file, int oflag, ...)                                                     \
    {                                                                                              \
        va_list more;                                                                              \
        va_start(more, oflag);                                                                     \
        int fd = open_file(file, oflag, more);                                                     \
        va_end(more);                                                                              \
        return fd;                                                                                 \
    }
OPENER(open)
OPENER(open64)

int mkdir(const char *path, mode_t mode)
{
    return access(path, F_OK) < 0 && step(true) ? -1 : REAL(mkdir)(path, mode);
}

int rename(const char *old, const char *new)
{
    return step(false) ? -1 : REAL(rename)(old, new);
}

int link(const char *from, const char *to)
{
    return step(true) ? -1 : REAL(link)(from, to);
}

int fsync(int fd)
{
    return step(false) ? -1 : REAL(fsync)(fd);
}

int unlink(const char *name)
{
    if (board && board->mode == HOLD)
        step(false);
    return REAL(unlink)(name);
}

int statvfs(const char *file, struct statvfs *buf)
{
    int rc = REAL(statvfs)(file, buf);
    if (is_full())
        buf->f_bavail = 0;
    return rc;
}

/* The only group that Sequant makes is led by a child of its own. */
static bool is_stray(pid_t pid)
{
    siginfo_t info;
    return (pid >= -1 && pid <= 1) ||
           (pid < 0 && waitid(P_PID, -(id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0);
}

int kill(pid_t pid, int sig)
{
    if (!board || !is_sequant || !is_stray(pid))
        return REAL(kill)(pid, sig);
    board->stray_signals++;
    return 0;
}

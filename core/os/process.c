#include "config.h"

#include "core/os/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef HAVE_SUBREAPER
#include <sys/prctl.h>
#endif

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

#include "lib/command/process_age.h"

static const char *self_path = "sequant";

void sq_self_find(sq_pool *pool, const char *argv0)
{
    const char *path = sq_path_real(pool, "/proc/self/exe");
    if (!path && (path = sq_path_which(pool, argv0)))
        path = sq_path_real(pool, path);
    self_path = path ? path : argv0;
}

const char *sq_self_path(void)
{
    return self_path;
}

const char *sq_self_kit(void)
{
    Dl_info found;
    return dladdr((void *)sq_pool_free, &found) ? found.dli_fname : self_path;
}

const char *sq_host_name(sq_pool *pool)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    return sq_dup(pool, name);
}

char *sq_uuid(sq_pool *pool)
{
    uint64_t seed[2] = {(uint64_t)sq_clock_now_ms(), (uint64_t)getpid()};
    unsigned char bytes[16];
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    if (source < 0 || read(source, bytes, sizeof bytes) != sizeof bytes)
        memcpy(bytes, seed, sizeof bytes);
    sq_fd_close(&source);
    bytes[6] = (bytes[6] & 0x0F) | 0x40;
    bytes[8] = (bytes[8] & 0x3F) | 0x80;
    sq_buf text = sq_buf_new(pool);
    for (int i = 0; i < 16; i++)
        sq_buf_fmt(&text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return text.data;
}

bool sq_process_is_sequant(pid_t pid)
{
    sq_pool *pool = sq_pool_new();
    bool same = sq_eq(sq_path_real(pool, sq_fmt(pool, "/proc/%ld/exe", (long)pid)), self_path);
    sq_pool_free(pool);
    return same;
}

bool sq_process_signal(long long pid, int signal_number)
{
    return pid > 1 && pid <= INT_MAX && kill((pid_t)pid, signal_number) == 0;
}

#ifdef HAVE_SUBREAPER

enum { CLOCK_GRAIN_MS = 100 };

bool sq_process_adopt_orphans(void)
{
    return sq_exists("/proc/self/stat") && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

void sq_process_die_with_parent(int signal_number)
{
    prctl(PR_SET_PDEATHSIG, signal_number);
}

void sq_process_refuse_tracing(void)
{
    prctl(PR_SET_DUMPABLE, 0);
}

void sq_process_each_child(void (*visit)(pid_t, void *), void *context)
{
    sq_pool *pool = sq_pool_new();
    const char *us = sq_fmt(pool, "%ld", (long)getpid());
    sq_list names = sq_dir_list(pool, "/proc");
    for (size_t i = 0; i < names.len; i++) {
        int64_t pid;
        if (!sq_parse_int(&pid, names.items[i]))
            continue;
        sq_list stat = sq_process_stat(pool, pid);
        if (stat.len > SQ_STAT_PARENT && sq_eq(stat.items[SQ_STAT_PARENT], us))
            visit((pid_t)pid, context);
    }
    sq_pool_free(pool);
}

static sq_list arguments_of(sq_pool *pool, long long pid, int64_t *parent)
{
    sq_buf words = sq_buf_new(pool);
    sq_list stat = sq_process_stat(pool, pid);
    if (stat.len <= SQ_STAT_PARENT || !sq_parse_int(parent, stat.items[SQ_STAT_PARENT]))
        *parent = 0;
    sq_file_read(&words, sq_fmt(pool, "/proc/%lld/cmdline", pid), 16 << 20, NULL);
    return sq_records(pool, &words);
}

long long sq_process_birth(pid_t pid)
{
    sq_pool *pool = sq_pool_new();
    sq_list stat = sq_process_stat(pool, pid);
    int64_t ticks = -1;
    if (stat.len > SQ_STAT_STARTED)
        sq_parse_int(&ticks, stat.items[SQ_STAT_STARTED]);
    sq_pool_free(pool);
    return ticks;
}

static bool works_in(sq_pool *pool, long long pid, const char *const *folders)
{
    const char *here = sq_path_real(pool, sq_fmt(pool, "/proc/%lld/cwd", pid));
    for (; here && *folders; folders++)
        if (sq_eq(here, *folders) || sq_starts(here, sq_fmt(pool, "%s/", *folders)))
            return true;
    return false;
}

int sq_process_find(const char *program, const char *const *folders, int64_t epoch_ms)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, "/proc");
    int found = sq_exists("/proc/self/stat") ? 0 : -1;
    for (size_t i = 0; i < names.len && !found; i++) {
        int64_t pid;
        if (!sq_parse_int(&pid, names.items[i]))
            continue;
        const char *name =
            sq_file_text(pool, sq_fmt(pool, "/proc/%s/comm", names.items[i]), 256, NULL);
        int64_t age = sq_starts(name, program) ? sq_process_age_ms(pool, pid) : 0;
        found = age > 0 && sq_clock_now_ms() - age <= epoch_ms + CLOCK_GRAIN_MS &&
                works_in(pool, pid, folders);
    }
    sq_pool_free(pool);
    return found;
}

#else

static sq_list arguments_of(sq_pool *pool, long long pid, int64_t *parent)
{
    sq_output output;
    sq_proc ps = {
        .argv = SQ_STRINGS("ps", "-o", "ppid=", "-o", "args=", "-p", sq_fmt(pool, "%lld", pid))};
    sq_list words =
        sq_split(pool, sq_proc_run(pool, &ps, &output, NULL) == 0 ? output.out.data : "", " \n");
    sq_list arguments = sq_list_new(pool);
    if (words.len && sq_parse_int(parent, words.items[0]))
        sq_list_add_all(&arguments, words.items + 1);
    else
        *parent = 0;
    return arguments;
}

bool sq_process_adopt_orphans(void)
{
    return false;
}

void sq_process_die_with_parent(int signal_number)
{
    (void)signal_number;
}

void sq_process_refuse_tracing(void)
{
}

void sq_process_each_child(void (*visit)(pid_t, void *), void *context)
{
    (void)visit;
    (void)context;
}

long long sq_process_birth(pid_t pid)
{
    (void)pid;
    return -1;
}

int sq_process_find(const char *program, const char *const *folders, int64_t epoch_ms)
{
    (void)program;
    (void)folders;
    (void)epoch_ms;
    return -1;
}

#endif

bool sq_process_descends_from(const char *const *flags)
{
    sq_pool *pool = sq_pool_new();
    bool found = false;
    for (int64_t pid = getppid(); pid > 0 && !found;) {
        sq_list arguments = arguments_of(pool, pid, &pid);
        found = arguments.len > 1 && sq_contains(sq_path_name(arguments.items[0]), "sequant") &&
                sq_among(arguments.items[1], flags);
    }
    sq_pool_free(pool);
    return found;
}

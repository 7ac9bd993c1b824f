#include "config.h"

#include "lib/command/process_age.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

/* Start times are known to about a second, and clocks get adjusted. */
enum { START_SLACK_MS = 5000 };

sq_list sq_process_stat(sq_pool *pool, long long pid)
{
    sq_buf text = sq_buf_new(pool);
    sq_file_read(&text, sq_fmt(pool, "/proc/%lld/stat", pid), 8192, NULL);
    const char *end_of_name = strrchr(text.data, ')'); /* the name may itself hold anything */
    return sq_split(pool, end_of_name ? end_of_name + 1 : "", " ");
}

#ifdef HAVE_SUBREAPER

int64_t sq_process_age_ms(sq_pool *pool, long long pid)
{
    sq_list stat = sq_process_stat(pool, pid);
    int64_t ticks;
    struct timespec up;
    if (stat.len <= SQ_STAT_STARTED || !sq_parse_int(&ticks, stat.items[SQ_STAT_STARTED]) ||
        clock_gettime(CLOCK_BOOTTIME, &up) < 0)
        return -1;
    if (sq_eq(stat.items[SQ_STAT_STATE], "Z"))
        return 0;
    return (up.tv_sec + 1) * 1000LL - ticks * 1000 / sysconf(_SC_CLK_TCK);
}

#else

/* ps prints the state, and then [[days-]hours:]minutes:seconds. */
int64_t sq_process_age_ms(sq_pool *pool, long long pid)
{
    static const int64_t unit_ms[] = {1000, 60000, 3600000, 86400000};
    sq_output output;
    sq_proc ps = {
        .argv = SQ_STRINGS("ps", "-o", "stat=", "-o", "etime=", "-p", sq_fmt(pool, "%lld", pid))};
    if (sq_proc_run(pool, &ps, &output, NULL) < 0 || output.code != 0)
        return -1;
    sq_list parts = sq_split(pool, output.out.data, " -:\n");
    if (sq_starts(parts.items[0], "Z"))
        return 0;
    int64_t age = 1000;
    for (size_t i = 0; i + 1 < parts.len && i < SQ_COUNT(unit_ms); i++)
        age += unit_ms[i] * strtol(parts.items[parts.len - 1 - i], NULL, 10);
    return age;
}

#endif

bool sq_process_alive_since(long long pid, int64_t epoch_ms)
{
    if (pid < 1 || pid > INT_MAX || (getpgid((pid_t)pid) < 0 && errno == ESRCH))
        return false;
    sq_pool *pool = sq_pool_new();
    int64_t age = sq_process_age_ms(pool, pid);
    sq_pool_free(pool);
    return age < 0 || (age > 0 && sq_clock_now_ms() - age <= epoch_ms + START_SLACK_MS);
}

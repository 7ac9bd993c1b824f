#include <ctype.h>
#include <time.h>

#include <sequant/kit/clock.h>

static int64_t read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t sq_clock_now_ms(void)
{
    return read_ms(CLOCK_REALTIME);
}

int64_t sq_clock_steady_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

void sq_clock_sleep_ms(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

char *sq_clock_iso(sq_pool *pool, int64_t epoch_ms)
{
    time_t seconds = (time_t)(epoch_ms / 1000);
    struct tm parts = {0};
    char text[64];
    gmtime_r(&seconds, &parts);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
    return sq_fmt(pool, "%s.%03dZ", text, (int)(epoch_ms % 1000));
}

/* Moves past what it reads. Returns the zone's lead over UTC. */
static int64_t read_zone_ms(const char **text)
{
    struct tm zone = {0};
    char sign = **text;
    const char *end = sign == '+' || sign == '-' ? strptime(*text + 1, "%H:%M", &zone) : NULL;
    *text = end ? end : *text + (sign == 'Z');
    return end ? (sign == '-' ? -60000LL : 60000LL) * (zone.tm_hour * 60 + zone.tm_min) : 0;
}

int64_t sq_clock_parse(const char *iso)
{
    struct tm parts = {0};
    const char *rest = iso ? strptime(iso, "%Y-%m-%d", &parts) : NULL;
    if (rest && *rest == 'T')
        rest = strptime(rest, "T%H:%M:%S", &parts);
    if (!rest)
        return -1;
    int64_t ms = 0;
    if (*rest == '.')
        for (int weight = 100; isdigit((unsigned char)*++rest); weight /= 10)
            ms += (int64_t)weight * (*rest - '0');
    ms -= read_zone_ms(&rest);
    int day = parts.tm_mday;
    ms += (int64_t)timegm(&parts) * 1000;
    return *rest || parts.tm_mday != day ? -1 : ms; /* timegm moves 30 February on */
}

char *sq_clock_span(sq_pool *pool, double seconds)
{
    if (!(seconds >= 9.95 && seconds < 1e12))
        return sq_fmt(pool, "%.1fs", seconds > 0 ? seconds : 0);
    long long whole = (long long)(seconds + 0.5);
    if (whole < 60)
        return sq_fmt(pool, "%llds", whole);
    if (whole < 3600)
        return sq_fmt(pool, "%lldm %02llds", whole / 60, whole % 60);
    long long minutes = (whole + 30) / 60;
    return sq_fmt(pool, "%lldh %02lldm", minutes / 60, minutes % 60);
}

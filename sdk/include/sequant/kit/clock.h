/* Times and durations. */
#ifndef SEQUANT_KIT_CLOCK_H
#define SEQUANT_KIT_CLOCK_H

#include <sequant/kit/str.h>

int64_t sq_clock_now_ms(void);            /* since the epoch */
int64_t sq_clock_steady_ms(void);         /* for deadlines and durations */
void sq_clock_sleep_ms(int milliseconds); /* a signal cuts it short */
/* Such as 2030-01-02T03:04:05.678Z. */
SQ_NEVER_NULL char *sq_clock_iso(sq_pool *pool, int64_t epoch_ms);
/* Reads a date, or a date and time with an optional zone; -1 for anything else or NULL. */
int64_t sq_clock_parse(const char *iso);
/* Such as 0.4s, 12s, 3m 05s or 2h 10m. */
SQ_NEVER_NULL char *sq_clock_span(sq_pool *pool, double seconds);

#endif

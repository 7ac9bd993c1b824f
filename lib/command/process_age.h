/* How long a process has run, which tells it from a later one that was given its number. */
#ifndef SQ_LIB_COMMAND_PROCESS_AGE_H
#define SQ_LIB_COMMAND_PROCESS_AGE_H

#include <sequant/kit/str.h>

enum { SQ_STAT_STATE = 0, SQ_STAT_PARENT = 1, SQ_STAT_STARTED = 19 };

/* The fields of /proc/PID/stat after the program's name; none where there is no such file. */
sq_list sq_process_stat(sq_pool *pool, long long pid);
/* 0 for one that has ended, and -1 if that is hidden from us. */
int64_t sq_process_age_ms(sq_pool *pool, long long pid);
/* Whether it runs, and already did at `epoch_ms`. A zombie does not. */
bool sq_process_alive_since(long long pid, int64_t epoch_ms);

#endif

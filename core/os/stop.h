/* Being told to stop: by SIGINT, SIGTERM or SIGHUP, or by the death of whoever started us. */
#ifndef SQ_CORE_STOP_H
#define SQ_CORE_STOP_H

#include <poll.h>
#include <stdbool.h>

/* From now on those signals only ask us to stop. One that we were started ignoring, as under
 * nohup, stays ignored. */
void sq_stop_catch(void);
/* Also stop when `fd`, a pipe that nobody writes to, reaches its end. */
void sq_stop_with(int fd);
/* Also stop when our parent dies, where the system tells us; and then die in a few seconds,
 * whatever we are doing. */
void sq_stop_with_parent(void);
/* In a child that does not exec: stop with `fd` and with the parent, and no longer wake that. */
void sq_stop_after_fork(int fd);
/* Makes this signal wake sq_stop_poll without asking to stop. */
void sq_stop_wake_on(int signal_number);

/* The signal that asked us to stop, SIGTERM for a dead parent, or 0. */
int sq_stop_signal(void);
bool sq_stop_requested(void);
const char *sq_signal_name(int signal_number);

/* poll(2) that returns early, once, for a request to stop. `fds` must have room for `count` +
 * SQ_STOP_FDS entries. */
enum { SQ_STOP_FDS = 2 };
void sq_stop_poll(struct pollfd *fds, int count, int timeout_ms);
/* Returns false if it was cut short by a request to stop. */
bool sq_stop_sleep(long long milliseconds);

#endif

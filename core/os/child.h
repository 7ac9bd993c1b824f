/* Our side of a command that runs under a keeper. */
#ifndef SQ_CORE_CHILD_H
#define SQ_CORE_CHILD_H

#include <sequant/host.h>
#include <sequant/kit/proc.h>

typedef struct sq_child_spec {
    const char *const *argv;
    const char *const *keeper; /* optional: the words that start its keeper, up to the timeout */
    const int *extra_fd;       /* optional: what that gets as SQ_KEEPER_EXTRA */
    void (*meanwhile)(void *context); /* optional: called before we wait for it to be ready */
    void *context;
    const char *folder;
    const char *const *env; /* changes, as in sq_proc */
    int64_t timeout_ms;     /* 0: none */
    bool has_input;         /* else its stdin is /dev/null */
    const sq_sink *out;     /* optional */
    const sq_sink *errors;  /* optional; if the same as `out`, both share one pipe */
    const char *log;        /* in place of the sinks: a file for both */
} sq_child_spec;

typedef struct sq_child {
    pid_t keeper;
    int lifeline, report, input, output[2];
    const sq_sink *sinks[2];
    sq_buf unsent;
    bool input_ends; /* once `unsent` is empty */
    int64_t last_output_ms;
    sq_exit exit;
} sq_child;

int sq_child_start(sq_child *child, sq_pool *pool, const sq_child_spec *spec, sq_error *err);
/* Moves data for up to `wait_ms`. Returns whether it still runs. */
bool sq_child_pump(sq_child *child, int wait_ms);
/* Has the keeper end it, if it still runs; waits for that, and fills `child->exit`. */
void sq_child_finish(sq_child *child);

#endif

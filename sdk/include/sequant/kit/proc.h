/* Running a program that we trust, such as git. The project's own code and agents go through the
 * host's `spawn` instead, which keeps and confines them. */
#ifndef SEQUANT_KIT_PROC_H
#define SEQUANT_KIT_PROC_H

#include <sys/types.h>

#include <sequant/kit/str.h>

typedef struct sq_proc {
    const char *const *argv; /* the first is looked up in PATH */
    const char *folder;      /* optional */
    const char *const *env;  /* optional changes: "NAME=value", or "NAME" to unset */
    const char *input;       /* optional: its stdin */
    size_t input_length;     /* 0: up to the NUL */
    int timeout_seconds;     /* 0: none */
    bool ends_with_us; /* it gets SIGTERM if we die, where the system can; sq_proc_run sets it */
} sq_proc;

typedef struct sq_output {
    int code;           /* 128 + signal if one ended it; -1 if it was cut short */
    sq_buf out, errors; /* of megabytes of errors, only the start and the end */
} sq_output;

/* Runs it to its end. Fails only if it cannot start, runs out of time or is stopped. */
int sq_proc_run(sq_pool *pool, const sq_proc *proc, sq_output *output, sq_error *err);

/* Starts it with `fds[i]` as its descriptor i, for i up to `count`; -1 stands for /dev/null. The
 * input and timeout of `proc` are not used. Returns its pid. */
pid_t sq_proc_start(const sq_proc *proc, const int *fds, int count, sq_error *err);
/* Waits for a child and returns its wait status. */
int sq_proc_wait(pid_t pid);
/* A pipe that children do not inherit by accident. */
int sq_proc_pipe(int ends[2], sq_error *err);
/* Our environment with `changes` (as in sq_proc) applied. */
sq_list sq_proc_env(sq_pool *pool, const char *const *changes);

/* Makes sq_proc_run end its child with SIGTERM, and fail, once `stopped` returns true. */
void sq_proc_watch(bool (*stopped)(void));

#endif

/* The parts of `sequant logs`. */
#ifndef SQ_LOGS_LOGS_H
#define SQ_LOGS_LOGS_H

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>
#include <sequant/kit/term.h>

typedef struct query {
    sq_pool *pool;
    const sq_host *host;
    int issue; /* 0: any */
    bool json, verbose;
    const char *state_dir; /* NULL outside a repository */
    sq_error *err;
} query;

int logs_list(const query *ask, const char *folder);
/* `which` is a phase, a transcript's number, "last" or "list". */
int logs_transcript(const query *ask, const char *which);

#endif

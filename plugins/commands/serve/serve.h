/* The MCP server. Each tool runs `sequant` as a child, so that a long call never blocks the next
 * message, a run takes its locks like any other, and nothing else writes to our stdout.
 *
 * peer: {stream: 0 for stdio, version?: as negotiated}
 * call: {id, peer, modern?: it is of the stateless revision, token?: for progress, batch?,
 *        error?: the code if it fails,
 *        untilStarted?, deadlineMs?: when to answer although its job still runs} */
#ifndef SQ_SERVE_SERVE_H
#define SQ_SERVE_SERVE_H

#include <sys/types.h>

#include <sequant/kit/call.h>
#include <sequant/kit/text.h>

#include "lib/command/loopback.h"

typedef struct server server;
typedef struct job job;

/* Answers a call from what its job printed. */
typedef void job_answer_fn(server *self, job *child, sq_json *call);

struct job {
    job *next;
    server *owner;
    sq_pool *pool;
    job_answer_fn *answer;
    pid_t pid; /* 0 once it has ended */
    int code, out_fd, errors_fd;
    bool detached;  /* it goes on when no call waits for it */
    sq_json *calls; /* that wait for it */
    sq_json *view;  /* of view/runview.h, if it is a run */
    sq_liner events;
    sq_buf out;
    sq_excerpt errors;
    int progress;
    int64_t progress_ms;
};

struct server {
    sq_pool *pool;
    const sq_host *host;
    const char *program;
    sq_json *tools;
    sq_loopback *http; /* NULL on stdio */
    sq_json *sessions; /* {ID: peer} */
    job *jobs;
};

/* ---- protocol.c ---- */

enum { PROTOCOL_MESSAGE_MAX = 4 << 20, PROTOCOL_BATCH_MAX = 1000 };

/* Handles one message, or one batch. */
void protocol_receive(server *self, sq_json *peer, const char *text, size_t length);
/* `value`, an object, is the result of the call's tool. */
void protocol_answer(server *self, sq_json *call, sq_json *value, bool is_error);
void protocol_refuse(server *self, sq_json *call, const char *code, const char *message);
void protocol_progress(server *self, const sq_json *call, int progress, const char *message);
/* The call gets no answer. */
void protocol_abandon(server *self, sq_json *call);

/* ---- tools.c ---- */

sq_json *tools_load(sq_pool *pool);
void tools_call(server *self, sq_pool *pool, sq_json *call, const sq_json *tool,
                sq_json *arguments);
sq_json *resources_list(sq_pool *pool);
sq_json *resources_read(sq_pool *pool, const sq_host *host, const char *uri, sq_error *err);

/* ---- result.c ---- */

job_answer_fn result_of_run, result_of_query, result_of_logs;

/* ---- jobs.c ---- */

enum { JOBS_MAX = 64 };

/* Starts `sequant` with these arguments for a call. On failure it refuses the call. */
job *job_start(server *self, sq_json *call, const char *const *args, job_answer_fn *answer);
job *job_of_run(const server *self, const char *run);
void job_stop(job *child);
/* Forgets a peer's call, or with a NULL `id` all of them, and stops what only they wanted. */
void jobs_cancel(server *self, const sq_json *peer, sq_json *id);
/* Waits for input on `fd` (or -1), the children or the clients, and serves the last two. Returns
 * whether a child still runs. */
bool jobs_turn(server *self, int fd);
void jobs_free(server *self);

#endif

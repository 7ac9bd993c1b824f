/* A small HTTP server for this machine alone, with server-sent events. It listens on 127.0.0.1,
 * and refuses a request whose Host or Origin is not a loopback name, which is what stops a web
 * page elsewhere from reaching it. It has no threads. Link with $(MICROHTTPD_LIBS). */
#ifndef SQ_LIB_COMMAND_LOOPBACK_H
#define SQ_LIB_COMMAND_LOOPBACK_H

#include <sequant/kit/json.h>

typedef struct sq_loopback sq_loopback;

typedef struct sq_visit {
    sq_pool *pool; /* freed with the request */
    sq_loopback *server;
    const char *method, *path;
    sq_buf body; /* at most 4 MiB */
    struct MHD_Connection *connection;
    bool answered;
} sq_visit;

/* Answers with one of the calls below. A request that it leaves unanswered gets 404. */
typedef void sq_visit_fn(void *context, sq_visit *visit);

/* Serves until `pool` is freed. Port 0 takes a free one. */
sq_loopback *sq_loopback_open(sq_pool *pool, int port, sq_visit_fn *answer, void *context,
                              sq_error *err);
int sq_loopback_port(const sq_loopback *server);
/* Sleeps until a client or one of `fds` (-1 is skipped) has something, a signal comes or the time
 * is up, and then serves the clients. `server` may be NULL. */
void sq_loopback_turn(sq_loopback *server, const int *fds, size_t count, int milliseconds);

const char *sq_visit_argument(const sq_visit *visit, const char *name); /* of the query; or NULL */
void sq_visit_reply(sq_visit *visit, int status, const char *type, const char *data, size_t length);
void sq_visit_text(sq_visit *visit, int status, const char *text);
void sq_visit_json(sq_visit *visit, sq_json *value);
/* Answers with a stream of events, and returns its number, from 1. */
int sq_visit_stream(sq_visit *visit);

enum { SQ_EVERY_STREAM = 0 };
/* Sends to the stream of that number. `line` has no newline. A client that falls far behind is
 * dropped. */
void sq_loopback_send(sq_loopback *server, int number, const char *event, const char *line);
/* Whether that stream, or with SQ_EVERY_STREAM any, is open. */
bool sq_loopback_is_open(const sq_loopback *server, int number);

#endif

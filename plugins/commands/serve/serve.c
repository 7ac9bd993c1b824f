/* `sequant serve`: the two transports of the MCP server. */
#include "serve.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include <sequant/kit/invoke.h>

typedef struct console {
    server *self;
    sq_json *peer;
} console;

static bool is_stopped(const server *self)
{
    sq_error why;
    return self->host->wait(self->host, 0, &why) < 0;
}

static void on_line(void *context, const char *line, size_t length)
{
    console *from = context;
    if (!sq_blank(line))
        protocol_receive(from->self, from->peer, line, length);
}

/* Returns false at the end of input. */
static bool read_input(sq_liner *lines)
{
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) < 1)
        return true;
    char piece[16384];
    ssize_t length = read(STDIN_FILENO, piece, sizeof piece);
    if (length > 0)
        sq_liner_add(lines, piece, (size_t)length);
    return length > 0 || (length < 0 && (errno == EINTR || errno == EAGAIN));
}

static void serve_stdio(server *self)
{
    console from = {self, sq_json_make(self->pool, "stream:i", 0)};
    sq_liner lines = {sq_buf_new(self->pool), PROTOCOL_MESSAGE_MAX + 1, on_line, &from};
    while (!is_stopped(self) && read_input(&lines))
        jobs_turn(self, STDIN_FILENO);
    sq_liner_flush(&lines);
}

static void open_session(server *self, sq_visit *visit)
{
    uint64_t random[2];
    if (getentropy(random, sizeof random) < 0) {
        sq_visit_text(visit, 500, "The system gave no random bytes for a session's id.\n");
        return;
    }
    const char *id = sq_fmt(visit->pool, "%016llx%016llx", (unsigned long long)random[0],
                            (unsigned long long)random[1]);
    int stream = sq_visit_stream(visit);
    sq_json_set(self->sessions, id, sq_json_make(visit->pool, "stream:i", stream));
    sq_loopback_send(self->http, stream, "endpoint",
                     sq_fmt(visit->pool, "/messages?sessionId=%s", id));
}

static void take_message(server *self, sq_visit *visit)
{
    const char *id = sq_visit_argument(visit, "sessionId");
    sq_json *peer = id ? sq_json_get(self->sessions, id) : NULL;
    if (peer)
        protocol_receive(self, peer, visit->body.data, visit->body.len);
    sq_visit_text(visit, peer ? 202 : 404,
                  peer ? "Accepted\n" : "There is no such session; open one at /sse.\n");
}

static void on_visit(void *context, sq_visit *visit)
{
    const char *route = sq_fmt(visit->pool, "%s %s", visit->method, visit->path);
    if (sq_eq(route, "GET /sse"))
        open_session(context, visit);
    else if (sq_eq(route, "POST /messages"))
        take_message(context, visit);
    else if (sq_eq(route, "GET /health"))
        sq_visit_json(visit, sq_json_make(visit->pool, "status:s transport:s", "ok", "sse"));
}

static void forget_closed_sessions(server *self)
{
    sq_pool *scratch = sq_pool_new();
    for (const char **id = sq_json_keys(scratch, self->sessions).items; *id; id++) {
        sq_json *peer = sq_json_get(self->sessions, *id);
        if (sq_loopback_is_open(self->http, sq_json_int(peer, "stream", -1)))
            continue;
        jobs_cancel(self, peer, NULL);
        sq_json_remove(self->sessions, *id);
    }
    sq_pool_free(scratch);
}

static int serve_sse(server *self, sq_error *err)
{
    self->sessions = sq_json_new_obj(self->pool);
    self->http =
        sq_loopback_open(self->pool, sq_setting_int(self->host, "serve.port"), on_visit, self, err);
    if (!self->http)
        return -1;
    fprintf(stderr, "MCP server at http://127.0.0.1:%d/sse\n", sq_loopback_port(self->http));
    while (!is_stopped(self)) {
        jobs_turn(self, -1);
        forget_closed_sessions(self);
    }
    return 0;
}

/* Runs end with the server. After the end of input, questions are still answered. */
static void wind_up(server *self)
{
    bool all_stopped = false;
    for (job *child = self->jobs; child; child = child->next) {
        if (child->view)
            job_stop(child);
    }
    do {
        bool stop_now = !all_stopped && is_stopped(self);
        for (job *child = self->jobs; stop_now && child; child = child->next) {
            if (!child->view)
                job_stop(child);
        }
        all_stopped |= stop_now;
    } while (jobs_turn(self, -1));
    jobs_free(self);
}

static int serve(sq_invocation *call)
{
    sq_json *paths = sq_host_read(call->pool, call->host, "paths", call->err);
    if (!paths || sq_no_arguments(call) < 0)
        return -1;
    server self = {.pool = call->pool,
                   .host = call->host,
                   .program = sq_json_str(paths, "program", "sequant"),
                   .tools = tools_load(call->pool)};
    if (!sq_eq(sq_setting_str(call->pool, call->host, "serve.transport"), "sse"))
        serve_stdio(&self);
    else if (serve_sse(&self, call->err) < 0)
        return -1;
    wind_up(&self);
    return 0;
}

SQ_INVOKE(run, serve)

static const sq_option options[] = {
    {"serve.transport", SQ_OPTION_STRING, SQ_OPTION_NO_FILE, "transport", "stdio|sse",
     .fallback = "\"stdio\"", .help = "Speak on stdin and stdout, or by HTTP on 127.0.0.1."},
    {"serve.port", SQ_OPTION_COUNT, SQ_OPTION_NO_FILE, "port", "PORT", .fallback = "3100",
     .help = "The port for sse; 0 takes a free one."},
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "serve",
             .summary = "Offer runs, status, logs and verify to an MCP client", .options = options},
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

#include "lib/command/loopback.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>

enum {
    BODY_MAX = 4 << 20,
    BACKLOG_MAX = 32 << 20,
    CLIENTS_MAX = 200,
    IDLE_SECONDS = 60,
    /* Only writing shows that the client of a waiting stream has gone. */
    KEEPALIVE_MS = 2000,
};

typedef struct stream {
    struct stream *next;
    sq_loopback *server;
    struct MHD_Connection *connection;
    sq_buf unsent;
    int number;
    bool suspended, closing;
} stream;

struct sq_loopback {
    struct MHD_Daemon *daemon;
    sq_visit_fn *answer;
    void *context;
    stream *streams;
    int port, streams_made;
    int64_t kept_alive_ms;
};

static void queue(sq_visit *visit, int status, const char *type, struct MHD_Response *response)
{
    static const char *const headers[][2] = {
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Content-Security-Policy",
         "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    };
    for (size_t i = 0; i < SQ_COUNT(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, "Content-Type", type);
    MHD_queue_response(visit->connection, (unsigned)status, response);
    MHD_destroy_response(response);
    visit->answered = true;
}

void sq_visit_reply(sq_visit *visit, int status, const char *type, const char *data, size_t length)
{
    queue(visit, status, type,
          MHD_create_response_from_buffer(length, (void *)data, MHD_RESPMEM_MUST_COPY));
}

void sq_visit_text(sq_visit *visit, int status, const char *text)
{
    sq_visit_reply(visit, status, "text/plain; charset=utf-8", text, strlen(text));
}

void sq_visit_json(sq_visit *visit, sq_json *value)
{
    const char *text = sq_json_text(visit->pool, value);
    sq_visit_reply(visit, MHD_HTTP_OK, "application/json", text, strlen(text));
}

const char *sq_visit_argument(const sq_visit *visit, const char *name)
{
    return MHD_lookup_connection_value(visit->connection, MHD_GET_ARGUMENT_KIND, name);
}

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    stream *self = context;
    if (self->closing)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t length = self->unsent.len < room ? self->unsent.len : room;
    memcpy(out, self->unsent.data, length);
    sq_buf_drop_front(&self->unsent, length);
    if (!length) {
        self->suspended = true;
        MHD_suspend_connection(self->connection);
    }
    return (ssize_t)length;
}

static void free_stream(void *context)
{
    stream *self = context, **link = &self->server->streams;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    sq_pool_free(self->unsent.pool);
}

int sq_visit_stream(sq_visit *visit)
{
    sq_loopback *server = visit->server;
    sq_pool *pool = sq_pool_new();
    stream *self = sq_alloc(pool, sizeof *self);
    *self = (stream){server->streams, server, visit->connection, sq_buf_new(pool),
                     .number = ++server->streams_made};
    server->streams = self;
    queue(visit, MHD_HTTP_OK, "text/event-stream",
          MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 64 << 10, read_stream, self,
                                            free_stream));
    return server->streams_made;
}

static void wake(stream *self)
{
    if (self->suspended)
        MHD_resume_connection(self->connection);
    self->suspended = false;
}

void sq_loopback_send(sq_loopback *server, int number, const char *event, const char *line)
{
    for (stream *each = server->streams; each; each = each->next) {
        if (number != SQ_EVERY_STREAM && number != each->number)
            continue;
        each->closing |= each->unsent.len > BACKLOG_MAX;
        if (!each->closing)
            sq_buf_fmt(&each->unsent, "event: %s\ndata: %s\n\n", event, line);
        wake(each);
    }
}

bool sq_loopback_is_open(const sq_loopback *server, int number)
{
    for (const stream *each = server->streams; each; each = each->next) {
        if (number == SQ_EVERY_STREAM || number == each->number)
            return true;
    }
    return false;
}

/* Any port will do: a tunnel may have changed it. */
static bool is_loopback(const char *authority)
{
    for (const char *const *name = SQ_STRINGS("127.0.0.1", "localhost", "[::1]"); *name; name++) {
        if (!sq_starts(authority, *name))
            continue;
        const char *port = authority + strlen(*name);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

static bool is_from_here(struct MHD_Connection *connection)
{
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    return is_loopback(host) &&
           (!origin || (sq_starts(origin, "http://") && is_loopback(origin + strlen("http://"))));
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *length, void **state)
{
    (void)version;
    sq_loopback *server = context;
    sq_visit *visit = *state;
    if (!visit) {
        sq_pool *pool = sq_pool_new();
        visit = *state = sq_alloc(pool, sizeof *visit);
        *visit = (sq_visit){pool, server, method, path, sq_buf_new(pool), connection, false};
    } else if (*length) {
        if (visit->body.len <= BODY_MAX)
            sq_buf_add_n(&visit->body, piece, *length);
        *length = 0;
    } else if (!is_from_here(connection)) {
        sq_visit_text(visit, MHD_HTTP_FORBIDDEN, "Use the address 127.0.0.1 or localhost.\n");
    } else if (visit->body.len > BODY_MAX) {
        sq_visit_text(visit, 413, "A request may have at most 4 MiB.\n");
    } else {
        if (server->answer)
            server->answer(server->context, visit);
        if (!visit->answered)
            sq_visit_text(visit, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
    }
    return MHD_YES;
}

static void on_done(void *context, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode why)
{
    (void)context, (void)connection, (void)why;
    if (*state)
        sq_pool_free(((sq_visit *)*state)->pool);
    *state = NULL;
}

static void close_server(void *thing)
{
    sq_loopback *server = thing;
    server->answer = NULL; /* its context may be gone */
    for (stream *each = server->streams; each; each = each->next) {
        each->closing = true;
        wake(each);
    }
    MHD_run(server->daemon);
    MHD_stop_daemon(server->daemon);
}

/* Done here, and not by the library, to be able to say why it failed. */
static int listen_on(int *port, sq_error *err)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 ||
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        bind(fd, (struct sockaddr *)&address, size) < 0 || listen(fd, SOMAXCONN) < 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) < 0) {
        sq_error_set(err, SQ_EIO, "cannot listen on port %d: %s; choose another with --port", *port,
                     strerror(errno));
        if (fd >= 0)
            close(fd);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return fd;
}

sq_loopback *sq_loopback_open(sq_pool *pool, int port, sq_visit_fn *answer, void *context,
                              sq_error *err)
{
    if (port < 0 || port > UINT16_MAX)
        return sq_fail_null(err, SQ_EINPUT, "--port takes a number up to 65535, not %d", port);
    int fd = listen_on(&port, err);
    if (fd < 0)
        return NULL;
    sq_loopback *server = sq_alloc(pool, sizeof *server);
    *server = (sq_loopback){.answer = answer, .context = context, .port = port};
    server->daemon =
        MHD_start_daemon(MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
                         MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_NOTIFY_COMPLETED, on_done, NULL,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)CLIENTS_MAX,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon)
        return sq_fail_null(err, SQ_EIO, "cannot start a server on port %d", port);
    sq_pool_defer(pool, close_server, server);
    return server;
}

int sq_loopback_port(const sq_loopback *server)
{
    return server->port;
}

static void keep_alive(sq_loopback *server)
{
    if (sq_clock_steady_ms() - server->kept_alive_ms < KEEPALIVE_MS)
        return;
    server->kept_alive_ms = sq_clock_steady_ms();
    for (stream *each = server->streams; each; each = each->next) {
        if (each->suspended)
            sq_buf_add(&each->unsent, ":\n\n");
        wake(each);
    }
}

void sq_loopback_turn(sq_loopback *server, const int *fds, size_t count, int milliseconds)
{
    fd_set reading, writing, failing;
    FD_ZERO(&reading);
    FD_ZERO(&writing);
    FD_ZERO(&failing);
    int highest = -1;
    MHD_UNSIGNED_LONG_LONG wanted_ms;
    if (server) {
        keep_alive(server);
        MHD_get_fdset(server->daemon, &reading, &writing, &failing, &highest);
        if (MHD_get_timeout(server->daemon, &wanted_ms) == MHD_YES &&
            wanted_ms < (unsigned)milliseconds)
            milliseconds = (int)wanted_ms;
    }
    for (size_t i = 0; i < count; i++) {
        if (fds[i] < 0 || fds[i] >= FD_SETSIZE)
            continue;
        FD_SET(fds[i], &reading);
        highest = fds[i] > highest ? fds[i] : highest;
    }
    select(highest + 1, &reading, &writing, &failing,
           &(struct timeval){milliseconds / 1000, milliseconds % 1000 * 1000});
    if (server)
        MHD_run(server->daemon);
}

/* The project's development server. */
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/project.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "test.h"

enum {
    POLL_MS = 100,
    POLLS_PER_LOG_READ = 20,
    LOG_LIMIT = 8 * 1024 * 1024,
    EXCERPT_LIMIT = 6 * 1024,
    LAST_PORT = 65535,
};

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int free_port(sq_error *err)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    bool found = fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(fd, (struct sockaddr *)&address, &size) == 0;
    int port = found ? ntohs(address.sin_port)
                     : sq_fail(err, SQ_EIO, "cannot find a free port: %s", strerror(errno));
    sq_fd_close(&fd);
    return port;
}

static bool connects(const struct sockaddr *address, socklen_t size)
{
    int fd = socket(address->sa_family, SOCK_STREAM, 0);
    bool connected = fd >= 0 && connect(fd, address, size) == 0;
    sq_fd_close(&fd);
    return connected;
}

/* A server that binds "localhost" may get either family. */
static bool listens(int port)
{
    struct sockaddr_in v4 = loopback(port);
    struct sockaddr_in6 v6 = {
        .sin6_family = AF_INET6, .sin6_port = v4.sin_port, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    return connects((struct sockaddr *)&v4, sizeof v4) ||
           connects((struct sockaddr *)&v6, sizeof v6);
}

/* The port of the URL that starts `text`, if that is on this machine; else 0. */
static int local_port(const char *text)
{
    static const char *const hosts[] = {
        "://localhost:", "://127.0.0.1:", "://0.0.0.0:", "://[::1]:"};
    const char *rest = strstr(text, "://");
    for (size_t i = 0; i < SQ_COUNT(hosts); i++) {
        long port = sq_starts(rest, hosts[i]) ? strtol(rest + strlen(hosts[i]), NULL, 10) : 0;
        if (port > 0 && port <= LAST_PORT)
            return (int)port;
    }
    return 0;
}

static const char *read_log(sq_pool *pool, const char *path)
{
    sq_buf bytes = sq_buf_new(pool);
    sq_file_read(&bytes, path, LOG_LIMIT, NULL);
    return sq_text_plain(pool, sq_utf8_repair(pool, bytes.data, bytes.len));
}

/* Some servers ignore PORT, choose their own and print it. */
static int announced_port(const char *log)
{
    sq_pool *pool = sq_pool_new();
    int port = 0;
    for (const char *at = read_log(pool, log); !port && (at = strstr(at, "://")); at++)
        port = local_port(at) && listens(local_port(at)) ? local_port(at) : 0;
    sq_pool_free(pool);
    return port;
}

/* Returns the port on which it listens, 0 if it never does, or -1 if the run is stopped. */
static int await_port(sq_step *step, int handle, int port, const char *log_to_read)
{
    const sq_host *host = step->host;
    int64_t deadline = sq_clock_steady_ms() + sq_setting_int(host, "test.startTimeout") * 1000LL;
    for (int polls = 1; host->running(host, handle) && sq_clock_steady_ms() < deadline; polls++) {
        if (listens(port))
            return port;
        int other =
            log_to_read && polls % POLLS_PER_LOG_READ == 0 ? announced_port(log_to_read) : 0;
        if (other)
            return other;
        if (host->wait(host, POLL_MS, step->err) < 0)
            return -1;
    }
    return 0;
}

static int launch(sq_step *step, const char *folder, const char *command, int port, const char *log)
{
    sq_list env = sq_project_env(step->pool, step->job->commands, folder);
    sq_list_add_all(&env, SQ_STRINGS(sq_fmt(step->pool, "PORT=%d", port), "HOST=127.0.0.1",
                                     "BROWSER=none", "CI=true"));
    sq_spawn spawn = {.size = sizeof spawn,
                      .argv = SQ_STRINGS("sh", "-c", command),
                      .folder = folder,
                      .env = env.items};
    sq_emit(step->host, "activity", "kind:s text:s", "check", command);
    if (sq_file_write_text(log, "", step->err) < 0)
        return -1;
    return step->host->start(step->host, &spawn, log, step->err);
}

static int serve(test_server *out, sq_step *step, const char *command, const char *url)
{
    sq_pool *pool = step->pool;
    sq_checkout *checkout = sq_step_checkout(step);
    const char *folder =
        checkout ? checkout->switch_to(checkout, sq_or(step->job->head, ""), SQ_RUN_BUILT) : NULL;
    if (!folder)
        return -1;
    const char *log = sq_path(pool, sq_or(step->job->artifacts, "."), "dev-server.log");
    int port = url ? local_port(url) : free_port(step->err);
    int handle = port > 0 ? launch(step, folder, command, port, log) : -1;
    if (handle < 0)
        return -1;
    out->handle = handle;
    port = await_port(step, handle, port, url || sq_contains(command, "PORT") ? NULL : log);
    if (port > 0)
        out->url = url ? url : sq_fmt(pool, "http://localhost:%d/", port);
    if (port != 0)
        return port < 0 ? -1 : 0;
    const char *why = step->host->running(step->host, handle)
                          ? "the dev server did not listen on $PORT within test.startTimeout"
                          : "the dev server exited before it listened";
    const char *output = sq_text_ends(pool, read_log(pool, log), EXCERPT_LIMIT);
    sq_finding *finding = test_not_run(step, why);
    finding->command = command;
    finding->output = sq_mask(step->pool, output, SQ_STRINGS(folder));
    finding->needs_person = false;
    return 0;
}

int test_server_start(test_server *out, sq_step *step)
{
    *out = (test_server){0};
    const char *url = sq_setting_str(step->pool, step->host, "run.devUrl");
    url = sq_blank(url) ? NULL : url;
    const char *command = sq_json_str(step->job->commands, "dev", NULL);
    if (url && !sq_starts(url, "http://") && !sq_starts(url, "https://"))
        return sq_fail(step->err, SQ_EINPUT, "run.devUrl must start with http:// or https://");
    if (url && (!local_port(url) || listens(local_port(url))))
        out->url = url;
    else if (!sq_blank(command))
        return serve(out, step, command, url);
    else if (url)
        test_not_run(step, "nothing listens at run.devUrl, and commands.dev is not set");
    else
        test_not_run(step, "no dev server was found; set commands.dev or run.devUrl");
    return 0;
}

void test_server_stop(sq_step *step, test_server *server)
{
    if (server->handle)
        step->host->stop(step->host, server->handle);
}

sq_finding *test_not_run(sq_step *step, const char *why)
{
    sq_finding *finding = sq_step_finding(step, "browser", SQ_NEEDS_VERIFICATION,
                                          "The change was not tried in a browser: %s.", why);
    finding->needs_person = true;
    return finding;
}

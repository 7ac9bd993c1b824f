/* What commands are sent: the hook's scripts, MCP messages, HTTP requests and events. */
#include <microhttpd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/narrate.h>
#include <sequant/kit/runview.h>

#include "fuzz.h"
#include "lib/reports/analytics.h"
#include "plugins/commands/hook/hook.h"
#include "plugins/commands/serve/serve.h"

FUZZ(shell)
{
    sq_error err;
    shell_command *command;
    hook call = {in->pool, &fuzz_host, &err, .folder = fuzz_folder(), .script = in->data};
    if (shell_read(&command, in->pool, in->data, call.folder) == 0)
        for (; command; command = command->next) {
            HOLDS(command->program && command->args && command->folder[0] == '/');
            guard_git(&call, command);
            merges_a_pull_request(in->pool, command);
        }
    /* Quoted, the same text is one word. */
    const char *quoted = sq_fmt(in->pool, "echo %s", sq_shell_quote(in->pool, in->data));
    HOLDS(shell_read(&command, in->pool, quoted, "/") == 0 && !command->next);
    HOLDS(sq_eq(command->args[0], in->data) && !command->args[1]);
}

static int replies;

void stand_in_print(const char *json) __asm__("__wrap_sq_term_print_json");
void stand_in_print(const char *json)
{
    HOLDS(!strchr(json, '\n') && fuzz_is_utf8(json) && strstr(json, "\"jsonrpc\":\"2.0\""));
    replies++;
}

/* One message a line. Each gets at most one reply, and a request exactly one. */
FUZZ(mcp)
{
    server self = {in->pool, &fuzz_host, .program = "never-run", .tools = tools_load(in->pool)};
    sq_json *peer = sq_json_new_obj(in->pool);
    for (const char **line = sq_lines(in->pool, in->data).items; *line; line++) {
        sq_json *message = sq_json_parse(in->pool, *line, NULL);
        bool is_request = sq_json_get(message, "id") && sq_json_str(message, "method", NULL);
        replies = 0;
        protocol_receive(&self, peer, *line, strlen(*line));
        HOLDS(replies == 1 || (replies == 0 && message && !is_request));
    }
}

static struct MHD_Daemon *daemon_seen;

enum MHD_Result real_run(struct MHD_Daemon *daemon) __asm__("__real_MHD_run");
enum MHD_Result stand_in_turn(struct MHD_Daemon *daemon) __asm__("__wrap_MHD_run");
enum MHD_Result stand_in_turn(struct MHD_Daemon *daemon)
{
    return real_run(daemon_seen = daemon);
}

static void on_visit(void *context, sq_visit *visit)
{
    (void)context;
    const char *host = MHD_lookup_connection_value(visit->connection, MHD_HEADER_KIND, "Host");
    HOLDS(host && sq_among(sq_dup_n(visit->pool, host, strcspn(host + 4, ":") + 4),
                           SQ_STRINGS("127.0.0.1", "localhost", "[::1]")));
    if (sq_visit_argument(visit, "stream"))
        sq_loopback_send(visit->server, sq_visit_stream(visit), "event", "data");
    else if (visit->body.len)
        sq_visit_text(visit, MHD_HTTP_OK, visit->body.data);
}

/* The client is the other end of a socket pair. */
FUZZ(http)
{
    sq_loopback *listener = sq_loopback_open(in->pool, 0, on_visit, NULL, NULL);
    int ends[2];
    HOLDS(listener && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    sq_loopback_turn(listener, NULL, 0, 0);
    struct sockaddr address = {.sa_family = AF_INET};
    HOLDS(MHD_add_connection(daemon_seen, ends[0], &address, sizeof address) == MHD_YES);
    send(ends[1], in->data, in->size, MSG_DONTWAIT);
    for (int turn = 0; turn < 4; turn++)
        sq_loopback_turn(listener, NULL, 0, 0);
    close(ends[1]);
}

/* A run's journal, as `watch` and the dashboard read it. */
FUZZ(journal)
{
    sq_json *view = sq_runview_new(in->pool);
    sq_page page = sq_page_new(in->pool, false);
    for (const char **line = sq_lines(in->pool, in->data).items; *line; line++) {
        sq_json *event = sq_json_parse(in->pool, *line, NULL);
        if (sq_json_is_obj(event))
            sq_narrate(&page, view, sq_runview_add(view, event), event, true);
    }
    HOLDS(fuzz_is_plain(page.text.data));
}

FUZZ(run_log)
{
    const char *path =
        fuzz_file(in->pool, "logs/run-2030-01-01T00-00-00-a.json", in->data, in->size);
    sq_json *analysis =
        sq_analyse(in->pool, &(sq_analysis_scope){.folder = sq_path_parent(in->pool, path)});
    HOLDS(sq_json_parse(in->pool, sq_json_text(in->pool, analysis), NULL));
}

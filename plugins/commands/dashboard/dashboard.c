/* `sequant dashboard`: the routes, and the loop that serves them. It changes nothing. */
#include <stdio.h>
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/invoke.h>
#include <sequant/kit/past_runs.h>
#include <sequant/kit/proc.h>
#include <sequant/kit/term.h>

#include "board.h"
#include "lib/reports/analytics.h"

enum { FOLLOW_MS = 250, IDLE_MS = 1000 };

static const char page_html[] = {
#include "web/page.html.inc"
};
static const char style_css[] = {
#include "web/style.css.inc"
};
static const char icon_svg[] = {
#include "web/icon.svg.inc"
};
static const char main_js[] = {
#include "web/main.js.inc"
};
static const char parts_js[] = {
#include "web/parts.js.inc"
};
static const char board_js[] = {
#include "web/board.js.inc"
};
static const char issue_js[] = {
#include "web/issue.js.inc"
};
static const char review_js[] = {
#include "web/review.js.inc"
};
static const char diff_js[] = {
#include "web/diff.js.inc"
};
static const char place_js[] = {
#include "web/place.js.inc"
};
static const char stream_js[] = {
#include "web/stream.js.inc"
};
static const char stats_js[] = {
#include "web/stats.js.inc"
};

static const struct {
    const char *path, *type, *text;
} files[] = {
    {"/", "text/html", page_html},
    {"/stats", "text/html", page_html},
    {"/style.css", "text/css", style_css},
    {"/icon.svg", "image/svg+xml", icon_svg},
    {"/main.js", "text/javascript", main_js},
    {"/parts.js", "text/javascript", parts_js},
    {"/board.js", "text/javascript", board_js},
    {"/issue.js", "text/javascript", issue_js},
    {"/review.js", "text/javascript", review_js},
    {"/diff.js", "text/javascript", diff_js},
    {"/place.js", "text/javascript", place_js},
    {"/stream.js", "text/javascript", stream_js},
    {"/stats.js", "text/javascript", stats_js},
};

static void answer_file(sq_visit *visit)
{
    int number;
    bool of_an_issue = sq_starts(visit->path, "/issues/") &&
                       sq_issue_number(&number, visit->path + strlen("/issues/"), NULL) == 0;
    for (size_t i = 0; i < SQ_COUNT(files); i++) {
        if (sq_eq(of_an_issue ? "/" : visit->path, files[i].path))
            sq_visit_reply(visit, 200, sq_fmt(visit->pool, "%s; charset=utf-8", files[i].type),
                           files[i].text, strlen(files[i].text));
    }
}

static void answer_stats(const board *self, sq_visit *visit)
{
    sq_list skipped = sq_list_new(visit->pool);
    const char *folder = sq_past_runs_folder(visit->pool, self->host, NULL, NULL);
    sq_analysis_scope scope = {.folder = folder ? folder : "",
                               .state_dir = self->state_dir,
                               .with_killed = true,
                               .skipped = &skipped};
    sq_json *analysis = sq_analyse(visit->pool, &scope);
    sq_json_set(analysis, "skipped", sq_json_new_strings(visit->pool, skipped.items));
    sq_visit_json(visit, analysis);
}

static void answer_events(board *self, sq_visit *visit)
{
    journals_follow(self);
    board_follow_issues(self);
    int stream = sq_visit_stream(visit);
    journals_send_all(self, stream);
    /* Last, so that a page which has them has all. */
    sq_loopback_send(self->http, stream, "issues", self->issues_sent.data);
}

static void on_visit(void *context, sq_visit *visit)
{
    board *self = context;
    if (sq_setting_bool(self->host, "dashboard.verbose"))
        fprintf(
            stderr, "%s\n",
            sq_term_safe(visit->pool, sq_fmt(visit->pool, "%s %s", visit->method, visit->path)));
    if (!sq_among(visit->method, SQ_STRINGS("GET", "HEAD")))
        sq_visit_text(visit, 405, "The dashboard is read-only.\n");
    else if (sq_eq(visit->path, "/health"))
        sq_visit_json(visit, sq_json_make(visit->pool, "status:s", "ok"));
    else if (sq_eq(visit->path, "/events"))
        answer_events(self, visit);
    else if (sq_eq(visit->path, "/issues"))
        sq_visit_json(visit, board_issues(visit->pool, self, NULL));
    else if (sq_eq(visit->path, "/api/stats"))
        answer_stats(self, visit);
    else if (sq_starts(visit->path, "/api/issues/"))
        detail_answer(self, visit, visit->path + strlen("/api/issues/"));
    else
        answer_file(visit);
}

/* The shell lets go of it, since an opener may last as long as the browser does. */
static void open_browser(sq_pool *pool, const char *url)
{
#ifdef __APPLE__
    const char *opener = "open";
#else
    const char *opener = sq_env("DISPLAY") || sq_env("WAYLAND_DISPLAY") ? "xdg-open" : NULL;
#endif
    opener = sq_env("BROWSER") ? sq_env("BROWSER") : opener;
    if (!opener || !sq_path_which(pool, opener))
        return;
    sq_proc shell = {.argv = SQ_STRINGS("/bin/sh", "-c", "\"$0\" \"$1\" &", opener, url)};
    pid_t pid = sq_proc_start(&shell, (const int[]){-1, -1, -1}, 3, NULL);
    if (pid > 0)
        sq_proc_wait(pid);
}

static void serve(board *self)
{
    sq_error stop;
    int64_t followed_ms = 0;
    while (self->host->wait(self->host, 0, &stop) == 0) {
        bool watched = sq_loopback_is_open(self->http, SQ_EVERY_STREAM);
        if (watched && sq_clock_steady_ms() - followed_ms >= FOLLOW_MS) {
            followed_ms = sq_clock_steady_ms();
            journals_follow(self);
            board_follow_issues(self);
        }
        sq_loopback_turn(self->http, NULL, 0, watched ? FOLLOW_MS : IDLE_MS);
    }
    journals_free(self);
}

static int dashboard(sq_invocation *call)
{
    sq_json *repo = sq_host_read(call->pool, call->host, "repo", call->err);
    if (!repo || sq_no_arguments(call) < 0)
        return -1;
    board self = {.pool = call->pool,
                  .host = call->host,
                  .checkout = sq_json_str(repo, "checkout", "."),
                  .state_dir = sq_json_str(repo, "stateDir", ".sequant"),
                  .issues_sent = sq_buf_new(call->pool)};
    self.http = sq_loopback_open(call->pool, sq_setting_int(call->host, "dashboard.port"), on_visit,
                                 &self, call->err);
    if (!self.http)
        return -1;
    const char *url = sq_fmt(call->pool, "http://127.0.0.1:%d/", sq_loopback_port(self.http));
    printf("Dashboard at %s (Ctrl-C stops it)\n", url);
    fflush(stdout);
    if (sq_setting_bool(call->host, "dashboard.open"))
        open_browser(call->pool, url);
    serve(&self);
    return 0;
}

SQ_INVOKE(run, dashboard)

static const sq_option options[] = {
    {"dashboard.port", SQ_OPTION_COUNT, SQ_OPTION_NO_FILE, "p,port", "PORT", .fallback = "3456",
     .help = "The port on 127.0.0.1; 0 takes a free one."},
    {"dashboard.open", SQ_OPTION_BOOL, SQ_OPTION_NO_FILE | SQ_OPTION_NEGATABLE, "open",
     .fallback = "true", .help = "Open it in the browser."},
    SQ_SWITCH("dashboard.verbose", "v,verbose", "Print each request."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "dashboard",
             .summary = "Watch runs, evidence and stats live in a browser", .options = options},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

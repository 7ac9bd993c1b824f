/* A live box for each issue. The summary is printed on the ordinary screen, where it stays. */
#include <unistd.h>

#include <sequant/kit/call.h>
#include <sequant/kit/clock.h>
#include <sequant/kit/narrate.h>
#include <sequant/kit/past_runs.h>
#include <sequant/kit/runview.h>
#include <sequant/renderer.h>

#include "draw.h"

enum { FRAME_GAP_MS = 100, NOTICES_MAX = 500 };

typedef struct tui {
    sq_pool *pool;
    const sq_host *host;
    sq_json *view, *usual;
    sq_json *notices; /* messages heard while the boxes are up, to be printed afterwards */
    bool color, live;
    int64_t stall_ms, drawn_ms;
} tui;

static void print_event(const tui *self, sq_pool *pool, const sq_json *event)
{
    FILE *stream = sq_narrate_is_trouble(event) ? stderr : stdout;
    sq_page page = sq_page_new(pool, sq_term_color(self->host, stream));
    sq_narrate(&page, self->view, sq_json_int(event, "issue", 0) ? event : NULL, event, false);
    sq_page_print(&page, stream);
}

static void take_screen(tui *self)
{
    const char *folder = sq_past_runs_folder(self->pool, self->host, NULL, NULL);
    self->usual = folder ? sq_past_runs_usual(self->pool, folder) : NULL;
    self->notices = sq_json_new_arr(self->pool);
    self->live = true;
    screen_enter();
}

static void give_screen_back(tui *self)
{
    if (!self->live)
        return;
    self->live = false;
    screen_leave();
    SQ_JSON_EACH (notice, self->notices)
        print_event(self, self->pool, notice);
}

static void on_event(void *instance, const char *name, const char *text)
{
    tui *self = instance;
    sq_pool *scratch = sq_pool_new();
    sq_json *event = sq_json_parse(scratch, text, NULL);
    if (sq_eq(name, "run_start")) {
        self->view = sq_runview_new(self->pool);
        if (!sq_json_bool(event, "dryRun", false))
            take_screen(self);
    }
    sq_runview_add(self->view, event);
    if (sq_eq(name, "run_end"))
        give_screen_back(self);
    if (!self->live)
        print_event(self, scratch, event);
    else if (sq_eq(name, "message") && !sq_json_is(event, "level", "debug") &&
             sq_json_len(self->notices) < NOTICES_MAX)
        sq_json_push(self->notices, event);
    sq_pool_free(scratch);
}

static int tick(void *instance)
{
    tui *self = instance;
    if (!self->live)
        return -1;
    int64_t early_ms = self->drawn_ms + FRAME_GAP_MS - sq_clock_steady_ms();
    if (early_ms > 0)
        return (int)early_ms;
    self->drawn_ms = sq_clock_steady_ms();
    sq_pool *scratch = sq_pool_new();
    canvas frame = {.page = sq_page_new(scratch, self->color),
                    .size = screen_measure(),
                    .now_ms = sq_clock_now_ms(),
                    .stall_ms = self->stall_ms,
                    .usual = self->usual};
    draw_screen(&frame, self->view, self->notices);
    screen_show(scratch, frame.page.text.data);
    sq_pool_free(scratch);
    return 1000; /* nothing on the screen changes faster by itself */
}

static int open_tui(void **instance, const sq_host *host, sq_error *err)
{
    (void)err;
    sq_pool *pool = sq_pool_new();
    tui *self = *instance = sq_alloc(pool, sizeof *self);
    int stall_seconds = sq_setting_int(host, "output.stallSeconds");
    *self = (tui){.pool = pool,
                  .host = host,
                  .view = sq_runview_new(pool),
                  .color = sq_term_color(host, stdout),
                  .stall_ms = stall_seconds ? 1000LL * stall_seconds : INT64_MAX};
    return 0;
}

static void close_tui(void *instance)
{
    tui *self = instance;
    give_screen_back(self);
    sq_pool_free(self->pool);
}

static int suits(const sq_host *host)
{
    bool capable = isatty(STDOUT_FILENO) && sq_env("TERM") && !sq_eq(sq_env("TERM"), "dumb");
    bool wants_lines = sq_setting_bool(host, "output.quiet") ||
                       sq_setting_bool(host, "output.verbose") ||
                       sq_setting_bool(host, "output.minimal") || sq_env("SEQUANT_ORCHESTRATOR");
    return capable && !wants_lines && sq_setting_bool(host, "output.tui") ? 10 : 0;
}

static const sq_option options[] = {
    {"output.tui", SQ_OPTION_BOOL, SQ_OPTION_NEGATABLE, "tui", .fallback = "true",
     .help = "On a terminal, show a live box for each issue in place of lines."},
    {"output.minimal", SQ_OPTION_BOOL, SQ_OPTION_NO_FILE, .variable = "SEQUANT_MINIMAL",
     .help = "Show plain lines on a terminal too."},
    {0},
};

static const sq_subscription subscriptions[] = {{"*", "event:s all:j", SQ_HANDLER(on_event)}, {0}};

static const sq_renderer renderer = {
    .head = {SQ_HEAD(sq_renderer, SQ_KIND_RENDERER), .name = "tui",
             .summary = "A live box for each issue, on a terminal", .options = options,
             .subscriptions = subscriptions, .open = open_tui, .close = close_tui},
    .suits = suits,
    .tick = tick,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &renderer.head;
}

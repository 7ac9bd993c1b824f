/* The lines on stderr that an orchestrator reads when it sets SEQUANT_ORCHESTRATOR. */
#include <sequant/kit/clock.h>
#include <sequant/kit/term.h>
#include <sequant/kit/text.h>
#include <sequant/renderer.h>

enum { ERROR_MAX = 1000 };

static void on_run_start(void *self, const char *run)
{
    (void)self;
    fprintf(stderr, "SEQUANT_RUN_ID:%s\n", run);
}

static sq_json *progress(sq_pool *pool, int issue, const char *phase, const char *event,
                         int iteration)
{
    sq_json *line = sq_json_make(pool, "issue:i phase:s event:s", issue, phase, event);
    if (iteration > 1)
        sq_json_put(line, "iteration:i", iteration);
    return line;
}

/* Also frees the pool. */
static void report(sq_pool *pool, sq_json *line)
{
    fprintf(stderr, "SEQUANT_PROGRESS:%s\n", sq_json_text(pool, line));
    sq_pool_free(pool);
}

static void on_phase_start(void *self, int issue, const char *phase, int iteration)
{
    (void)self;
    sq_pool *pool = sq_pool_new();
    report(pool, progress(pool, issue, phase, "start", iteration));
}

static void on_phase_end(void *self, int issue, const char *phase, int iteration,
                         const char *status, double seconds, const char *error)
{
    (void)self;
    sq_pool *pool = sq_pool_new();
    bool complete = sq_among(status, SQ_STRINGS("success", "skipped"));
    sq_json *line = progress(pool, issue, phase, complete ? "complete" : "failed", iteration);
    sq_json_put(line, "durationSeconds:d error:s", seconds,
                *error ? sq_term_safe(pool, sq_text_clip(pool, error, ERROR_MAX)) : NULL);
    report(pool, line);
}

static void on_waiting(void *self, int issue, const char *phase, int64_t wake_ms)
{
    (void)self;
    sq_pool *pool = sq_pool_new();
    sq_json *line = progress(pool, issue, phase, "waiting", 0);
    int64_t remaining_ms = wake_ms - sq_clock_now_ms();
    if (wake_ms)
        sq_json_put(line, "wakeAtMs:l", wake_ms);
    sq_json_put(line, "remainingMs:l", remaining_ms > 0 ? remaining_ms : (int64_t)0);
    report(pool, line);
}

static int suits(const sq_host *host)
{
    (void)host;
    return sq_env("SEQUANT_ORCHESTRATOR") != NULL;
}

static const sq_subscription subscriptions[] = {
    {"run_start", "run:s", SQ_HANDLER(on_run_start)},
    {"phase_start", "issue:i phase:s iteration:i", SQ_HANDLER(on_phase_start)},
    {"phase_end", "issue:i phase:s iteration:i status:s seconds:d error:s",
     SQ_HANDLER(on_phase_end)},
    {"waiting", "issue:i phase:s wakeAtMs:l", SQ_HANDLER(on_waiting)},
    {0},
};

static const sq_renderer renderer = {
    .head = {SQ_HEAD(sq_renderer, SQ_KIND_RENDERER), .name = "progress",
             .summary = "Progress lines on stderr for a program that sets SEQUANT_ORCHESTRATOR",
             .subscriptions = subscriptions},
    .traits = SQ_RENDERER_ALONGSIDE,
    .suits = suits,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &renderer.head;
}

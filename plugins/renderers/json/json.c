/* Every event of a run as one line of JSON, for scripts. */
#include <sequant/kit/call.h>
#include <sequant/kit/term.h>
#include <sequant/renderer.h>

static void on_event(void *self, const char *text)
{
    (void)self;
    sq_term_print_json(text);
}

static int suits(const sq_host *host)
{
    return sq_setting_bool(host, "output.json") ? 100 : 0;
}

static const sq_option options[] = {
    {"output.json", SQ_OPTION_BOOL, SQ_OPTION_NO_FILE, "json",
     .help = "Print each event as one line of JSON."},
    {0},
};

static const sq_subscription subscriptions[] = {{"*", "all:j", SQ_HANDLER(on_event)}, {0}};

static const sq_renderer renderer = {
    .head = {SQ_HEAD(sq_renderer, SQ_KIND_RENDERER), .name = "json",
             .summary = "Each event as one line of JSON", .options = options,
             .subscriptions = subscriptions},
    .suits = suits,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &renderer.head;
}

/* `sequant update`: `sync` with a question first, and without AGENTS.md. */
#include "lib/setup/setup.h"

static int update(sq_invocation *call)
{
    bool ask =
        !sq_setting_bool(call->host, "update.yes") && !sq_setting_bool(call->host, "update.force");
    return sq_setup_refresh(call, "update", SQ_SETUP_ALL & ~SQ_SETUP_AGENTS_MD, ask);
}

SQ_INVOKE(run, update)

static const sq_option options[] = {
    SQ_SETUP_DRY_RUN_OPTION("update"),
    SQ_SETUP_FORCE_OPTION("update"),
    SQ_SETUP_ONLY_OPTION("update"),
    SQ_SWITCH("update.yes", "y,yes", "Do not ask."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "update",
             .summary = "Like sync, but asks first and leaves AGENTS.md alone", .options = options},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

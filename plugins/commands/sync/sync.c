/* `sequant sync`: brings the files that `init` wrote up to date. */
#include "lib/setup/setup.h"

static int synchronise(sq_invocation *call)
{
    return sq_setup_refresh(call, "sync", SQ_SETUP_ALL, false);
}

SQ_INVOKE(run, synchronise)

static const sq_option options[] = {
    SQ_SETUP_DRY_RUN_OPTION("sync"),
    SQ_SETUP_FORCE_OPTION("sync"),
    SQ_SETUP_ONLY_OPTION("sync"),
    SQ_SETUP_AGENTS_MD_OPTION("sync"),
    SQ_SWITCH("sync.quiet", "q,quiet", "Print only what could not be written."),
    {0},
};

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "sync",
             .summary = "Bring the files that init wrote up to date", .options = options},
    .traits = SQ_COMMAND_NEEDS_REPO,
    .details =
        "A file that you have edited is preserved, and nothing is written through a symlink.",
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

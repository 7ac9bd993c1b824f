/* `sequant assess-render`, which only the TypeScript tool's /assess skill calls. */
#include <sequant/command.h>
#include <sequant/kit/error.h>

static int run(void *self, const struct sq_host *host, int argc, const char *const *argv,
               sq_error *err)
{
    (void)self, (void)host, (void)argc, (void)argv;
    return sq_fail(err, SQ_EUNSUPPORTED,
                   "there is no assess-render, since 'sequant assess ISSUE...' prints its own "
                   "report; 'sequant sync --force --only skills' replaces the skill that calls it");
}

static const sq_command command = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "assess-render",
             .summary = "Replaced by `sequant assess`."},
    .traits = SQ_COMMAND_HIDDEN,
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &command.head;
}

/* The note of which set-up a checkout has had. */
#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"

const char *sq_setup_record_path(const sq_runner *runner)
{
    return sq_path(runner->pool, runner->slot, "setup.json");
}

int sq_setup_drop(sq_runner *runner, bool drops_kept)
{
    sq_json *commands = runner->commands;
    runner->commands = drops_kept ? NULL : commands;
    runner->setup = NULL;
    int rc = sq_remove(sq_setup_record_path(runner), runner->err) < 0
                 ? -1
                 : sq_leftovers_remove(runner, NULL);
    runner->commands = commands;
    return rc;
}

/* The note of which set-up a checkout has had. */
#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"

const char *sq_setup_record_path(const sq_runner *runner)
{
    return sq_path(runner->pool, runner->slot, "setup.json");
}

int sq_setup_save(const sq_runner *runner, const char *path)
{
    return sq_file_write_text(path, sq_json_text(runner->pool, runner->setup), runner->err);
}

int sq_setup_expire(sq_runner *runner)
{
    if (!runner->setup)
        return sq_remove(sq_setup_record_path(runner), runner->err);
    sq_json_remove(runner->setup, "key");
    return sq_setup_save(runner, sq_setup_record_path(runner));
}

int sq_setup_drop(sq_runner *runner)
{
    sq_json *commands = runner->commands;
    runner->commands = NULL; /* so that nothing is kept */
    runner->setup = NULL;
    int rc = sq_remove(sq_setup_record_path(runner), runner->err) < 0
                 ? -1
                 : sq_leftovers_remove(runner, NULL);
    runner->commands = commands;
    return rc;
}

bool sq_setup_is_unsafe(const sq_runner *runner)
{
    sq_list chosen = sq_json_strings(runner->pool, sq_json_arr(runner->commands, "fromSettings"));
    return sq_json_get(runner->setup, "failure") && sq_among("setup", chosen.items);
}

bool sq_setup_is_intact(const sq_runner *runner, const sq_json *setup)
{
    sq_pool *pool = sq_pool_new();
    sq_json *made = sq_json_obj(setup, "made");
    bool is_intact = true;
    for (const char **path = sq_json_keys(pool, made).items; *path && is_intact; path++) {
        const char *now = sq_file_stamp(pool, sq_path(pool, runner->folder, *path));
        const char *then = sq_json_str(made, *path, NULL);
        is_intact = !then || (now && (!*then || sq_eq(now, then)));
    }
    sq_pool_free(pool);
    return is_intact;
}

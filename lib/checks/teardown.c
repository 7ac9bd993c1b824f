/* commands.teardown in a scratch checkout. The slot has a note from before the set-up begins until
 * it has been undone, so whoever takes the slot after a kill does that first. */
#include "lib/command/teardown.h"

#include <sys/stat.h>

#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"

static const char *note_path(const sq_runner *runner)
{
    return sq_path(runner->pool, runner->slot, SQ_TEARDOWN_NOTE);
}

int sq_teardown_owe(const sq_runner *runner, const char *tree)
{
    if (!sq_json_get(runner->commands, "teardown"))
        return 0;
    sq_json *note =
        sq_json_make(runner->pool, "tree:s tenant:s written:j", tree,
                     sq_scratch_tenant(runner, tree), sq_json_arr(runner->setup, "written"));
    return sq_file_write_text(note_path(runner), sq_json_text(runner->pool, note), runner->err);
}

/* What an agent wrote while it had the checkout on loan must not run with set-up's logins. */
static int undo_loan(const sq_runner *runner)
{
    struct stat lent;
    if (!sq_eq(sq_scratch_present_tenant(runner), SQ_AGENT_TENANT) ||
        stat(sq_path(runner->pool, runner->slot, "tenant"), &lent) < 0)
        return 0;
    return sq_leftovers_remove_since(runner, lent.st_mtim);
}

/* The checkout as the set-up left it. If that is another issue's work, which must not run as this
 * one's, then the base and nothing else. */
static int recreate(sq_runner *runner, const sq_json *note)
{
    const char *tenant = sq_json_str(note, "tenant", "");
    const char *present = sq_scratch_present_tenant(runner);
    bool is_ours = sq_eq(tenant, SQ_BASE_TENANT) || sq_json_is(runner->job, "tenant", tenant);
    is_ours &= sq_among(present, SQ_STRINGS(SQ_BASE_TENANT, SQ_AGENT_TENANT)) ||
               sq_json_is(runner->job, "tenant", present);
    const char *tree = is_ours ? sq_trees_id(runner->trees, sq_json_str(note, "tree", "")) : NULL;
    if (!tree && !(tree = sq_trees_id(runner->trees, runner->base)))
        return -1;
    if (sq_checkout_write(runner, tree) < 0)
        return -1;
    if (!is_ours)
        return sq_setup_drop(runner);
    return undo_loan(runner) < 0
               ? -1
               : sq_overlay_restore(runner,
                                    sq_json_strings(runner->pool, sq_json_arr(note, "written")));
}

int sq_teardown_settle(sq_runner *runner)
{
    const sq_json *note = sq_json_load(runner->pool, note_path(runner), NULL);
    const char *command = sq_json_str(runner->commands, "teardown", NULL);
    if (!note || !command)
        return sq_remove(note_path(runner), runner->err);
    runner->tree = NULL;
    if (sq_setup_expire(runner) < 0 || recreate(runner, note) < 0)
        return -1;
    sq_json *record = sq_execute(runner, &(sq_check_run){.command = command, .label = "teardown"},
                                 SQ_SPAWN_SETUP);
    if (!record)
        return -1;
    if (!sq_json_bool(record, "passed", false))
        sq_teardown_warn(runner->host, runner->folder, sq_json_str(record, "output", ""));
    return sq_remove(note_path(runner), runner->err) < 0 ? -1 : 1;
}

/* Lending the scratch checkout to an agent. It is the cheapest copy to be had, as it is usually set
 * up for the branch already.
 *
 * While it is lent it has another tenant and no index. So even after a kill, the next command finds
 * every tracked file written anew, and every other one gone. */
#include <stdio.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"

typedef struct loan {
    sq_loan given;
    sq_runner *runner;
    const char *index, *saved_index;
    const sq_stamp *stamps;
} loan;

/* An agent that only added files leaves the tracked ones good, which spares writing them again. */
static void take_back(void *thing)
{
    const loan *self = thing;
    sq_runner *runner = self->runner;
    sq_error ignored; /* what cannot be removed now goes when the tenant changes */
    struct stat status;
    runner->err = &ignored;
    if (lstat(runner->folder, &status) == 0 && S_ISDIR(status.st_mode) &&
        sq_stamps_hold(runner, self->stamps) && sq_setup_drop(runner) == 0 &&
        sq_remove(sq_path(runner->pool, runner->folder, ".git"), NULL) == 0)
        rename(self->saved_index, self->index);
    else
        sq_remove(runner->folder, NULL);
    runner->err = NULL;
}

const sq_loan *sq_runner_lend(sq_runner *runner, const char *tree)
{
    sq_pool *pool = runner->pool;
    if (!sq_runner_switch(runner, tree, 0) ||
        (sq_setup_is_unsafe(runner) && sq_overlay_withhold(runner) < 0))
        return NULL;
    loan *self = sq_alloc(pool, sizeof *self);
    *self = (loan){.given = {runner->folder, sq_checkout_object_folders(runner, pool).items},
                   .runner = runner,
                   .index = sq_path(pool, runner->slot, "index"),
                   .saved_index = sq_path(pool, runner->slot, "index.lent")};
    sq_snapshot_save(runner);
    runner->tree = NULL;
    runner->holds_base = false;
    if (sq_file_write_text(sq_path(pool, runner->slot, "tenant"), SQ_AGENT_TENANT, runner->err) <
            0 ||
        sq_remove(sq_setup_record_path(runner), runner->err) < 0 ||
        (rename(self->index, self->saved_index) < 0 && sq_remove(self->index, runner->err) < 0))
        return NULL;
    self->stamps = sq_stamps_take(runner, pool);
    sq_pool_defer(pool, take_back, self);
    return &self->given;
}

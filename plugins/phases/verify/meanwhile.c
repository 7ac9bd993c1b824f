/* The base's side of the proof needs nothing of the branch, so it is done while the agent works. */
#include "proof.h"

/* The user's own set-up may prepare a service, where a detected one only installs. */
static bool has_own_setup(const proof *p)
{
    return sq_among("setup",
                    sq_json_strings(p->pool, sq_json_arr(p->commands, "fromSettings")).items);
}

int prepare_base(sq_step *step)
{
    const sq_phase_job *job = step->job;
    const char *suite = sq_json_str(job->commands, "test", NULL);
    proof p = {.step = step,
               .pool = step->pool,
               .commands = job->commands,
               .base = sq_or(job->base, ""),
               .suite = sq_blank(suite) ? NULL : suite};
    /* Otherwise the base's tests and the agent's could meet, at a port or in a database. */
    bool may_test = sq_json_bool(job->unknown, "isolated", false) &&
                    !sq_setting_bool(step->host, "verify.exclusive");
    bool installs = !sq_blank(sq_json_str(p.commands, "setup", NULL)) &&
                    !sq_json_get(p.commands, "teardown"); /* which would undo it at once */
    /* What a base that is not trusted leaves behind would not serve the finished branch. */
    if (job->fresh || !job->base_trusted || (!may_test && (!installs || has_own_setup(&p))))
        return 0;
    if (!(p.checkout = sq_step_checkout(step)))
        return -1;
    if (may_test && p.suite && !run_suite(&p, p.base, "base", SQ_RUN_BASELINE)->cached)
        return p.halted ? -1 : 0;
    return !installs || p.checkout->switch_to(p.checkout, p.base, 0) ? 0 : -1;
}

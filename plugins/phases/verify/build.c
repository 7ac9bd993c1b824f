/* The set-up and the build, on head and if need be on the base. */
#include "proof.h"

static const sq_check_result *any_run_on_head(proof *p)
{
    if (p->suite_on_head)
        return p->suite_on_head;
    EACH_CLAIM (c, p)
        if (c->on_head)
            return c->on_head;
    return run_build(p, p->head, 0);
}

void judge_setup(proof *p)
{
    const char *failure = any_run_on_head(p)->setup_failure;
    if (!failure)
        return;
    /* With the same dependencies on both sides, the network is a likelier cause than the code. */
    bool broken = (change_alters_setup(p) || any_run_on_head(p)->setup_broken_by_tree) &&
                  p->suite_on_base && !p->suite_on_base->setup_failure;
    sq_finding *finding = sq_step_finding(
        p->step, "setup", broken ? SQ_NOT_MET : SQ_NEEDS_VERIFICATION,
        broken ? "The set-up works on the base and fails here." : "The set-up failed.");
    finding->command = sq_json_str(p->commands, "setup", NULL);
    finding->output = failure;
    if (broken)
        return;
    for_a_person(finding);
    sq_check_result setup = {.output = failure, .lacks = any_run_on_head(p)->lacks};
    with_lacks(p, finding, &setup, false);
    advise(p, finding, "Mend what it lacks, or set commands.setup; then run this again.");
}

/* Nothing excuses it: an error of the branch's own would hide behind the old one. */
void report_unbuildable(proof *p)
{
    const sq_check_result *head = run_build(p, p->head, 0);
    sq_finding *finding = sq_step_finding(p->step, "build", SQ_NEEDS_VERIFICATION,
                                          "The build could not run: it fails on the base too.");
    with_run(finding, sq_json_str(p->commands, "build", NULL), head);
    for_a_person(with_lacks(p, finding, head, true));
    advise(p, finding,
           "Mend what it lacks, or set commands.build to a command that passes on the base, or to "
           "\"\" for none; then run this again.");
}

static void judge_failure(proof *p, const char *command, const sq_check_result *head)
{
    if (run_build(p, p->head, SQ_RUN_AGAIN)->passed) {
        sq_step_finding(p->step, "build", SQ_READY,
                        "The build is flaky: it failed, then passed on the same commit.");
    } else if (run_build(p, p->base, 0)->passed) {
        sq_finding *finding =
            sq_step_finding(p->step, "build", SQ_NOT_MET,
                            "The build passes on the base, and here it %s.", result_words(p, head));
        with_lacks(p, with_run(finding, command, head), head, false);
    } else {
        report_unbuildable(p);
    }
}

void judge_build(proof *p)
{
    judge_setup(p);
    const char *command = sq_json_str(p->commands, "build", NULL);
    if (sq_blank(command))
        return;
    const sq_check_result *head = run_build(p, p->head, 0);
    sq_json_put(p->details, "build:j",
                sq_json_make(p->pool, "command:s passed:b", command, head->passed));
    if (!head->passed)
        judge_failure(p, command, head);
    /* A build may write a generated file again, as long as it comes out as committed. */
    sq_check_result lasting = *head;
    lasting.rewritten = sq_list_new(p->pool).items;
    const char *written = result_voided_by(p, &lasting, NULL);
    if (written && (written = result_voided_by(p, &lasting, run_build(p, p->base, 0))))
        with_run(sq_step_finding(p->step, "build", SQ_NEEDS_VERIFICATION,
                                 "The build changes %s, so the checks did not run on the commit "
                                 "as it is.",
                                 written),
                 command, NULL);
}

/* The phase that believes nothing: it runs the project's commands and each criterion's check on
 * trees that it makes itself. docs/proof.md gives the rules. */
#include <sequant/kit/counterexample.h>

#include "proof.h"

/* The set-up follows the lockfile, so where that differs, finish with the base's side first. */
static void run_base_side(proof *p)
{
    EACH_CLAIM (c, p) {
        if (!c->command || (c->kind != SQ_CHANGE && c->kind != SQ_TEXT))
            continue;
        c->narrowed = may_narrow(p, c);
        run_command(p, &(sq_check_run){.tree = tree_for_check(p, c, tree_base_with_new_tests(p)),
                                       .command = c->command,
                                       .label = sq_fmt(p->pool, "%s on base + new tests", c->id),
                                       .traits = SQ_RUN_BUILT | SQ_RUN_TESTS});
    }
}

/* With no criterion to prove, such a change needs no suite. */
static bool is_only_prose(const proof *p)
{
    EACH_FILE (file, p)
        if (!is_prose(file))
            return false;
    return tests_are_claims(p);
}

static void judge(proof *p)
{
    claims_read(p);
    edits_read(p);
    /* The base cannot trust what a branch's code has left, so going back to it is costly. */
    suite_run_on_base(p);
    if (change_alters_setup(p))
        run_base_side(p);
    /* All that head needs is run together, so that it is built once. */
    run_build(p, p->head, 0);
    if (p->suite)
        p->suite_on_head = run_suite(p, p->head, "head", 0);
    if (tests_are_claims(p))
        test_claims_add(p);
    claims_run_on_head(p);
    if (judge_unstarted(p)) {
        judge_paths(p);
        report_write(p);
        return;
    }

    if (p->suite || !is_only_prose(p))
        judge_suite(p);
    judge_build(p);
    judge_paths(p);
    judge_special_cases(p);
    claims_judge(p);
    positive_judge(p);
    mutations_try(p);
    map_write(p);
    echoes_drop(p);
    if (tests_are_claims(p))
        test_claims_conclude(p);
    report_write(p);
}

static int verify(sq_step *step)
{
    proof p = {
        .step = step,
        .pool = step->pool,
        .checkout = sq_step_checkout(step),
        .parser = sq_parser_new(step->pool, step->host, step->err),
        .commands = step->job->commands,
        .details = step->report->details,
        .base = sq_or(step->job->base, ""),
        .head = sq_or(step->job->head, ""),
        .ids = sq_map_new(step->pool),
        .new_functions = sq_map_new(step->pool),
    };
    if (!p.checkout || !p.parser || (step->job->fresh && p.checkout->wipe(p.checkout) < 0))
        return -1;
    const char *suite = sq_json_str(p.commands, "test", NULL);
    p.suite = sq_blank(suite) ? NULL : suite;
    if (change_read(&p) < 0) {
        if (step->err->code != SQ_EUNSUPPORTED)
            return -1;
        for_a_person(sq_step_finding(step, "verify", SQ_NEEDS_VERIFICATION, "No check was run: %s.",
                                     step->err->message));
        return 0;
    }
    judge(&p);
    p.halted = p.halted || sq_counterexamples_recheck(step, p.checkout) < 0;
    return p.halted ? -1 : sq_parser_check(p.parser, step->err);
}

SQ_STEP(run, verify)
SQ_STEP(meanwhile, prepare_base)

static const sq_option options[] = {
    {.key = "verify.timeout",
     .type = SQ_OPTION_POSITIVE,
     .fallback = "900",
     .help = "Seconds that one set-up, build, suite or check may take."},
    {.key = "verify.knownFailing",
     .type = SQ_OPTION_LIST,
     .help = "Names, or patterns of names, of tests that may fail on the base and on the branch."},
    {.key = "verify.exclusive",
     .type = SQ_OPTION_BOOL,
     .fallback = "false",
     .help = "Run one suite or check at a time across all issues, as for a shared database."},
    {.key = "verify.mutantSeconds",
     .type = SQ_OPTION_COUNT,
     .help = "Seconds to spend on the map of changed lines that no test pins; 0 for none. Without "
             "it, half the suite's time, from 2 to 60."},
    {.key = "verify.checkouts",
     .type = SQ_OPTION_STRING,
     .variable = "SEQUANT_CHECKOUTS",
     .help = "An absolute path for scratch checkouts, in place of the user's cache folder."},
    {0},
};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "verify",
             .summary = "Runs the suite and each criterion's check, with and without the change",
             .options = options},
    .role = SQ_ROLE_CHECKS,
    .traits = SQ_PHASE_DEFAULT,
    .order = 500,
    .run = run,
    .meanwhile = meanwhile,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}

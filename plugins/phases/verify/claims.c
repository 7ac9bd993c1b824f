/* Each criterion's check, on head and without the change. positive.c takes it from there. */
#include <string.h>

#include <sequant/kit/secrets.h>

#include "proof.h"

enum { NOTHING_COLLECTED = 5 }; /* pytest's exit code if it skips whole files alone */

void claims_read(proof *p)
{
    sq_criteria criteria = p->step->job->criteria;
    p->claims = sq_alloc(p->pool, (criteria.len + 1) * sizeof *p->claims);
    SQ_EACH (row, criteria) {
        claim *c = &p->claims[p->claim_count++];
        const char *command = row->check.command;
        *c = (claim){.id = sq_or(row->id, ""),
                     .text = sq_or(row->text, ""),
                     .kind = row->kind ? row->kind : SQ_CHANGE};
        if (!sq_blank(command) && c->kind != SQ_MANUAL)
            c->command = spells_the_suite(p, command)
                             ? p->suite
                             : sq_secret_restore(p->pool, sq_trim(p->pool, command));
    }
}

static sq_check_result *run_on_head(proof *p, const claim *c, unsigned traits)
{
    const char *label = sq_fmt(p->pool, "%s on head%s", c->id, traits ? ", again" : "");
    sq_check_run run = {.tree = p->head,
                        .command = c->command,
                        .label = label,
                        .traits = traits | SQ_RUN_BUILT | SQ_RUN_TESTS};
    return share_of(p, c, run_command(p, &run));
}

void claims_run_on_head(proof *p)
{
    EACH_CLAIM (c, p)
        if (c->command)
            c->with_change = c->on_head = run_on_head(p, c, 0);
}

/* The program that the shell could not find on this machine, if that is why the check failed. */
static const char *missing_program(const proof *p, const claim *c)
{
    if (c->on_head->code != 127)
        return NULL;
    sq_list words = sq_split(p->pool, c->command, " \t\n;&|()");
    for (const char **word = words.items; *word; word++) {
        bool named = sq_contains(c->on_head->output, sq_fmt(p->pool, ": %s: not found", *word)) ||
                     sq_contains(c->on_head->output, sq_fmt(p->pool, ": %s: command not", *word));
        if (named && !strchr(*word, '/'))
            return *word;
    }
    return NULL;
}

static void judge_failure(proof *p, claim *c)
{
    const char *program = missing_program(p, c);
    const char *lacks = sq_join(p->pool, lacks_of(p, c->on_head, false).items, " ");
    lacks = *lacks ? sq_fmt(p->pool, ". %s", lacks) : "";
    c->output = c->on_head->output;
    if (program) {
        c->on_head = NULL;
        settle(p, c, SQ_UNPROVEN, "its check could not start: `%s` was not found%s", program,
               lacks);
    } else if (c->on_head->setup_failure) {
        c->on_head = NULL;
        settle(p, c, SQ_UNPROVEN, "its check could not run, because the set-up failed");
    } else if (!c->on_head->timed_out && run_on_head(p, c, SQ_RUN_AGAIN)->passed) {
        settle(p, c, SQ_UNPROVEN, "its check is flaky: it failed, then passed on the same commit");
    } else {
        settle(p, c, SQ_FAILED, "its check %s%s", result_words(p, c->on_head), lacks);
    }
}

static void judge_by_suite(proof *p, claim *c)
{
    if (p->outcome == SUITE_KEPT)
        settle(p, c, SQ_HOLDS, "no test that passes on the base fails here");
    else if (p->outcome == SUITE_BROKEN)
        settle(p, c, SQ_FAILED, "tests that pass on the base fail here");
    else if (p->outcome == SUITE_DOUBTED)
        settle(p, c, SQ_UNPROVEN, "it rests on the base's tests, which did not all run and pass");
    else
        settle(p, c, SQ_UNPROVEN, "it has no check, and the suite shows nothing");
}

static bool is_skipped(const sq_check_result *result)
{
    tally count = tally_of(result);
    return count.skipped && !count.passed && !count.failed && !count.unloaded && !result->timed_out;
}

static void judge_on_head(proof *p, claim *c)
{
    const sq_check_result *result = c->on_head;
    const char *written = result_voided_by(p, result, p->suite_on_base);
    bool is_suite = sq_eq(c->command, p->suite);
    if (is_suite && c->kind == SQ_KEEP) /* which may have been red before */
        judge_by_suite(p, c);
    else if (is_skipped(result) && (result->passed || result->code == NOTHING_COLLECTED))
        settle(p, c, SQ_UNPROVEN, "its check runs no test but skipped ones: %s",
               name_skipped(p, sq_test_results_pair(p->pool, NULL, result->tests)));
    else if (!result->passed)
        judge_failure(p, c);
    else if (names_the_worktree(p, c->command))
        settle(p, c, SQ_UNPROVEN, "its check names the agent's worktree, which nobody else has");
    else if (written)
        settle(p, c, SQ_UNPROVEN, "its check is void: it changed %s while it ran", written);
    else if (sq_test_results_count(result->tests, SQ_TEST_FAILED))
        settle(p, c, SQ_UNPROVEN, "its check exits 0 although a test in it fails");
    else if (sq_test_results_known(result->tests) &&
             !sq_test_results_count(result->tests, SQ_TEST_PASSED))
        settle(p, c, SQ_UNPROVEN, "its check runs no test");
    else if (c->kind == SQ_KEEP)
        settle(p, c, SQ_HOLDS, "its check passes");
}

static bool runs_only_old_tests(const proof *p, const claim *c)
{
    if (!p->suite_on_base || !sq_test_results_count(c->with_change->tests, SQ_TEST_PASSED))
        return false;
    SQ_EACH (pair, sq_test_results_pair(p->pool, p->suite_on_base->tests, c->with_change->tests))
        if (sq_test_is(pair->after, SQ_TEST_PASSED) && !sq_test_is(pair->before, SQ_TEST_PASSED))
            return false;
    /* An old test may have gained a case, in its text or in a new file of data. */
    EACH_FILE (file, p)
        if (!only_adds_tests(p, file) || (file->kind == SQ_FILE_TEST && !file->new_syntax))
            return false;
    return true;
}

/* The words of the imports that the branch adds to its tests, if the failure on the base has them.
 */
static bool lacks_a_test_library(proof *p, const claim *c)
{
    const char *output = result_text(p, c->on_base);
    EACH_FILE (file, p) {
        if (!is_test_side(file) || !file->after)
            continue;
        if (!file->new_syntax)
            return true; /* which cannot be told */
        SQ_EACH (import, sq_outline(file->new_syntax, "import")) {
            sq_list words =
                sq_split(p->pool, sq_span_text(file->new_syntax, import), " \t\r\n'\"`(){},;=.:/");
            for (const char **word = words.items; *word; word++)
                if (!has_word(file->before, *word) && has_word(output, *word) &&
                    !sq_among(*word, SQ_STRINGS("import", "from", "require")) &&
                    !names_a_file(p, *word))
                    return true;
        }
    }
    return false;
}

void judge_on_base(proof *p, claim *c)
{
    if ((!c->is_test || c->may_mend) && judge_as_mended_test(p, c) &&
        !(c->is_test && c->on_base->passed))
        return;
    const char *tree = tree_base_with_new_tests(p);
    /* The change may only mend an old test. */
    c->narrowed = c->narrowed && !run_check(p, c, tree, "base + new tests")->passed;
    c->on_base = run_check(p, c, tree, "base + new tests");
    /* To a `text` criterion, a new example is the change and not a test of it. */
    if (c->on_base->passed && c->kind == SQ_CHANGE)
        c->on_base = run_check(p, c, tree_base_with_new_examples(p), "base + new examples");
    /* A new test that does not compile or load there takes its old neighbours with it. */
    if (!c->written && result_never_loaded(p, c, tree, c->on_base) && runs_only_old_tests(p, c))
        c->on_base = run_check(p, c, p->base, "base");
    if (c->on_base->passed && sq_test_results_count(c->on_base->tests, SQ_TEST_FAILED)) {
        settle(p, c, SQ_UNPROVEN,
               "its check cannot fail: without the change, it exits 0 although a test in it fails");
    } else if (c->is_test && result_is_as_good(c, c->on_base)) {
        c->kind = SQ_KEEP;
        settle(p, c, SQ_HOLDS, "%s",
               c->file ? "it passes without the change too, so it guards old behaviour"
                       : "the suite passes without the change too, so it guards old behaviour");
    } else if (result_is_as_good(c, c->on_base)) {
        settle(p, c, SQ_UNPROVEN, "its check also passes without the change");
        ask_reviewer(p,
                     "The check of %s passes on the base too. Did the criterion hold already, "
                     "or does the check miss it?",
                     c->id);
    } else if (c->kind == SQ_TEXT) {
        settle(p, c, SQ_PROVEN, "its check fails without the change and passes with it");
    } else if (change_alters_setup(p) && lacks_a_test_library(p, c) &&
               run_check(p, c, tree_base_with_new_dependencies(p), "base + new dependencies")
                   ->passed) {
        settle(p, c, SQ_UNPROVEN,
               "its check also passes without the change, once the new dependencies are there");
    } else {
        own_tests_find(p, c);
    }
}

void judge_alone(proof *p, claim *c)
{
    claim alone = {.id = c->id,
                   .text = c->text,
                   .command = c->alone,
                   .alone = c->alone,
                   .kind = c->kind,
                   .is_test = true,
                   .file = c->file,
                   .written = c->written};
    alone.with_change = alone.on_head = run_on_head(p, &alone, 0);
    if (!result_is_as_good(c, alone.on_head))
        return;
    *c = alone;
    judge_on_base(p, c);
}

void claims_judge(proof *p)
{
    EACH_CLAIM (c, p) {
        if (c->status)
            continue;
        if (c->kind == SQ_MANUAL)
            settle(p, c, SQ_PENDING, "only a person can tell");
        else if (c->command)
            judge_on_head(p, c);
        else if (c->kind == SQ_KEEP)
            judge_by_suite(p, c);
        else
            settle(p, c, SQ_UNPROVEN, "%s",
                   p->step->job->written ? "no check is tied to it" : "no check was named for it");
    }
    EACH_CLAIM (c, p)
        c->narrowed = !c->status && may_narrow(p, c);
    EACH_CLAIM (c, p)
        if (!c->status)
            judge_on_base(p, c);
}

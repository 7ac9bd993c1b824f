/* The project's own suite: what did the branch do to the tests that were there? */
#include "proof.h"

static sq_finding *find(proof *p, sq_verdict ceiling, const char *text,
                        const sq_check_result *result)
{
    if (ceiling == SQ_NOT_MET)
        p->outcome = SUITE_BROKEN;
    else if (ceiling == SQ_NEEDS_VERIFICATION && p->outcome == SUITE_KEPT)
        p->outcome = SUITE_DOUBTED;
    sq_finding *finding = sq_step_finding(p->step, "tests", ceiling, "%s", text);
    return with_run(finding, p->suite, ceiling == SQ_READY ? NULL : result);
}

/* NULL if there are no such tests. */
static sq_finding *find_tests(proof *p, sq_verdict ceiling, sq_list tests, const char *what,
                              const sq_check_result *result)
{
    if (!tests.len)
        return NULL;
    sq_finding *finding =
        find(p, ceiling, sq_fmt(p->pool, "%s: %s.", what, name_some(p, tests)), NULL);
    finding->output = result ? failures_of(p, result, tests) : NULL;
    return finding;
}

static bool are_unloaded(const proof *p, sq_list titles, const sq_check_result *result)
{
    size_t count = 0;
    SQ_EACH_TEST (test, result->tests)
        count += test->broken && sq_among(sq_test_title(p->pool, test), titles.items);
    return count >= titles.len;
}

/* One file that does not load is one fault, however many tests it holds. */
static sq_finding *find_red(proof *p, sq_verdict ceiling, const comparison *tests, const char *what,
                            const sq_check_result *result)
{
    if (!tests->red.len || !tests->unloaded.len)
        return find_tests(p, ceiling, tests->red, what, result);
    return find_tests(p, ceiling, tests->unloaded,
                      sq_fmt(p->pool, "%s, because these do not build or load", what), result);
}

static bool is_green(const sq_check_result *result)
{
    return result->passed && !sq_test_results_count(result->tests, SQ_TEST_FAILED);
}

static bool anything_passes(const sq_check_result *result)
{
    if (sq_test_results_known(result->tests))
        return !result->timed_out && sq_test_results_count(result->tests, SQ_TEST_PASSED) > 0;
    return result->passed;
}

static sq_list files_that(const proof *p, bool (*test)(const proof *, const changed *), bool answer)
{
    sq_list paths = sq_list_new(p->pool);
    EACH_FILE (file, p)
        if (test(p, file) == answer)
            sq_list_add(&paths, file->path);
    return paths;
}

/* Nothing is believed to have turned red until it has done so twice. */
typedef struct trial {
    comparison tests;
    sq_list flaky;
    bool fails; /* as a whole, though it passed on the base */
    const sq_check_result *result;
} trial;

static trial try_suite(proof *p, const char *tree, const char *name)
{
    const sq_check_result *base = p->suite_on_base, *first = run_suite(p, tree, name, 0);
    trial outcome = {.tests = compare_runs(p, base, first),
                     .flaky = sq_list_new(p->pool),
                     .fails = base->passed && !first->passed,
                     .result = first};
    if (!outcome.fails && !outcome.tests.red.len && !outcome.tests.new_red.len)
        return outcome;
    const sq_check_result *second = run_suite(p, tree, name, SQ_RUN_AGAIN);
    comparison again = compare_runs(p, base, second);
    keep_repeated(p, &outcome.tests, &again, &outcome.flaky);
    if (outcome.fails && second->passed && !outcome.flaky.len)
        sq_list_add(&outcome.flaky, p->suite);
    /* Two runs that each lose another test are flaky, and not a failure of the whole. */
    outcome.fails &=
        !second->passed && !(outcome.flaky.len && (again.red.len || again.new_red.len));
    return outcome;
}

void suite_run_on_base(proof *p)
{
    if (!p->suite)
        return;
    p->suite_on_base = run_suite(p, p->base, "base", SQ_RUN_BASELINE);
    if (!p->suite_on_base->cached || is_green(p->suite_on_base))
        return;
    /* What failed then may pass now, with a service started, and must not excuse the branch. */
    p->suite_on_base = run_suite(p, p->base, "base", SQ_RUN_AGAIN);
    if (p->suite_on_base->cached && is_green(p->suite_on_base))
        p->suite_on_base = run_suite(p, p->base, "base", SQ_RUN_AGAIN | SQ_RUN_UNCACHED);
}

/* What was green on the base when it was cached may be red there now, for want of a service. */
static trial try_head(proof *p)
{
    trial head = try_suite(p, p->head, "head");
    if (!p->suite_on_base->cached || (!head.tests.red.len && !head.fails))
        return head;
    sq_check_result *now = run_suite(p, p->base, "base", SQ_RUN_AGAIN);
    if (is_green(now))
        return head;
    p->suite_on_base = now;
    return try_suite(p, p->head, "head");
}

static bool base_lists_every_test(const proof *p)
{
    const sq_test_results *results = p->suite_on_base->tests;
    SQ_EACH_TEST (test, results)
        if (test->broken && sq_test_is(test, SQ_TEST_FAILED))
            return false;
    return p->suite_on_base->passed || (sq_test_results_known(results) && !results->partial);
}

static bool surely_fails_anew(const proof *p, const trial *head)
{
    return head->tests.new_red.len && base_lists_every_test(p) && !head->result->passed;
}

/* These are the branch's fault, but no old behaviour's. */
static void report_new_failures(proof *p, const trial *head)
{
    sq_list titles = head->tests.new_red;
    suite_outcome before = p->outcome;
    bool surely_new = surely_fails_anew(p, head);
    const char *what = are_unloaded(p, titles, head->result)
                           ? "Test files that the base did not run do not build or load"
                           : "Tests that the base did not run fail here";
    sq_finding *finding =
        find_tests(p, surely_new ? SQ_NOT_MET : SQ_NEEDS_VERIFICATION, titles, what, head->result);
    with_lacks(p, head->tests.red.len ? NULL : finding, head->result, false);
    p->outcome = before;
    p->echoes.of_new_failures = finding;
    p->echoes.new_failures = titles;
}

static void report_failures(proof *p, const trial *head)
{
    const comparison *tests = &head->tests;
    const sq_check_result *result = head->result;
    sq_finding *finding =
        find_red(p, SQ_NOT_MET, tests, "Tests that pass on the base fail here", result);
    if (tests->new_red.len)
        report_new_failures(p, head);
    else if (head->fails && !finding)
        finding = find(p, SQ_NOT_MET,
                       sq_fmt(p->pool, "The suite passes on the base, and here it %s.",
                              result_words(p, result)),
                       result);
    with_lacks(p, finding, result, false);
    if (tests->unloaded.len || !tests->red.len)
        p->echoes.of_unloaded = finding;
}

/* A failure that is the machine's or the base's, and that no repair of the branch can mend. */
static sq_finding *find_unrunnable(proof *p, const char *text, const sq_check_result *result)
{
    sq_finding *finding = find(p, SQ_NEEDS_VERIFICATION, text, result);
    for_a_person(finding);
    return with_lacks(p, finding, result, !is_green(result));
}

/* With no name to go by, a known failure cannot be told from one that the branch adds. */
static void advise_on_nameless(const proof *p, sq_finding *finding)
{
    advise(p, finding,
           "verify.knownFailing needs the names of tests. Let the suite write TAP or "
           "JUnit XML, or set commands.test to a command that passes on the base; then "
           "run this again.");
}

static void report_unlisted(proof *p, sq_test_pairs pairs, const sq_check_result *result)
{
    sq_list titles = labels_of(p, pairs);
    const char *what = are_unloaded(p, titles, result) ? "Test files that do not build or load"
                                                       : "Tests that fail";
    const char *text = sq_fmt(p->pool, "%s on the base and here, and so guard nothing: %s.", what,
                              name_some(p, titles));
    known_advise(p, find_unrunnable(p, text, result), pairs, result);
}

static bool is_cut_short(const proof *p, const sq_check_result *result)
{
    return result->timed_out ||
           (sq_test_results_partial(result->tests) && !known_to_stop(p, result));
}

static void report_still_red(proof *p, sq_test_pairs pairs, const sq_check_result *result)
{
    sq_test_pairs unlisted = known_sift(p, pairs, false), listed = known_sift(p, pairs, true);
    find_tests(p, SQ_READY, labels_of(p, listed),
               "Tests that already fail on the base, as verify.knownFailing says", NULL);
    if (unlisted.len)
        report_unlisted(p, unlisted, result);
    else if (listed.len && p->outcome != SUITE_BROKEN && is_cut_short(p, result))
        advise(p,
               find_unrunnable(p,
                               "The suite does not get to its end, on the base or here, so the "
                               "tests after the known failures guard nothing.",
                               result),
               "Set commands.test to a command that goes on after a failure, or that leaves those "
               "tests out; then run this again.");
}

static void report_head(proof *p, const trial *head)
{
    const comparison *tests = &head->tests;
    bool fails_on_both = !head->result->passed && !p->suite_on_base->passed;
    report_failures(p, head);
    if (tests->skips.len) {
        const char *text = sq_fmt(p->pool, "Tests that ran on the base are skipped: %s.",
                                  name_skipped(p, tests->skips));
        with_test_changes(p, find(p, SQ_NEEDS_VERIFICATION, text, NULL));
    }
    /* A runner that stops at a failure leaves tests out, and that failure is the news. */
    bool stops_at_new = surely_fails_anew(p, head) && sq_test_results_partial(head->result->tests);
    if (p->outcome != SUITE_BROKEN && !stops_at_new)
        for_a_person(with_test_changes(
            p,
            find_tests(p, SQ_NEEDS_VERIFICATION, tests->gone,
                       "Tests that ran on the base were removed or no longer run", head->result)));
    if (tests->new_skipped.len)
        ask_reviewer(p, "These new tests are skipped or expected to fail: %s. Is work left undone?",
                     name_some(p, tests->new_skipped));
    report_still_red(p, tests->still_red, head->result);
    if (fails_on_both && !tests->still_red.len && !tests->new_red.len && !tests->red.len &&
        !head->flaky.len)
        advise_on_nameless(
            p, find_unrunnable(
                   p, "The suite fails on the base and here, and names no test that fails.",
                   head->result));
}

static void report_flaky(proof *p, sq_list flaky)
{
    find_tests(p, SQ_READY, flaky, "Flaky (failed, then passed on the same commit)", NULL);
    if (flaky.len)
        ask_reviewer(p, "These are flaky: %s. Could the change be the cause?", name_some(p, flaky));
    sq_json *names = sq_json_need_arr(p->details, "flaky");
    for (size_t i = 0; i < flaky.len; i++)
        sq_json_push_str(names, flaky.items[i]);
}

/* A test that is marked as a known failure may fail for passing, once its bug is mended. */
static bool only_known_failures_are_red(const proof *p, const comparison *tests)
{
    size_t known = 0;
    SQ_EACH_TEST (test, p->suite_on_base->tests)
        known += sq_test_is(test, SQ_TEST_SKIPPED) &&
                 sq_among(sq_test_title(p->pool, test), tests->new_red.items);
    return known && known == tests->new_red.len;
}

static bool rewrites_unread_tests(const proof *p, const changed *file)
{
    return !file->old_syntax && rewrites_tests(p, file);
}

/* Returns whether every altered test that can be read was tried under faults. */
static bool try_old_tests(proof *p, sq_list gone)
{
    const char *tree = tree_head_with_old_tests(p);
    if (!tree || p->outcome == SUITE_BROKEN || !files_that(p, only_adds_tests, false).len)
        return false;
    trial old = try_suite(p, tree, "head + old tests");
    if (old.flaky.len)
        report_flaky(p, old.flaky);
    sq_finding *finding = find_red(p, SQ_NEEDS_VERIFICATION, &old.tests,
                                   "Tests no longer pass as the base wrote them", old.result);
    if (!finding && old.fails && !only_known_failures_are_red(p, &old.tests))
        finding = find(p, SQ_NEEDS_VERIFICATION, "The suite no longer passes as the base wrote it.",
                       old.result);
    if (!finding && p->outcome == SUITE_KEPT)
        finding = find_tests(p, SQ_NEEDS_VERIFICATION, old.tests.gone,
                             "Tests no longer run as the base wrote them", old.result);
    for_a_person(with_test_changes(p, finding));
    sq_list rewritten = files_that(p, rewrites_unread_tests, true);
    if (!finding && rewritten.len)
        ask_reviewer(p,
                     "Old test lines were changed or removed in %s. The old tests still pass; "
                     "do the new ones assert as much?",
                     name_some(p, rewritten));
    return !finding && judge_old_assertions(p, tree, old.result, gone);
}

static bool alters_an_old_test(const proof *p, const changed *file)
{
    return file->kind != SQ_FILE_TEST_CONFIG && (file->git->before.mode || file->git->twin) &&
           rewrites_tests(p, file);
}

static void assume_the_worse(proof *p, bool read_tests_are_judged)
{
    find(p, SQ_READY,
         "Only the suite's exit code is known. To have it compared test by test, let it write TAP "
         "or JUnit XML.",
         NULL);
    sq_list paths = sq_list_new(p->pool);
    EACH_FILE (file, p)
        if (alters_an_old_test(p, file) && !(read_tests_are_judged && file->old_syntax))
            sq_list_add(&paths, file->path);
    for_a_person(with_test_changes(
        p, find_tests(p, SQ_NEEDS_VERIFICATION, paths,
                      "With only an exit code to go by, tests may have been removed or "
                      "skipped in",
                      NULL)));
}

static bool base_has_tests(proof *p)
{
    sq_tree_entry *files;
    size_t count;
    if (p->suite_on_base->tests && p->suite_on_base->tests->count)
        return true;
    p->halted = p->halted || p->checkout->files(p->checkout, p->base, &files, &count) < 0;
    for (size_t i = 0; !p->halted && i < count; i++)
        if (sq_file_kind_of(p->commands, files[i].path) == SQ_FILE_TEST)
            return true;
    return false;
}

/* With nothing to compare with, only a suite that is whole and green shows anything. */
static void judge_without_base(proof *p)
{
    const sq_check_result *head = p->suite_on_head;
    bool untouched =
        !base_has_tests(p) || !files_that(p, only_adds_tests, false).len || only_mends_tests(p);
    if (is_green(head) && anything_passes(head) && untouched) {
        find(p, SQ_READY, "No test passes on the base, and all pass here.", NULL);
        return;
    }
    const sq_check_result *shown = is_green(head) ? p->suite_on_base : head;
    const char *text = "The suite could not run: no test passes on the base, so there is nothing "
                       "to compare with.";
    if (is_green(head) && !anything_passes(head))
        text = "The suite runs no test. Set commands.test to a command that does.";
    else if (!sq_test_results_known(p->suite_on_base->tests) && !p->suite_on_base->setup_failure)
        text = sq_fmt(p->pool,
                      "The suite could not run, or was red already: on the base it %s, and only "
                      "its exit code is known.",
                      result_words(p, p->suite_on_base));
    sq_finding *finding = find_unrunnable(p, text, shown);
    sq_test_pairs unlisted =
        known_sift(p, compare_runs(p, p->suite_on_base, head).still_red, false);
    if (anything_passes(head) && unlisted.len && !head->setup_failure)
        known_advise(p, finding, unlisted, head);
    else if (!head->passed && !sq_test_results_known(head->tests) && !head->setup_failure)
        advise_on_nameless(p, finding);
    else if (!is_green(head))
        advise(p, finding, "Mend what it lacks, or set commands.test; then run this again.");
    p->outcome = SUITE_UNKNOWN;
}

/* If all the base's tests are known to fail, the branch's own can still show something. */
static bool is_comparable(const proof *p)
{
    return anything_passes(p->suite_on_base) ||
           (known_covers(p, p->suite_on_base) && anything_passes(p->suite_on_head));
}

void judge_suite(proof *p)
{
    if (!p->suite) {
        for_a_person(sq_step_finding(p->step, "tests", SQ_NEEDS_VERIFICATION,
                                     "No test suite was found. Name one as commands.test in "
                                     ".sequant/settings.json."));
        return;
    }
    p->outcome = SUITE_KEPT;
    trial head = {0};
    bool judged = false;
    if (is_comparable(p))
        head = try_head(p);
    if (head.result && is_comparable(p)) {
        report_head(p, &head);
        if (head.flaky.len)
            report_flaky(p, head.flaky);
        judged = try_old_tests(p, head.tests.gone);
    } else {
        judge_without_base(p);
        judged = only_mends_tests(p);
    }
    if (p->outcome != SUITE_UNKNOWN && !sq_test_results_known(p->suite_on_base->tests) &&
        !sq_test_results_known(p->suite_on_head->tests))
        assume_the_worse(p, judged);
    const char *written = result_voided_by(p, p->suite_on_head, p->suite_on_base);
    if (written)
        find(p, SQ_NEEDS_VERIFICATION,
             sq_fmt(p->pool, "The suite's result is void: it changed %s while it ran.", written),
             NULL);
}

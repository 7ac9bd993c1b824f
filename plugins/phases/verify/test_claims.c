/* Making a claim of each new test, and finding the cheapest command that is seen to run it: one for
 * all new tests, else one for its file, else the suite. */
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "new_tests.h"

typedef struct maker {
    proof *p;
    sq_map *red_on_base;  /* a set of titles */
    new_tests unplaced;   /* files that do not pass alone, and that the suite does not name */
    double seconds_spent; /* on finding out whether it runs them */
} maker;

/* The run of all the new tests of one project. */
typedef struct batch {
    const char *command;
    const sq_check_result *result; /* NULL if there is no command */
} batch;

static size_t count_of(reported_tests reports, enum sq_test_status status)
{
    size_t count = 0;
    SQ_EACH (report, reports)
        count += sq_test_is(report, status);
    return count;
}

static bool is_sound(reported_tests reports)
{
    return reports.len && !count_of(reports, SQ_TEST_FAILED);
}

static const sq_check_result *run_new(proof *p, const char *command)
{
    return run_command(p, &(sq_check_run){.tree = p->head,
                                          .command = command,
                                          .label = "new tests on head",
                                          .traits = SQ_RUN_BUILT | SQ_RUN_TESTS});
}

static claim *add_claim(maker *m, const char *text, const char *command)
{
    proof *p = m->p;
    size_t number = p->claim_count - p->step->job->criteria.len + 1;
    claim *c = &p->claims[p->claim_count++];
    *c = (claim){.id = sq_fmt(p->pool, "T-%zu", number),
                 .text = sq_text_line(p->pool, text),
                 .command = command,
                 .alone = command,
                 .kind = SQ_CHANGE,
                 .is_test = true};
    return c;
}

/* An old test that is skipped, or red on both sides, is for the suite's comparison to report. */
static void claim_test(maker *m, new_test *test, const char *command, reported_tests reports)
{
    reported_tests share = {0};
    bool was_red = false;
    SQ_EACH (report, reports) {
        bool is_old_failure = sq_map_has(m->red_on_base, sq_test_title(m->p->pool, report));
        was_red |= is_old_failure;
        if (!is_old_failure || !sq_test_is(report, SQ_TEST_FAILED))
            SQ_APPEND(m->p->pool, &share, report);
    }
    if (reports.len && count_of(share, SQ_TEST_SKIPPED) == share.len &&
        (test->is_edited || !share.len))
        return;
    claim *c = add_claim(m, new_test_title(m->p, test), command);
    c->file = test->file;
    c->written = test->span;
    c->share = share;
    c->may_mend = reports.len ? was_red : test->is_edited;
    if (command != m->p->suite)
        c->alone = sq_or(tests_command(m->p, (new_tests){&test, 1}), command);
}

/* It must not ride on a suite that passes without it. */
static void claim_unrun(maker *m, const new_test *test, const char *command)
{
    proof *p = m->p;
    const sq_check_result *alone = command ? run_new(p, command) : NULL;
    claim *c = add_claim(m, new_test_title(p, test), command);
    c->file = test->file;
    c->output = alone ? alone->output : NULL;
    settle(p, c, SQ_UNPROVEN, "no suite runs it, and %s",
           alone ? sq_fmt(p->pool, "alone it %s", result_words(p, alone))
                 : "there is no known way to run it alone");
}

/* Its tests could not be told apart by name. */
static void claim_file(maker *m, const batch *all, new_test *whole, bool has_named_tests)
{
    proof *p = m->p;
    reported_tests reports = reported_of_file(p, whole->file, all->result);
    if (!has_named_tests && is_sound(reports) && count_of(reports, SQ_TEST_PASSED)) {
        claim_test(m, whole, all->command, reports);
        return;
    }
    const char *command = tests_command(p, (new_tests){&whole, 1});
    const sq_check_result *alone = command ? run_new(p, command) : NULL;
    bool passes = alone && alone->passed &&
                  (!sq_test_results_known(alone->tests) ||
                   sq_test_results_count(alone->tests, SQ_TEST_PASSED));
    /* It may fail alone only for want of what the suite's own command provides. */
    bool is_to_blame = alone && !alone->passed && p->suite && !p->suite_on_head->passed &&
                       p->suite_on_base->passed;
    reports = reported_of_file(p, whole->file, p->suite_on_head);
    if (passes || (is_to_blame && !is_sound(reports)))
        claim_test(m, whole, command, (reported_tests){0});
    else if (reports.len)
        claim_test(m, whole, p->suite, reports);
    else
        SQ_APPEND(p->pool, &m->unplaced, whole);
}

static bool suite_names_tests_of(const proof *p, const changed *file)
{
    SQ_EACH (report, reported_of_file(p, file, p->suite_on_head))
        if (report->file && !sq_ends(report->name, sq_path_name(file->path)))
            return true;
    return false;
}

/* `in_suite` is what the suite says of it. Returns false if no run names it. */
static bool claim_by_name(maker *m, const batch *all, new_test *test, reported_tests in_suite)
{
    const proof *p = m->p;
    bool suite_agrees =
        in_suite.len ? count_of(in_suite, SQ_TEST_FAILED) : !p->suite || !p->suite_on_head->passed;
    if (is_sound(test->reports) || (test->reports.len && suite_agrees))
        claim_test(m, test, all->command, test->reports);
    else if (in_suite.len)
        claim_test(m, test, p->suite, in_suite);
    else if (test->reports.len && !test->is_edited && suite_names_tests_of(p, test->file))
        claim_unrun(m, test, tests_command(p, (new_tests){&test, 1}));
    else
        return false;
    return true;
}

static void claim_batch(maker *m, new_tests tests, const char *command)
{
    proof *p = m->p;
    batch all = {command, command ? run_new(p, command) : NULL};
    reported_tests *in_suite = sq_alloc(p->pool, tests.len * sizeof *in_suite);
    tests_match(p, tests, p->suite_on_head);
    for (size_t i = 0; i < tests.len; i++)
        in_suite[i] = tests.items[i]->reports;
    tests_match(p, tests, all.result);
    for (size_t i = 0, named = 0, unnamed = 0; i < tests.len; i++) {
        new_test *test = tests.items[i];
        if (claim_by_name(m, &all, test, in_suite[i]))
            named++;
        else
            unnamed++;
        if (i + 1 < tests.len && tests.items[i + 1]->file == test->file)
            continue;
        if (unnamed)
            claim_file(m, &all, whole_file_of(p, test), named > 0);
        named = unnamed = 0;
    }
}

/* By owner, or by file. */
static void claim_groups(maker *m, new_tests tests, bool by_file)
{
    sq_pool *pool = m->p->pool;
    sq_map *groups = sq_map_new(pool);
    SQ_EACH (test, tests) {
        const char *key =
            by_file ? test->file->path : sq_fmt(pool, "%p", (const void *)test->owner);
        if (!sq_map_has(groups, key))
            sq_map_set(groups, key, SQ_NEW(pool, new_tests));
        new_tests *group = sq_map_get(groups, key);
        SQ_APPEND(pool, group, test);
    }
    for (const char **key = sq_map_keys(pool, groups).items; *key; key++) {
        const new_tests *group = sq_map_get(groups, *key);
        const char *command = tests_command(m->p, *group);
        if (!command && group->items[0]->owner && !by_file)
            claim_groups(m, *group, true);
        else
            claim_batch(m, *group, command);
    }
}

/* A test may have gained a case in a file of data or in an example, or may have been red. */
static const char *other_tests(const maker *m)
{
    const proof *p = m->p;
    sq_list names = sq_list_new(p->pool);
    SQ_EACH_TEST (test, p->suite_on_head->tests)
        if (sq_test_is(test, SQ_TEST_PASSED) &&
            sq_map_has(m->red_on_base, sq_test_title(p->pool, test)))
            sq_list_add(&names, sq_test_title(p->pool, test));
    if (names.len || (p->suite_on_head->passed && !p->suite_on_base->passed))
        return "The tests that fail on the base and pass here";
    EACH_FILE (file, p)
        if (file->after && file->kind == SQ_FILE_TEST && !sq_path_holds_test_cases(file->path))
            return sq_fmt(p->pool, "The tests that use %s", file->path);
    EACH_FILE (file, p)
        if (file->before && examples_graft(p, file, file->before, file->after) != file->before)
            return sq_fmt(p->pool, "The examples in %s", file->path);
    return NULL;
}

static void claim_suite(maker *m, const char *text)
{
    proof *p = m->p;
    reported_tests green = {0};
    SQ_EACH_TEST (test, p->suite_on_head->passed ? NULL : p->suite_on_head->tests)
        if (sq_test_is(test, SQ_TEST_PASSED))
            SQ_APPEND(p->pool, &green, (sq_test *)test);
    if (!text || (!p->suite_on_head->passed && !green.len))
        return;
    claim *c = add_claim(m, text, p->suite);
    c->share = green;
    c->may_mend = !p->suite_on_base->passed;
}

/* False only if the suite is seen to end the same when the file does not parse. */
static bool suite_may_run(maker *m, const new_test *whole)
{
    enum { SECONDS_MOST = 60 };
    proof *p = m->p;
    if (!p->suite)
        return false;
    const sq_check_result *usual = p->suite_on_head;
    if ((!usual->passed && !tally_of(usual).passed) || m->seconds_spent > SECONDS_MOST)
        return true;
    const char *name = sq_fmt(p->pool, "head, with %s broken", whole->file->path);
    const sq_check_result *broken =
        run_suite(p, tree_poisoned(p, whole->file), name, SQ_RUN_MAY_FAIL);
    m->seconds_spent += broken->seconds;
    return broken->passed != usual->passed || tally_of(broken).passed != tally_of(usual).passed ||
           tally_of(broken).unloaded != tally_of(usual).unloaded;
}

/* An old file that never ran here, such as a browser's tests, is no fault of this change. */
static void claim_outside_the_suite(maker *m, new_test *whole, const char *command)
{
    proof *p = m->p;
    sq_check_run on_base = {.tree = p->base,
                            .command = command,
                            .label = "changed tests on base",
                            .traits = SQ_RUN_BUILT | SQ_RUN_TESTS | SQ_RUN_MAY_FAIL};
    sq_list path = sq_list_new(p->pool);
    sq_list_add(&path, whole->file->path);
    if (!whole->is_edited && !whole->file->git->twin)
        claim_unrun(m, whole, command);
    else if (command && !run_new(p, command)->passed && run_command(p, &on_base)->passed)
        claim_test(m, whole, command, (reported_tests){0});
    else
        sq_step_finding(p->step, "proof", SQ_READY,
                        "The changed tests of %s show nothing: no suite runs them, and they do not "
                        "pass alone.",
                        name_some(p, path));
}

/* Returns the paths of those that only the whole suite can run. */
static sq_list claim_unplaced(maker *m)
{
    proof *p = m->p;
    sq_list paths = sq_list_new(p->pool);
    SQ_EACH (whole, m->unplaced) {
        const char *command = tests_command(p, (new_tests){&whole, 1});
        if ((whole->is_edited && !command) || suite_may_run(m, whole))
            sq_list_add(&paths, whole->file->path);
        else
            claim_outside_the_suite(m, whole, command);
    }
    return paths;
}

bool tests_are_claims(const proof *p)
{
    SQ_EACH (row, p->step->job->criteria)
        if (row->check.command && !sq_eq(row->check.from, "issue"))
            return false;
    return p->step->job->written;
}

void test_claims_add(proof *p)
{
    maker m = {p, .red_on_base = sq_map_new(p->pool)};
    new_tests tests = new_tests_find(p);
    tests_find_owners(p, tests);
    p->shared_runs = sq_map_new(p->pool);
    size_t stated = p->claim_count;
    /* Each test makes one at most, and so does the suite. */
    p->claims = sq_resize(p->pool, p->claims, (stated + tests.len + 1) * sizeof *p->claims);
    SQ_EACH_TEST (test, p->suite ? p->suite_on_base->tests : NULL)
        if (sq_test_is(test, SQ_TEST_FAILED))
            sq_map_set(m.red_on_base, sq_test_title(p->pool, test), NULL);
    claim_groups(&m, tests, false);
    sq_list rest = claim_unplaced(&m);
    if (p->suite && rest.len)
        claim_suite(&m, sq_text_clip(p->pool, sq_join(p->pool, rest.items, ", "), 300));
    else if (p->suite && p->claim_count == stated)
        claim_suite(&m, other_tests(&m));
}

static bool is_all_pinned(const proof *p)
{
    sq_json *lines = sq_json_arr(p->details, "lines");
    SQ_JSON_EACH (row, lines)
        if (!sq_json_is(row, "state", "pinned"))
            return false;
    return sq_json_len(lines) > 0;
}

static const char *tree_without_code(proof *p)
{
    sq_tree_entry *entries = sq_alloc(p->pool, (p->file_count + 1) * sizeof *entries);
    size_t count = 0;
    EACH_FILE (file, p)
        if (file->kind != SQ_FILE_SOURCE)
            entries[count++] = file->git->after;
    return tree_edit(p, tree_base_with_new_tests(p), entries, count);
}

/* One that rests on a template or on data may pass whatever the code does. */
static bool proves_code(proof *p, const claim *c)
{
    if (c->status != SQ_PROVEN)
        return false;
    const sq_json *how = sq_json_find(sq_json_arr(p->details, "proofs"), "criterion", c->id);
    if (c->kind != SQ_TEXT && !sq_json_is(how, "rule", "data"))
        return true;
    const char *tree = tree_without_code(p);
    return tree && !result_is_as_good(c, run_check(p, c, tree, "head - code"));
}

void test_claims_conclude(proof *p)
{
    sq_list code = sq_list_new(p->pool);
    EACH_FILE (file, p)
        if (file->code_differs && !sq_path_is_vendored(file->path))
            sq_list_add(&code, file->path);
    if (!code.len)
        return;
    EACH_CLAIM (c, p)
        if (c->status == SQ_FAILED || (c->is_test && c->status == SQ_UNPROVEN) || proves_code(p, c))
            return;
    if (p->suite && !p->suite_on_head->passed && !tally_of(p->suite_on_head).passed) {
        sq_step_finding(p->step, "proof", SQ_NEEDS_VERIFICATION,
                        "Nothing proves the change to %s while the suite fails.",
                        name_some(p, code));
        return;
    }
    sq_step_finding(
        p->step, "proof", SQ_NEEDS_VERIFICATION,
        "No test fails without the change to %s, so nothing proves it. %s", name_some(p, code),
        is_all_pinned(p) ? "Tests pin every changed line, as they would in a refactoring. If "
                           "behaviour changes, add a test that shows it."
                         : "Add a test that does.");
}

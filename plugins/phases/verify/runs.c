/* Running things, and reading how they ended. */
#include "proof.h"

static sq_check_result *or_halt(proof *p, sq_check_result *result)
{
    if (result)
        return result;
    p->halted = true;
    result = sq_alloc(p->pool, sizeof *result);
    *result = (sq_check_result){.code = -1,
                                .output = "",
                                .key = "",
                                .modified = sq_list_new(p->pool).items,
                                .rewritten = sq_list_new(p->pool).items,
                                .lacks = sq_list_new(p->pool).items};
    return result;
}

sq_check_result *run_command(proof *p, const sq_check_run *run)
{
    /* Hundreds of claims may ask for one run, and each answer would be a copy. */
    const char *key = p->shared_runs && !(run->traits & SQ_RUN_UNCACHED)
                          ? sq_fmt(p->pool, "%s %u %d %zu %s", run->tree, run->traits, run->fault,
                                   run->output_limit, sq_digest(p->pool, run->command))
                          : NULL;
    sq_check_result *result = key ? sq_map_get(p->shared_runs, key) : NULL;
    if (result)
        return result;
    result = or_halt(p, p->halted ? NULL : p->checkout->run(p->checkout, run));
    if (key) {
        sq_check_result *again = SQ_NEW(p->pool, sq_check_result);
        *again = *result;
        again->cached = true;
        sq_map_set(p->shared_runs, key, again);
    }
    return result;
}

sq_check_result *run_build(proof *p, const char *tree, unsigned traits)
{
    return or_halt(p, p->halted ? NULL : p->checkout->build(p->checkout, tree, traits));
}

sq_check_result *run_suite(proof *p, const char *tree, const char *name, unsigned traits)
{
    const char *again = traits & SQ_RUN_AGAIN ? ", again" : "";
    return run_command(p, &(sq_check_run){.tree = tree,
                                          .command = p->suite,
                                          .label = sq_fmt(p->pool, "suite on %s%s", name, again),
                                          .traits = traits | SQ_RUN_BUILT | SQ_RUN_TESTS});
}

/* For a check that has passed on head, which shows that the machine is not why it fails here. */
sq_check_result *run_check(proof *p, const claim *c, const char *tree, const char *name)
{
    sq_check_run run = {.tree = tree_for_check(p, c, tree),
                        .command = c->command,
                        .label = sq_fmt(p->pool, "%s on %s", c->id, name),
                        .traits = SQ_RUN_BUILT | SQ_RUN_TESTS | SQ_RUN_MAY_FAIL};
    /* Broken code may loop for ever, and need not be given the whole of verify.timeout for that. */
    double enough = 30 + 10 * c->on_head->seconds + 10 * run_build(p, p->head, 0)->seconds +
                    (p->suite_on_head ? 2 * p->suite_on_head->seconds : 0);
    if (enough < sq_setting_int(p->step->host, "verify.timeout"))
        run.timeout_seconds = (int)enough;
    sq_check_result *result = share_of(p, c, run_command(p, &run));
    if (share_was_cut_off(p, c, result)) {
        run.command = c->alone;
        result = share_of(p, c, run_command(p, &run));
    }
    if (!p->halted)
        p->checkout->keep(p->checkout, result);
    return result;
}

/* Tests that live in a new source file do not exist on the base, where a runner then exits 0. */
bool result_is_as_good(const claim *c, const sq_check_result *result)
{
    return result->passed && sq_test_results_count(result->tests, SQ_TEST_PASSED) >=
                                 sq_test_results_count(c->with_change->tests, SQ_TEST_PASSED);
}

const char *result_text(const proof *p, const sq_check_result *result)
{
    sq_buf text = sq_buf_new(p->pool);
    sq_buf_add(&text, result->output);
    SQ_EACH_TEST (test, result->tests)
        if (test->message && sq_test_is(test, SQ_TEST_FAILED))
            sq_buf_fmt(&text, "\n%s", sq_or(test->message, ""));
    return text.data;
}

bool result_never_loaded(proof *p, const claim *c, const char *tree, const sq_check_result *result)
{
    if (result->passed || result->timed_out)
        return false;
    if (result->setup_failure && !c->on_head->setup_failure)
        return true;
    SQ_EACH_TEST (test, result->tests)
        if (sq_test_is(test, SQ_TEST_FAILED) && !test->broken)
            return false;
    if (sq_test_results_count(result->tests, SQ_TEST_FAILED) ||
        (sq_test_results_known(c->on_head->tests) && !sq_test_results_known(result->tests)))
        return true;
    return tree && run_build(p, p->head, 0)->passed &&
           !run_build(p, tree_for_check(p, c, tree), SQ_RUN_MAY_FAIL)->passed;
}

static bool is_changed_source(const proof *p, const char *path)
{
    EACH_FILE (file, p)
        if (sq_eq(file->path, path))
            return file->kind == SQ_FILE_SOURCE && !sq_path_is_vendored(path);
    return false;
}

/* What `usual`, a run on the base, writes too is the project's habit and not the branch's doing.
 * Package managers refresh lockfiles; whether one is out of step is a gate's question. */
static bool is_excused(const proof *p, const char *path, const sq_check_result *usual)
{
    return sq_file_kind_of(p->commands, path) == SQ_FILE_LOCK ||
           (usual && !is_changed_source(p, path) && sq_among(path, usual->modified));
}

const char *result_voided_by(const proof *p, const sq_check_result *result,
                             const sq_check_result *usual)
{
    sq_list paths = sq_list_new(p->pool);
    for (const char *const *path = result->modified; *path; path++)
        if (!is_excused(p, *path, usual))
            sq_list_add(&paths, *path);
    /* Code that is swapped and then put back looks the same afterwards. */
    for (const char *const *path = result->rewritten; *path; path++)
        if (is_changed_source(p, *path) && !(usual && sq_among(*path, usual->rewritten)))
            sq_list_add_once(&paths, *path);
    return paths.len ? name_some(p, paths) : NULL;
}

const char *tree_edit(proof *p, const char *onto, const sq_tree_entry *entries, size_t count)
{
    const char *tree =
        p->halted || !count ? onto : p->checkout->edit(p->checkout, onto, entries, count);
    p->halted |= !tree;
    return tree ? tree : onto;
}

const char *tree_for_check(proof *p, const claim *c, const char *tree)
{
    return tree_edit(p, tree, p->idle_tests, c->narrowed ? p->idle_test_count : 0);
}

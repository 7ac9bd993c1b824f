/* A check that fails without the change and passes with it may still only look at the code, or
 * load it and never call it. Each step runs the checks that it concerns on one tree. */
#include "proof.h"

/* The open claims that a step concerns. */
typedef struct group {
    claim **items;
    size_t len;
} group;

static group group_new(const proof *p)
{
    return (group){sq_alloc(p->pool, (p->claim_count + 1) * sizeof(claim *)), 0};
}

/* Those whose check passes on `tree`; all of them if there is no such tree. */
static group passing(proof *p, group claims, const char *tree, const char *name)
{
    group passed = group_new(p);
    for (claim **c = claims.items; *c; c++)
        if (!(*c)->status && (!tree || run_check(p, *c, tree, name)->passed))
            passed.items[passed.len++] = *c;
    return passed;
}

static bool holds(group claims, const claim *wanted)
{
    for (claim **c = claims.items; *c; c++)
        if (*c == wanted)
            return true;
    return false;
}

/* Returns the claims whose checks do load the changed code. */
static group try_poison(proof *p, group open)
{
    const char *poisoned = tree_poisoned(p);
    group unmoved = passing(p, open, poisoned, "poisoned");
    group idle = passing(p, unmoved, unmoved.len ? tree_without_data(p) : NULL, "head - data");
    group loading = group_new(p);
    for (claim **c = open.items; *c; c++) {
        (*c)->runs_code = !holds(unmoved, *c);
        if ((*c)->runs_code)
            loading.items[loading.len++] = *c;
        else if (!holds(idle, *c) && !only_searches_documents(p, *c))
            ask_reviewer(p,
                         "The check of %s rests on changed data, templates or manifests and "
                         "runs no changed code. Does it show the behaviour?",
                         (*c)->id);
        else if (poisoned)
            settle(p, *c, SQ_UNPROVEN,
                   "its check never runs the changed code: it passes when that code cannot be "
                   "parsed");
        else
            settle(p, *c, SQ_UNPROVEN, "its check rests on documents alone, and runs no change");
    }
    return loading;
}

/* A test of an altered function, or of a constant, fails on the base for a missing name whenever
 * its file imports a new one. So look for another part of the change that the check needs. */
static bool needs_more_than_names(proof *p, const claim *c, const char *gutted)
{
    sq_list missing = sq_list_new(p->pool);
    sq_output_lacks_name(p->pool, result_text(p, c->on_base), &missing);
    const char *hollow = tree_hollow(p);
    if (hollow && !sq_eq(hollow, gutted)) {
        const sq_check_result *result = run_check(p, c, hollow, "hollow");
        bool unclear = !result->passed &&
                       (result_never_loaded(p, c, hollow, result) || result_lacks_name(p, result));
        if (!result->passed && !unclear)
            return true;
        sq_output_lacks_name(p->pool, result_text(p, result), &missing);
        const char *all = unclear ? tree_all_gutted(p) : NULL;
        if (all && !run_check(p, c, all, "gutted further")->passed)
            return true;
    }
    return calls_one_of(p, c, missing) || mutants_reach_a_value(p, c);
}

static bool failed_for_a_name(proof *p, const claim *c)
{
    return c->on_base->passed || result_lacks_name(p, c->on_base) ||
           result_never_loaded(p, c, tree_base_with_new_tests(p), c->on_base) ||
           probes_for_a_name(p, c);
}

/* A test that imports a new dependency fails on the base whatever it asserts. */
static void try_dependencies(proof *p, group loading)
{
    const char *tree = change_alters_setup(p) ? tree_base_with_new_dependencies(p) : NULL;
    for (claim **c = loading.items; *c && tree; c++) {
        sq_list names = sq_list_new(p->pool);
        bool in_a_test = false;
        sq_output_lacks_name(p->pool, result_text(p, (*c)->on_base), &names);
        EACH_FILE (file, p)
            in_a_test |=
                is_test_side(file) && file->after && has_any_word(file->after, names.items);
        if (in_a_test && result_is_as_good(*c, run_check(p, *c, tree, "base + new dependencies")))
            settle(p, *c, SQ_UNPROVEN,
                   "its check also passes without the change, once the new dependencies are there");
    }
}

/* A search can tell a line from its quotation, or look for what is gone. A linter calls nothing
 * either, so only a check that seems to read the source is held to this. */
static void try_inert(proof *p, group uncalled)
{
    for (claim **c = uncalled.items; *c; c++) {
        if ((*c)->status || !may_read_the_source(p, *c))
            continue;
        const char *tree = tree_inert(p);
        if (!tree || result_is_as_good(*c, run_check(p, *c, tree, "inert")))
            settle(p, *c, SQ_UNPROVEN,
                   "its check reads the changed code and never calls it: it passes when every "
                   "changed function aborts");
    }
}

static void try_gutting(proof *p, group loading)
{
    const char *gutted = loading.len ? tree_gutted(p) : NULL;
    group uncalled = passing(p, loading, gutted, "gutted");
    const char *quoted = uncalled.len ? tree_quoted(p) : NULL;
    for (claim **c = uncalled.items; *c && quoted; c++)
        if (!(*c)->on_base->passed && run_check(p, *c, quoted, "quoted")->passed)
            settle(p, *c, SQ_UNPROVEN,
                   "its check never calls the changed code: it passes when that code is only a "
                   "comment");
    bool has_functions = gutted || (uncalled.len && tree_all_gutted(p));
    for (claim **c = uncalled.items; *c && has_functions; c++)
        if (!(*c)->status && failed_for_a_name(p, *c) && !needs_more_than_names(p, *c, gutted))
            settle(p, *c, SQ_UNPROVEN,
                   "its check loads the new code and never calls it: it passes when every new "
                   "function aborts");
    try_inert(p, uncalled);
}

static bool all_pass_when_numb(proof *p, group claims, bool truthy)
{
    const char *tree = tree_numb(p, truthy);
    for (claim **c = claims.items; *c && tree; c++)
        if (!result_is_as_good(*c, run_check(p, *c, tree, "numb")))
            return false;
    return tree != NULL;
}

/* One criterion may ask no more than that a call returns, so the checks are judged together. */
static void try_numbing(proof *p, group loading)
{
    group open = group_new(p), callers = group_new(p);
    for (claim **c = loading.items; *c; c++) {
        if ((*c)->status)
            continue;
        open.items[open.len++] = *c;
        if (names_a_new_function(p, *c) && failed_for_a_name(p, *c))
            callers.items[callers.len++] = *c;
    }
    if (!callers.len || !all_pass_when_numb(p, open, false) || !all_pass_when_numb(p, open, true))
        return;
    for (claim **c = callers.items; *c; c++)
        settle(p, *c, SQ_UNPROVEN,
               "its check calls the new code and ignores what that does: it passes when every "
               "changed function returns at once, with any value");
}

/* Failing on every other tree proves nothing if the check passes only once, or only on these very
 * bytes. */
static void try_control(proof *p, group open)
{
    for (claim **at = open.items; *at; at++) {
        claim *c = *at;
        if (c->status)
            continue;
        const sq_check_result *result = run_control(p, c);
        if (result->passed) {
            settle(p, c, SQ_PROVEN, "its check fails without the change and passes with it");
            continue;
        }
        c->output = result->output;
        settle(p, c, SQ_UNPROVEN,
               "its check is flaky, or compares bytes: it fails once a comment is added to the "
               "code");
    }
}

void depth_judge(proof *p)
{
    group open = group_new(p);
    EACH_CLAIM (c, p)
        if (!c->status)
            open.items[open.len++] = c;
    if (!open.len)
        return;
    group loading = try_poison(p, open);
    try_dependencies(p, loading);
    try_gutting(p, loading);
    try_numbing(p, loading);
    try_control(p, open);
}

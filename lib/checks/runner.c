#include "lib/checks/runner.h"

#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/test_results.h>

#include "lib/checks/scratch.h"

static void release(void *runner)
{
    sq_pool_free(((sq_runner *)runner)->files_pool);
}

sq_runner *sq_runner_open(sq_pool *pool, const sq_host *host, sq_json *job, sq_error *err)
{
    sq_runner *runner = sq_alloc(pool, sizeof *runner);
    *runner = (sq_runner){
        .host = host,
        .job = job,
        .pool = pool,
        .err = err,
        .commands = sq_json_need_obj(job, "commands"),
        .git_dir = sq_json_str(job, "gitDir", ""),
        .base = sq_json_str(job, "base", ""),
        .fresh = sq_json_bool(job, "fresh", false),
        .lock = -1,
        .results = sq_json_new_obj(pool),
        .inputs = sq_json_new_obj(pool),
        .manifests = sq_json_new_obj(pool),
        .submodules = sq_json_new_obj(pool),
    };
    sq_trees_start(pool);
    sq_pool_defer(pool, release, runner);
    if (sq_scratch_take(runner) < 0 || sq_checkout_prefetch(runner) < 0)
        return NULL;
    const char *objects = sq_path(pool, runner->slot, "objects");
    /* They are quick to make again, and one that a power cut has torn would stay so. */
    if (sq_remove(objects, err) < 0)
        return NULL;
    runner->trees = sq_trees_open(pool, runner->git_dir, objects, err);
    return runner->trees ? runner : NULL;
}

static sq_check_result *result_of(const sq_runner *runner, const char *key, sq_json *record,
                                  bool cached)
{
    sq_check_result *result = sq_alloc(runner->pool, sizeof *result);
    *result = (sq_check_result){
        .passed = sq_json_bool(record, "passed", false),
        .code = sq_json_int(record, "code", -1),
        .timed_out = sq_json_bool(record, "timedOut", false),
        .cached = cached,
        .setup_broken_by_tree = sq_json_bool(record, "brokenByTree", false),
        .seconds = sq_json_num(record, "seconds", 0),
        .output = sq_json_str(record, "output", ""),
        .setup_failure = sq_json_str(record, "setupFailure", NULL),
        .modified = sq_json_strings(runner->pool, sq_json_arr(record, "modified")).items,
        .rewritten = sq_json_strings(runner->pool, sq_json_arr(record, "rewritten")).items,
        .lacks = sq_json_strings(runner->pool, sq_json_arr(record, "lacks")).items,
        .tests = sq_test_results_from_json(runner->pool, sq_json_obj(record, "tests")),
        .key = key,
    };
    int *reached =
        sq_alloc(runner->pool, (sq_json_len(sq_json_arr(record, "reached")) + 1) * sizeof(int));
    SQ_JSON_EACH (id, sq_json_arr(record, "reached"))
        reached[result->reached_count++] = (int)sq_json_as_int(id, 0);
    result->reached = reached;
    return result;
}

static bool lasts(const sq_check_run *run, const sq_json *record)
{
    if (sq_json_bool(record, "passed", false) || (run->traits & SQ_RUN_MAY_FAIL))
        return true;
    return (run->traits & SQ_RUN_BASELINE) && !sq_json_bool(record, "timedOut", false) &&
           sq_json_find(sq_json_path(record, "tests.tests"), "status", "passed");
}

static sq_json *not_run(const sq_runner *runner, const sq_check_run *run)
{
    const sq_test_results none = {0};
    return sq_json_make(runner->pool, "passed:b code:i output:s tests:j", false, 1,
                        "It was not run, because the set-up failed.",
                        run->traits & SQ_RUN_TESTS ? sq_test_results_to_json(runner->pool, &none)
                                                   : NULL);
}

/* Runs it in the checkout as it is, and keeps the result. */
static sq_json *run_here(sq_runner *runner, const char *key, const sq_check_run *run)
{
    sq_json *record =
        sq_setup_is_unsafe(runner) ? not_run(runner, run) : sq_execute(runner, run, 0);
    if (!record)
        return NULL;
    const char *failure = sq_json_str(runner->setup, "failure", NULL);
    sq_json_put(record, "setupFailure:s endedAt:l", failure, (int64_t)sq_clock_now_ms());
    sq_json_take(record, runner->setup, "brokenByTree");
    if (!(run->traits & SQ_RUN_UNCACHED))
        sq_cache_put(runner, key, record, !failure && lasts(run, record));
    return record;
}

static sq_check_run build_run(const sq_runner *runner, const char *tree, unsigned traits)
{
    return (sq_check_run){.tree = tree,
                          .command = sq_json_str(runner->commands, "build", NULL),
                          .label = "build",
                          .traits = traits & (SQ_RUN_AGAIN | SQ_RUN_MAY_FAIL)};
}

static bool is_build(const sq_runner *runner, const sq_check_run *run)
{
    return sq_eq(run->command, sq_json_str(runner->commands, "build", NULL));
}

/* One that throws its output away, as Go's does, only tells whether the tree compiles. */
static bool prepares_nothing(const sq_runner *runner, const char *build)
{
    sq_list chosen = sq_json_strings(runner->pool, sq_json_arr(runner->commands, "fromSettings"));
    return sq_blank(build) || (sq_contains(build, " -o /dev/null ") && !strpbrk(build, ";&|\n") &&
                               !sq_among("build", chosen.items));
}

static int enter(sq_runner *runner, const char *tree, unsigned traits)
{
    if (!sq_eq(runner->tree, tree) || (traits & SQ_RUN_AGAIN)) {
        runner->tree = NULL;
        runner->built = false;
        sq_snapshot_save(runner);
        runner->holds_base = false;
        if (sq_checkout_write(runner, tree) < 0 || sq_scratch_let(runner, tree) < 0 ||
            sq_setup_ensure(runner, tree) < 0 || sq_build_caches_refresh(runner) < 0)
            return -1;
        runner->tree = tree;
    }
    sq_check_run build = build_run(runner, tree, traits);
    if (!(traits & SQ_RUN_BUILT) || runner->built || prepares_nothing(runner, build.command))
        return 0;
    runner->built = true;
    return run_here(runner, sq_cache_key(runner, tree, &build), &build) ? 0 : -1;
}

const char *sq_runner_switch(sq_runner *runner, const char *tree, unsigned traits)
{
    tree = sq_trees_id(runner->trees, tree);
    return tree && enter(runner, tree, traits) == 0 ? runner->folder : NULL;
}

static sq_json *run_on(sq_runner *runner, const char *tree, const char *key,
                       const sq_check_run *run)
{
    if (enter(runner, tree, run->traits) < 0)
        return NULL;
    sq_json *record = run_here(runner, key, run);
    /* A build may bring generated files up to date. After any other change, start again. */
    if (is_build(runner, run))
        runner->built = true;
    else if (sq_json_len(sq_json_arr(record, "modified")))
        runner->tree = NULL;
    return record;
}

sq_check_result *sq_runner_run(sq_runner *runner, const sq_check_run *run)
{
    const char *tree = sq_trees_id(runner->trees, run->tree);
    if (!tree)
        return NULL;
    const char *key = sq_cache_key(runner, tree, run);
    bool wanted = !(run->traits & SQ_RUN_UNCACHED);
    /* Issues that start together all want the base's result: one runs it, and the rest wait. */
    int turn = -1;
    if (wanted && !runner->fresh && sq_eq(tree, sq_trees_id(runner->trees, runner->base)) &&
        (turn = sq_cache_lock(runner, key)) < 0 && runner->err->code == SQ_ESTOPPED)
        return NULL;
    bool is_seen = sq_json_get(runner->results, key);
    sq_json *known = wanted ? sq_cache_get(runner, key) : NULL;
    sq_json *record = known ? known : run_on(runner, tree, key, run);
    sq_fd_close(&turn);
    bool cached = known && (is_seen || !sq_cache_is_news(runner, known));
    return record ? result_of(runner, key, record, cached) : NULL;
}

sq_check_result *sq_runner_build(sq_runner *runner, const char *tree, unsigned traits)
{
    sq_check_run build = build_run(runner, tree, traits);
    if (!sq_blank(build.command))
        return sq_runner_run(runner, &build);
    return result_of(runner, "", sq_json_make(runner->pool, "passed:b code:i", true, 0), false);
}

void sq_runner_keep(sq_runner *runner, const sq_check_result *result)
{
    sq_json *record = sq_json_get(runner->results, result->key);
    if (sq_json_long(record, "process", 0) && !result->setup_failure)
        sq_cache_put(runner, result->key, record, true);
}

/* One run of one command in the scratch checkout. */
#include <errno.h>
#include <string.h>

#include <sequant/kit/disk.h>
#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "lib/checks/failures.h"
#include "lib/checks/probe.h"
#include "lib/checks/scratch.h"
#include "lib/detect/commands.h"

enum { OUTPUT_LIMIT = 4096, WIDE_LIMIT = 256 * 1024, TIMEOUT_SECONDS = 900 };

typedef struct capture {
    sq_excerpt excerpt;
    sq_probe *probe;
    sq_excerpt wide; /* with a probe: enough to look for failures among the passes */
} capture;

static void take(void *context, const char *data, size_t length)
{
    capture *output = context;
    sq_excerpt_add(&output->excerpt, data, length);
    if (!output->probe)
        return;
    sq_excerpt_add(&output->wide, data, length);
    sq_probe_output(output->probe, data, length);
}

static sq_list environment(const sq_runner *runner, sq_pool *pool, const sq_probe *probe)
{
    /* The first two would keep build output where a switch of trees cannot remove it. */
    sq_list env = sq_list_new(pool);
    sq_list_add_all(&env, SQ_STRINGS("PYTHONPYCACHEPREFIX", "CARGO_TARGET_DIR", "OLDPWD"));
    sq_list_add(&env, sq_fmt(pool, "PWD=%s", runner->folder));
    if (probe)
        sq_list_add_all(&env, sq_probe_env(probe));
    else
        sq_list_add_all(&env, sq_project_env(pool, runner->commands, runner->folder).items);
    return env;
}

static const char *fit_to_post(const sq_runner *runner, sq_pool *pool, const char *text)
{
    text = sq_replace(pool, sq_text_plain(pool, text), sq_fmt(pool, "%s/", runner->folder), "");
    return sq_mask(pool, text, SQ_STRINGS(runner->folder, runner->slot));
}

static sq_json *store_tests(const sq_runner *runner, sq_pool *pool, const sq_test_results *tests)
{
    sq_json *results = sq_test_results_to_json(pool, tests);
    if (sq_json_get(results, "limit"))
        sq_say(runner->host, "warning",
               "the tests' report has more than %s, and the rest is not read; run fewer tests at "
               "once, or have them print less",
               sq_json_str(results, "limit", ""));
    SQ_JSON_EACH (test, sq_json_arr(results, "tests")) {
        const char *message = sq_json_str(test, "message", NULL);
        if (message)
            sq_json_put(test, "message:s", fit_to_post(runner, pool, message));
    }
    return results;
}

/* A run under a fault is compared with another, and read by no person. */
static const char *output_of(sq_pool *pool, const sq_check_run *run, const capture *output,
                             const sq_test_results *tests)
{
    if (run->fault || !sq_test_results_count(tests, SQ_TEST_FAILED))
        return sq_excerpt_text(pool, &output->excerpt);
    return sq_failures_first(pool, tests, sq_text_plain(pool, sq_excerpt_text(pool, &output->wide)),
                             2 * (run->output_limit ? run->output_limit : OUTPUT_LIMIT));
}

static int spawn_command(const sq_runner *runner, const sq_check_run *run, sq_spawn *spawn,
                         sq_exit *end)
{
    const sq_host *host = runner->host;
    int timeout = run->timeout_seconds;
    if (!timeout)
        timeout = sq_setting_int(host, "verify.timeout");
    spawn->timeout_seconds = timeout ? timeout : TIMEOUT_SECONDS;
    int turn = -1;
    if ((run->traits & SQ_RUN_TESTS) && sq_setting_bool(host, "verify.exclusive") &&
        (turn = sq_cache_lock(runner, "exclusive")) < 0)
        return -1;
    const char *text = sq_text_clip(runner->pool, sq_text_line(runner->pool, run->command), 200);
    sq_emit(host, "activity", "kind:s text:s", "check",
            run->label ? sq_fmt(runner->pool, "%s: %s", run->label, text) : text);
    int rc = host->spawn(host, spawn, end, runner->err);
    sq_fd_close(&turn);
    return rc;
}

static sq_json *execute(sq_runner *runner, sq_pool *pool, const sq_check_run *run, unsigned traits)
{
    const char *reports = sq_path(pool, runner->slot, "reports");
    capture output = {sq_excerpt_new(pool, run->output_limit ? run->output_limit : OUTPUT_LIMIT),
                      NULL, sq_excerpt_new(pool, WIDE_LIMIT)};
    if ((run->traits & SQ_RUN_TESTS) &&
        !(output.probe = sq_probe_new(pool, runner->host, runner->commands, run->command,
                                      runner->folder, reports, runner->err)))
        return NULL;
    sq_list env = environment(runner, pool, output.probe);
    if (run->fault && sq_faults_prepare(runner, &env, run->fault) < 0)
        return NULL;
    const char *command = output.probe ? sq_probe_command(output.probe) : run->command;
    sq_sink sink = {take, &output};
    sq_buf lacks = sq_buf_new(pool);
    sq_sink to_lacks = sq_buf_sink(&lacks);
    sq_spawn spawn = {
        .size = sizeof spawn,
        .traits = SQ_SPAWN_HEAVY | traits | (runner->holds_base ? SQ_SPAWN_BASE : 0),
        .argv = SQ_STRINGS("sh", "-c",
                           run->traits & SQ_RUN_CAPPED ? sq_faults_cap(pool, command) : command),
        .folder = runner->folder,
        .env = env.items,
        .writable = output.probe || run->fault ? SQ_STRINGS(reports) : NULL,
        .out = &sink,
        .errors = &sink,
        .readable = sq_checkout_object_folders(runner, pool).items,
        .lacks = &to_lacks,
    };
    sq_exit end;
    const sq_stamp *stamps = sq_stamps_take(runner, pool);
    if (spawn_command(runner, run, &spawn, &end) < 0)
        return NULL;
    if (end.code != 0 && sq_disk_ran_out(runner->folder, sq_excerpt_text(pool, &output.excerpt)))
        return sq_fail_null(runner->err, SQ_EIO, "a check could not run in '%s': %s",
                            runner->folder, strerror(ENOSPC));
    const sq_test_results *tests = output.probe ? sq_probe_results(output.probe) : NULL;
    sq_json *record =
        sq_json_make(runner->pool, "passed:b code:i timedOut:b seconds:d output:s tests:j",
                     end.code == 0 && !end.timed_out, end.code, end.timed_out != 0, end.seconds,
                     fit_to_post(runner, pool, output_of(pool, run, &output, tests)),
                     store_tests(runner, pool, tests));
    if (run->fault)
        sq_json_put(record, "reached:j", sq_faults_reached(runner, pool));
    if (end.code != 0 && lacks.len)
        sq_json_put(record, "lacks:j",
                    sq_json_new_strings(
                        pool, sq_split(pool, fit_to_post(runner, pool, lacks.data), "\n").items));
    return sq_stamps_compare(runner, stamps, record) == 0
               ? sq_secret_hide_json(runner->pool, record)
               : NULL;
}

sq_json *sq_execute(sq_runner *runner, const sq_check_run *run, unsigned spawn_traits)
{
    sq_pool *pool = sq_pool_new();
    sq_json *record = execute(runner, pool, run, spawn_traits);
    sq_pool_free(pool);
    return record;
}

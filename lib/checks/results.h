/* Learning from any test command what became of each test.
 *
 * results: {tests: [test], readers: [the runners that reported, such as "pytest"],
 *           partial?: true if the runner stopped early or a limit was met, so that a test that is
 *           not listed may still exist, limit?: that limit, in words}
 * test:    {name: with its groups, joined by " > ", status: passed|failed|skipped,
 *           file?: relative to the checkout, suite?: its package or crate,
 *           message?: the start of why it failed,
 *           broken?: true if this stands for a whole file or package that did not load}
 *
 * With no readers, only the exit code is known. With readers and no tests, none ran. A name holds
 * no line number, duration or path of the checkout, and may occur more than once. */
#ifndef SQ_LIB_CHECKS_RESULTS_H
#define SQ_LIB_CHECKS_RESULTS_H

#include <sequant/kit/json.h>

/* One run of one command. Runners are asked for reports through the environment, so they are found
 * behind `npm test`, `make check` or a script, and are told not to stop at the first failure. The
 * exit code keeps its meaning. */
typedef struct sq_probe sq_probe;

/* Call it once the checkout holds its tree, just before the run. `commands` is from
 * sq_project_commands. `folder` is outside the checkout; it is made or emptied here, and the
 * command must be allowed to write there. Both paths are absolute, and appear in the environment:
 * use the same ones for every tree. */
sq_probe *sq_probe_new(sq_pool *pool, const sq_json *commands, const char *command,
                       const char *checkout, const char *folder, sq_error *err);
/* What to give to `sh -c`, at the top of the checkout. Show people the original. */
SQ_NEVER_NULL const char *sq_probe_command(const sq_probe *probe);
/* For sq_spawn's env. It includes sq_project_env. */
SQ_NEVER_NULL const char *const *sq_probe_env(const sq_probe *probe);
/* Takes stdout and stderr, as one stream in order, of any length. */
void sq_probe_output(sq_probe *probe, const char *data, size_t length);
/* Call it once, after the run and before the checkout is cleaned. */
SQ_NEVER_NULL sq_json *sq_probe_results(sq_probe *probe);

/* Whether more than the exit code is known. */
bool sq_results_known(const sq_json *results);
/* How many tests have this status. */
size_t sq_results_count(const sq_json *results, const char *status);
/* For people, such as "test/cart.test.js: total > counts each item". */
SQ_NEVER_NULL char *sq_test_label(sq_pool *pool, const sq_json *test);

/* Says which test of one run is which of another: [{before?: test, after?: test}], with every test
 * of both. It follows a test to another file or group, and pairs namesakes so that as few as
 * possible change status. A test whose file or package is broken in `after` is paired with that
 * failure. */
SQ_NEVER_NULL sq_json *sq_results_pair(sq_pool *pool, const sq_json *before, const sq_json *after);

#endif

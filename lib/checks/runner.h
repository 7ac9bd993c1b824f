/* Running the project's commands on trees. sequant/checks.h says what each function does. */
#ifndef SQ_LIB_CHECKS_RUNNER_H
#define SQ_LIB_CHECKS_RUNNER_H

#include <sequant/checks.h>
#include <sequant/kit/call.h>
#include <sequant/kit/error.h>

typedef struct sq_runner sq_runner;

/* Lives as long as `pool`, as do its results. All calls report through `err`. */
sq_runner *sq_runner_open(sq_pool *pool, const sq_host *host, sq_json *job, sq_error *err);

sq_check_result *sq_runner_run(sq_runner *runner, const sq_check_run *run);
sq_check_result *sq_runner_build(sq_runner *runner, const char *tree, unsigned traits);
void sq_runner_keep(sq_runner *runner, const sq_check_result *result);
const char *sq_runner_switch(sq_runner *runner, const char *tree, unsigned traits);
int sq_runner_wipe(sq_runner *runner);
const sq_loan *sq_runner_lend(sq_runner *runner, const char *tree);

#endif

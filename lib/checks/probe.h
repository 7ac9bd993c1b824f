/* Learning from any test command what became of each test. */
#ifndef SQ_LIB_CHECKS_PROBE_H
#define SQ_LIB_CHECKS_PROBE_H

#include <sequant/host.h>
#include <sequant/kit/test_results.h>

/* One run of one command. Runners are asked for reports through the environment, so they are found
 * behind `npm test`, `make check` or a script, and are told not to stop at the first failure. The
 * exit code keeps its meaning. */
typedef struct sq_probe sq_probe;

/* Call it once the checkout holds its tree, just before the run. `commands` is from
 * sq_project_commands. `folder` is outside the checkout; it is made or emptied here, and the
 * command must be allowed to write there. Both paths are absolute, and appear in the environment:
 * use the same ones for every tree. */
sq_probe *sq_probe_new(sq_pool *pool, const sq_host *host, const sq_json *commands,
                       const char *command, const char *checkout, const char *folder,
                       sq_error *err);
/* What to give to `sh -c`, at the top of the checkout. Show people the original. */
SQ_NEVER_NULL const char *sq_probe_command(const sq_probe *probe);
/* For sq_spawn's env. It includes sq_project_env. */
SQ_NEVER_NULL const char *const *sq_probe_env(const sq_probe *probe);
/* Takes stdout and stderr, as one stream in order, of any length. */
void sq_probe_output(sq_probe *probe, const char *data, size_t length);
/* Call it once, after the run and before the checkout is cleaned. */
SQ_NEVER_NULL sq_test_results *sq_probe_results(sq_probe *probe);

#endif

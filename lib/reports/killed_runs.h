/* A run that was killed has a journal and no log. This makes up for the log. */
#ifndef SQ_LIB_REPORTS_KILLED_RUNS_H
#define SQ_LIB_REPORTS_KILLED_RUNS_H

#include <sequant/kit/json.h>

/* A run log for each killed run that has none in the folder `logs`, the newest first. Each also has
 * `ends`: an issue_end for each of its issues. Issues whose turn never came are left out. */
SQ_NEVER_NULL sq_json *sq_killed_runs(sq_pool *pool, const char *state_dir, const char *logs);

#endif

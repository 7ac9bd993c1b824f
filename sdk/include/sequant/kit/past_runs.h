/* Reading what past runs left: run logs, and the journals of their events. */
#ifndef SEQUANT_KIT_PAST_RUNS_H
#define SEQUANT_KIT_PAST_RUNS_H

#include <sequant/host.h>
#include <sequant/kit/json.h>

/* The folder of run logs: `chosen` (optional), which must exist; else the repository's; else, for
 * a repository that has none, ~/.sequant/logs if that exists. */
const char *sq_past_runs_folder(sq_pool *pool, const sq_host *host, const char *chosen,
                                sq_error *err);

/* Gets a log that lives as long as `scratch`. Returns whether to go on. */
typedef bool sq_past_runs_fn(void *context, sq_pool *scratch, sq_json *log);
/* Visits the logs in `folder`, the newest first. `skipped` (optional) gets a sentence that names
 * each one that cannot be read. */
void sq_past_runs_each(const char *folder, sq_past_runs_fn *visit, void *context, sq_list *skipped);
/* Prints those sentences on stderr. */
void sq_past_runs_warn(const sq_list *skipped);

/* {PHASE: the median seconds that it took to succeed in recent runs}. */
SQ_NEVER_NULL sq_json *sq_past_runs_usual(sq_pool *pool, const char *folder);

/* The ids of the runs that have a journal. */
sq_list sq_past_runs_journals(sq_pool *pool, const char *state_dir);
/* The events named `event` in a run's journal; none if there is no journal. */
SQ_NEVER_NULL sq_json *sq_past_runs_events(sq_pool *pool, const char *state_dir, const char *run,
                                           const char *event);
/* The verdict of a log's issue: that of its issue_end in `ends`, else of its last review, else
 * NULL. */
const char *sq_past_runs_verdict(const sq_json *issue, const sq_json *ends);
/* The issue_end in `ends` of a log's issue, or NULL. */
sq_json *sq_past_runs_end(const sq_json *issue, const sq_json *ends);

/* Whether a file of that folder is a run log. */
bool sq_past_runs_is_log(const char *name);
/* The run's id in the name of such a file, or NULL. */
const char *sq_past_runs_id(sq_pool *pool, const char *name);

#endif

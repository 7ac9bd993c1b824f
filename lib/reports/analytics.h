/* What past runs add up to. An issue counts once for each run that worked on it.
 *
 * analysis: {runs, from?, to?, avgRunSeconds?, all: group, modes: [group], weeks: [group],
 *            labels: [group], agents: [group], phases: [group],
 *            verdicts: [share], failures: [share], gates: [share], reviewRounds: [share],
 *            firstPass: {count, of, rate?}, commonFailures: {"PHASE: error": count}}
 * group:    {name, count, passed, partial, successRate?, totalSeconds, avgSeconds?, ready,
 *            priced: how many have a cost, unpriced: how many lack all or part of theirs,
 *            costUsd?, costPerReadyUsd?,
 *            reviewed: how many the host judged too, overruled, overruledRate?}
 * share:    {name, count, rate}
 *
 * Rates are percentages. A figure that is not known is absent. */
#ifndef SQ_LIB_REPORTS_ANALYTICS_H
#define SQ_LIB_REPORTS_ANALYTICS_H

#include <sequant/kit/json.h>

typedef struct sq_analysis_scope {
    const char *folder;    /* of run logs */
    const char *state_dir; /* optional: where runs/ holds their journals */
    const char *label;     /* optional */
    int64_t since_ms;
    sq_list *skipped; /* optional: as for sq_past_runs_each */
    /* Optional. Gets {runId, startTime, duration, issues, passed, failed, phases[]} for each run.
     */
    sq_json *rows;
} sq_analysis_scope;

SQ_NEVER_NULL sq_json *sq_analyse(sq_pool *pool, const sq_analysis_scope *scope);

#endif

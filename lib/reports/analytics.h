/* What past runs add up to. An issue counts once in a group, as its latest attempt there ended,
 * and with the time and the cost of them all. An attempt is one run's work on it.
 *
 * analysis: {runs, from?, to?, avgRunSeconds?, all: group, modes: [group], weeks: [group],
 *            labels: [group], agents: [group], phases: [group],
 *            verdicts: [share], failures: [share], gates: [share], reviewRounds: [share],
 *            firstPass: {count, of, rate?}, commonFailures: {"PHASE: error": count}}
 * group:    {name, count, attempts, passed, partial, successRate?, totalSeconds, avgSeconds?,
 * ready, priced: how many attempts have a cost, unpriced: how many lack all or part of theirs,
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
    bool with_killed; /* count the runs of `state_dir` that were killed, and so have no log */
    sq_json *causes;  /* optional: gets {RUNID: the first cause of failure in it} */
    sq_list *skipped; /* optional: as for sq_past_runs_each */
    /* Optional. Gets {runId, startTime, duration, issues, passed, failed, phases[]} for each run.
     */
    sq_json *rows;
} sq_analysis_scope;

SQ_NEVER_NULL sq_json *sq_analyse(sq_pool *pool, const sq_analysis_scope *scope);

#endif

/* A run as it stands, folded from its events. Every way of showing a run reads this.
 *
 * view:  {run, agent, forge, base, concurrency, dryRun, pid?, startedMs, issues: [issue],
 *         end?: the run_end event, and `spent`}
 * issue: {issue, title, branch?, after?, outcome: queued, running or that of issue_end,
 *         phases: [{phase, status: pending, running or that of phase_end, seconds?}],
 *         criteria: [{id, text, status?}], startedMs?, heardMs?: its latest event,
 *         phase?, iteration?, phaseStartedMs?: while one runs, activity?: the latest, on one line,
 *         wakeAtMs?, waitReason?: while it sleeps, pull?, url?, `spent`,
 *         and once it has ended the fields of issue_end}
 * spent: {costUsd?, tokens?, unpriced?: true if a call of the agent gave no cost} */
#ifndef SEQUANT_KIT_RUNVIEW_H
#define SEQUANT_KIT_RUNVIEW_H

#include <sequant/kit/json.h>

SQ_NEVER_NULL sq_json *sq_runview_new(sq_pool *pool);
/* Returns the issue that the event is about, or NULL. Nothing of `event` needs to stay alive. */
sq_json *sq_runview_add(sq_json *view, sq_json *event);
/* How many issues have this outcome. */
int sq_runview_count(const sq_json *view, const char *outcome);

/* What a view or an issue has cost, such as "$0.42", "at least $0.42" or "cost unknown". */
SQ_NEVER_NULL char *sq_runview_cost(sq_pool *pool, const sq_json *spender);
/* Such as "2 of 3 criteria proven"; those that hold count too. */
SQ_NEVER_NULL char *sq_runview_proof(sq_pool *pool, const sq_json *criteria);
/* The word that an issue is coloured by: its verdict if it passed, else its outcome. */
SQ_NEVER_NULL const char *sq_runview_mood(const sq_json *issue);

#endif

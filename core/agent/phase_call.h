/* One call of a phase's plugin: its job, its deadline and its report. */
#ifndef SQ_CORE_AGENT_PHASE_CALL_H
#define SQ_CORE_AGENT_PHASE_CALL_H

#include "core/job/job.h"

/* Calls one of the functions of `job->phase`. */
sq_report *sq_phase_call(sq_job *job, sq_phase_fn *function, sq_error *err);

/* Adds what every installed phase has against pushing the present head. */
int sq_phase_vetoes(sq_job *job, sq_findings *vetoes, sq_error *err);

#endif

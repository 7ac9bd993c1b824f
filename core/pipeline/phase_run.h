/* Running one phase: its job, its deadline, its report, and the events and state around it. */
#ifndef SQ_CORE_PIPELINE_PHASE_RUN_H
#define SQ_CORE_PIPELINE_PHASE_RUN_H

#include "core/job/job.h"

/* Fails if the phase does, or if it halts the issue. */
int sq_stage_run(sq_job *job, sq_module *phase, sq_error *err);
/* Says that its earlier report stands. */
void sq_stage_skip(sq_job *job, const sq_module *phase);
/* What every installed phase has against pushing the present head. */
sq_json *sq_stage_vetoes(sq_job *job, sq_error *err);

#endif

/* --reflect: what a run's own figures suggest. */
#ifndef SQ_CORE_RUN_REFLECTION_H
#define SQ_CORE_RUN_REFLECTION_H

#include "core/run/run.h"

/* Sentences; at least one. */
SQ_NEVER_NULL sq_json *sq_reflection_advice(const sq_run *run);

#endif

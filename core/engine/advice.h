/* --reflect: what a run's own figures suggest. */
#ifndef SQ_CORE_ADVICE_H
#define SQ_CORE_ADVICE_H

#include "core/engine/run.h"

/* Sentences; at least one. */
SQ_NEVER_NULL sq_json *sq_advice(const sq_run *run);

#endif

/* Accepting points outside a run. */
#ifndef SQ_CORE_PIPELINE_ACCEPTING_H
#define SQ_CORE_PIPELINE_ACCEPTING_H

#include "lib/command/points.h"

extern const sq_points sq_accepting_table;

#endif

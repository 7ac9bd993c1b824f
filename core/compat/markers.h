/* The markers in comments and pull requests, which the TypeScript tool and its skills share. */
#ifndef SQ_CORE_COMPAT_MARKERS_H
#define SQ_CORE_COMPAT_MARKERS_H

#include "core/verdict/evidence.h"

/* The findings of `evidence` that lower its verdict, as SEQUANT_QA_GAPS and run logs list them. */
SQ_NEVER_NULL sq_json *sq_markers_gaps(sq_pool *pool, const sq_evidence *evidence, size_t most);
/* A SEQUANT_PHASE marker, on a line of its own, for each phase that has ended. */
SQ_NEVER_NULL const char *sq_markers_phases(sq_pool *pool, const sq_json *state_entry,
                                            const sq_ledger *ledger);

/* What a planning phase would have reported, or NULL if the comment is no plan. */
sq_report *sq_markers_plan(sq_pool *pool, const char *comment);

/* The summary of a review, as run logs have it. */
SQ_NEVER_NULL sq_json *sq_markers_summary(sq_pool *pool, const sq_evidence *evidence);

#endif

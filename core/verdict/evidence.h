/* The evidence: the ledger, read for one change. Its verdict is the lowest ceiling among its
 * findings, and nothing else decides it. */
#ifndef SQ_CORE_VERDICT_EVIDENCE_H
#define SQ_CORE_VERDICT_EVIDENCE_H

#include <sequant/kit/evidence.h>

#include "core/verdict/ledger.h"

/* All that a verdict depends on. */
typedef struct sq_grounds {
    const sq_ledger *ledger;
    sq_change change;
    sq_findings findings;       /* those that come from no report */
    bool reviewed;              /* the caller vouches for a review that the ledger lacks */
    const char *const *due;     /* the phases that have to report on the change */
    const char *const *missing; /* those that are needed, and could not be loaded */
    bool is_written;            /* outside Sequant, so that its tests may be its claims */
    /* Nobody was asked to tie it to criteria or to review it, so neither is missing. */
    bool is_checks_only;
    /* A phase is about to run, so leave out the findings that only say what is yet to run. */
    bool is_interim;
} sq_grounds;

/* Leaves `branch`, `sandbox`, `notes` and the points to the caller. */
SQ_NEVER_NULL sq_evidence *sq_evidence_make(sq_pool *pool, const sq_grounds *grounds);

#endif

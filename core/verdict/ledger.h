/* The ledger is each phase's latest report, stamped with what it is about:
 *
 *     {phase, role, seq, report, decides?: it is the review, commit, base, patch,
 *      issue: a digest of the issue's text, checks: a digest of the criteria with their checks,
 *      texts: {ID: a criterion's text then}, unfinished?: its phase has since begun again}
 *
 * Nothing else is stored. The criteria, the findings and the verdict are derived from it. */
#ifndef SQ_CORE_VERDICT_LEDGER_H
#define SQ_CORE_VERDICT_LEDGER_H

#include "core/job/job.h"

/* Enters a report about the job's present head. */
void sq_ledger_add(sq_job *job, const char *name, uint32_t role, bool decides, sq_json *report);
sq_json *sq_ledger_entry(const sq_job *job, const char *name);
/* Its report counts no more, but waits in record.dropped for that phase's next run to read. */
void sq_ledger_drop(sq_job *job, const char *name);
/* Whether a checking or reviewing entry is about the present change. Others always hold. */
bool sq_ledger_holds(const sq_job *job, const sq_json *entry);
/* Whether it was made for the issue as that reads now. */
bool sq_ledger_fits_issue(const sq_job *job, const sq_json *entry);

/* Whether its report lowers the verdict. */
bool sq_ledger_objects(const sq_json *entry);

/* The entries that hold, the oldest first. */
SQ_NEVER_NULL sq_json *sq_ledger_current(const sq_job *job);
SQ_NEVER_NULL sq_json *sq_ledger_notes(sq_pool *pool, const sq_job *job);
/* The issue's criteria, with what those entries may say of them. */
SQ_NEVER_NULL sq_json *sq_ledger_criteria(const sq_job *job);

#endif

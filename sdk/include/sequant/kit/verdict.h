/* The four verdicts, and the one rule that chooses among them. */
#ifndef SEQUANT_KIT_VERDICT_H
#define SEQUANT_KIT_VERDICT_H

#include <sequant/kit/json.h>

typedef enum sq_verdict {
    SQ_NOT_MET,
    SQ_NEEDS_VERIFICATION,
    SQ_NOT_A_PLUS,
    SQ_READY,
} sq_verdict;

/* For an option's `argument`. */
#define SQ_VERDICT_CHOICES "AC_NOT_MET|NEEDS_VERIFICATION|AC_MET_BUT_NOT_A_PLUS|READY_FOR_MERGE"

extern const char *const sq_verdict_names[]; /* for each verdict, and then NULL */

SQ_NEVER_NULL const char *sq_verdict_name(sq_verdict verdict);
bool sq_verdict_parse(sq_verdict *out, const char *name); /* only the exact names */
/* The ceiling of a finding in an event or a log. One that cannot be read counts as the lowest. */
sq_verdict sq_json_verdict_ceiling(const sq_json *finding);

#endif

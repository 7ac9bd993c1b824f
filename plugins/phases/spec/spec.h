#ifndef SPEC_H
#define SPEC_H

#include <sequant/kit/step.h>

/* How large the issue is, in the shape of the state file's scopeAssessment; NULL if that is off.
 * `criteria` are as the plan leaves them, and `features` as the agent gave them. */
sq_json *spec_assess_scope(sq_step *step, sq_criteria criteria, sq_json *features);
/* The comment for the issue, made from the report. */
const char *spec_comment(sq_step *step, sq_criteria criteria);

#endif

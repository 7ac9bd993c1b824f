/* The turn of a phase that writes code and names checks. */
#ifndef SEQUANT_KIT_WORK_H
#define SEQUANT_KIT_WORK_H

#include <sequant/kit/prompt.h>

/* Asks for the work that `task` describes, a template to which the rules for checks and the
 * answer's shape are added. Fills the report with the summary, the checks and the mutations, or
 * with a halt, and returns the answer. The checks of an agent without a shell are run for it, and
 * it may correct them once. With the prompt's condition `repair`, the answer has `outcomes` and
 * `disputes`. */
sq_json *sq_work(sq_prompt *prompt, const char *task);

/* Adds the test files that may not be edited, and sets the condition `fixed`. */
void sq_work_show_fixed_files(sq_prompt *prompt);
/* The command that `checks` ([{criterion, command}]) gives a criterion, or NULL. */
const char *sq_work_check(sq_pool *pool, sq_json *checks, const char *id);
/* Whether an agent may choose this criterion's check. */
bool sq_work_may_choose(const sq_criterion *criterion);

#endif

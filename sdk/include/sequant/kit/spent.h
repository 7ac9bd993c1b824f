/* Totals of what agents used: {tokens?, costUsd?, unpriced?: some call is missing from the cost}.
 */
#ifndef SEQUANT_KIT_SPENT_H
#define SEQUANT_KIT_SPENT_H

#include <sequant/kit/json.h>

/* Adds one call's `usage`, as in agent.h; NULL if the agent reported none. */
void sq_spent_add_call(sq_json *total, const sq_json *usage);
void sq_spent_add_total(sq_json *total, const sq_json *other);

#endif

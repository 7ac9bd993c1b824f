/* The list of what was changed. */
#include "state.h"

void state_note(upkeep *job, int issue, const char *action, const char *why)
{
    sq_json_push(job->changes,
                 sq_json_make(job->pool, "issue:i action:s why:s", issue, action, why));
}

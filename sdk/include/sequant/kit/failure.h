/* Naming the failure of a model's API, for programs that pass on only a status or a sentence. */
#ifndef SEQUANT_KIT_FAILURE_H
#define SEQUANT_KIT_FAILURE_H

#include <sequant/kit/str.h>

/* One of agent.h's classes; "crash" if nothing is recognised. `status` is the HTTP status, or 0.
 * `message` (optional) must be an error of the program itself, never what its model wrote. */
SQ_NEVER_NULL const char *sq_failure_class(int status, const char *message);

/* Whether trying again within minutes cannot help. */
bool sq_failure_lasts(const char *class);

#endif

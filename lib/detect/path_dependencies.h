/* Dependencies that a manifest names by a path that leads out of the repository. */
#ifndef SQ_LIB_DETECT_PATH_DEPENDENCIES_H
#define SQ_LIB_DETECT_PATH_DEPENDENCIES_H

#include <sequant/kit/json.h>

#include "lib/detect/survey.h"

/* Those that the commit names, without a look at the disk:
 *
 *     [{path: absolute, or from the top of the repository, stack, by: the manifest}] */
SQ_NEVER_NULL sq_json *sq_path_dependencies_named(sq_pool *pool, const sq_stack *const *stacks,
                                                  const sq_survey *survey);

/* Those of them that exist as seen from the user's `checkout` and may be opened, with those that
 * they name in turn. `refusals` gets a sentence for each that may not.
 *
 *     [{path, source: where it is, stamp: changes when a file in it does,
 *       hidden: [paths in it that may hold secrets], copied: set-up needs a copy that it may
 * write}] */
SQ_NEVER_NULL sq_json *sq_path_dependencies_find(sq_pool *pool, const sq_stack *const *stacks,
                                                 const char *checkout, sq_json *named,
                                                 sq_list *refusals);

#endif

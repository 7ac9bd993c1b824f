/* Finding the projects of a commit, by asking each stack about the folders that have its markers.
 */
#ifndef SQ_LIB_DETECT_PROJECTS_H
#define SQ_LIB_DETECT_PROJECTS_H

#include <sequant/kit/array.h>
#include <sequant/kit/json.h>

#include "lib/detect/survey.h"

typedef struct sq_found_project {
    sq_project project; /* first, so that a stack's calls lead back here */
    const sq_stack *stack;
    uint32_t rank;
    sq_json *commands;
} sq_found_project;

typedef SQ_ARRAY(sq_found_project) sq_found_projects;

/* Adds `env` and `keep` to `commands`, as the stacks ask. */
sq_found_projects sq_projects_find(sq_pool *pool, const sq_stack *const *stacks,
                                   const sq_survey *survey, sq_json *commands);

#endif

/* Guessing, before any code is written, which files an issue will change. */
#ifndef SQ_LIB_COMMAND_PREDICTED_FILES_H
#define SQ_LIB_COMMAND_PREDICTED_FILES_H

#include <sequant/kit/json.h>

/* Every path in `commit`, for sq_predicted_files_of; none if it cannot be read. */
sq_list sq_predicted_files_tree(sq_pool *pool, const char *folder, const char *commit);

/* The files that an issue ({title, body, nonGoals?}) names, other than as non-goals, sorted. A word
 * names one if it is a path of `tree`, the end of exactly one, or new in a folder that exists. */
sq_list sq_predicted_files_of(sq_pool *pool, const sq_list *tree, const sq_json *issue);

/* The paths that are in both. */
sq_list sq_predicted_files_overlap(sq_pool *pool, const sq_list *a, const sq_list *b);

#endif

/* A commit: the path of every file, and the text of those that say how it is built. */
#ifndef SQ_LIB_DETECT_SURVEY_H
#define SQ_LIB_DETECT_SURVEY_H

#include <sequant/kit/stack.h>

typedef struct sq_survey {
    sq_project_file *files; /* sorted by path */
    size_t count;
} sq_survey;

int sq_survey_read(sq_survey *out, sq_pool *pool, const sq_stack *const *stacks,
                   const char *repo_folder, const char *commit, sq_error *err);
/* Whether nothing at this path is a project of its own: examples, fixtures, others' code. */
bool sq_survey_skips(const char *path);

#endif

#ifndef SQ_STACKS_PYTHON_H
#define SQ_STACKS_PYTHON_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

/* What tox or nox would install for the tests. */
typedef struct python_session {
    sq_list requirements, files, extras, groups;
} python_session;

/* Also gives the project the variables that they set. */
python_session python_read_session(sq_project *project);

/* Those of the tests, and `with_main` the project's own. */
sq_list python_poetry_requirements(sq_pool *pool, const char *pyproject, bool with_main);

int python_describe(sq_project *project);
void python_read_pytest(sq_reading *reading, const char *path);
void python_find_paths(const sq_manifest *manifest);
const char *python_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count);

#endif

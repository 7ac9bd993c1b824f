#ifndef SQ_STACKS_PYTHON_H
#define SQ_STACKS_PYTHON_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

int python_describe(sq_project *project);
void python_read_pytest(sq_reading *reading, const char *path);
void python_find_paths(const sq_manifest *manifest);
const char *python_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count);

#endif

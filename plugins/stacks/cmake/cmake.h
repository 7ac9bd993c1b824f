#ifndef SQ_STACKS_CMAKE_H
#define SQ_STACKS_CMAKE_H

#include <sequant/kit/stack.h>

const char *cmake_test_command(const sq_project *project, const sq_chosen_test *tests,
                               size_t count);

#endif

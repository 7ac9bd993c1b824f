#ifndef SQ_STACKS_CMAKE_H
#define SQ_STACKS_CMAKE_H

#include <sequant/kit/stack.h>

/* The arguments, each after a space, with which CMake builds the project's tests. */
const char *cmake_test_options(const sq_project *project);
const char *cmake_test_command(const sq_project *project, const sq_chosen_test *tests,
                               size_t count);

#endif

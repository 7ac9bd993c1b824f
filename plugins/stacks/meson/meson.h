#ifndef SQ_STACKS_MESON_H
#define SQ_STACKS_MESON_H

#include <sequant/kit/stack.h>

/* The arguments, each after a space, with which Meson builds the project's tests. */
const char *meson_test_options(const sq_project *project);
const char *meson_test_command(const sq_project *project, const sq_chosen_test *tests,
                               size_t count);

#endif

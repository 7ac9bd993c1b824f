#ifndef SQ_STACKS_SHELL_H
#define SQ_STACKS_SHELL_H

#include <sequant/kit/stack.h>

const char *shell_test_command(const sq_project *project, const sq_chosen_test *tests,
                               size_t count);

#endif

#ifndef SQ_STACKS_AUTOMAKE_H
#define SQ_STACKS_AUTOMAKE_H

#include <sequant/kit/stack.h>

const char *automake_test_command(const sq_project *project, const sq_chosen_test *tests,
                                  size_t count);

#endif

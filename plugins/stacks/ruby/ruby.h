#ifndef SQ_STACKS_RUBY_H
#define SQ_STACKS_RUBY_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

int ruby_describe(sq_project *project);
const char *ruby_test_command(const sq_project *project, const sq_chosen_test *chosen,
                              size_t count);

#endif

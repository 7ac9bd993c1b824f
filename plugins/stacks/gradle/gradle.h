#ifndef SQ_STACKS_GRADLE_H
#define SQ_STACKS_GRADLE_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

int gradle_without_logins(const char *path, const char *text, const sq_sink *rest);
const char *gradle_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count);

#endif

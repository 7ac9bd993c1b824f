#ifndef SQ_STACKS_PHP_H
#define SQ_STACKS_PHP_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

int php_describe(sq_project *project);
const char *php_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count);
void php_read_log(sq_reading *reading, const char *path);

#endif

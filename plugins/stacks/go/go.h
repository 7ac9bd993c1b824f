#ifndef SQ_STACKS_GO_H
#define SQ_STACKS_GO_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

void go_read(sq_reading *reading, const char *line);
void go_read_end(sq_reading *reading);
const char *go_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count);
void go_find_paths(const sq_manifest *manifest);

#endif

#ifndef SQ_STACKS_NODE_H
#define SQ_STACKS_NODE_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

int node_describe(sq_project *project);
void node_read_jest(sq_reading *reading, const char *path);
void node_find_paths(const sq_manifest *manifest);
const char *node_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count);

#endif

#ifndef SQ_STACKS_RUST_H
#define SQ_STACKS_RUST_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

void cargo_read(sq_reading *reading, const char *line);
void cargo_read_end(sq_reading *reading);
void cargo_find_paths(const sq_manifest *manifest);
const char *cargo_test_command(const sq_project *project, const sq_chosen_test *tests,
                               size_t count);

#endif

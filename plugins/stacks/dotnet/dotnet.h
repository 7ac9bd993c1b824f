#ifndef SQ_STACKS_DOTNET_H
#define SQ_STACKS_DOTNET_H

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

#define SOLUTION_FILES "*.sln *.slnx"
#define PROJECT_FILES "*.csproj *.fsproj *.vbproj"

int dotnet_describe(sq_project *project);
const char *dotnet_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count);
void dotnet_read_trx(sq_reading *reading, const char *path);

#endif

#include "shell.h"

#include <sequant/kit/file.h>
#include <sequant/kit/readers.h>

static int describe(sq_project *project)
{
    const char *first = sq_project_find(project, "*.bats");
    if (!first)
        return 0;
    project->test = sq_fmt(project->pool, "bats --tap --recursive %s",
                           sq_shell_quote(project->pool, sq_path_parent(project->pool, first)));
    project->runner = "bats";
    return 1;
}

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "shell",
             .summary = "Shell scripts that are tested with Bats."},
    .rank = SQ_STACK_WRAPPER,
    .traits = SQ_STACK_TRIES_TOP,
    .order = 200,
    .describe = describe,
    .test_command = shell_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}

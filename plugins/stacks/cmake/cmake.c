#include "cmake.h"

#include <sequant/kit/readers.h>

static int describe(sq_project *project)
{
    const char *folder = sq_project_has(project, "build/") ? "_build" : "build";
    const char *files = "CMakeLists.txt *.cmake";
    project->build =
        sq_fmt(project->pool, "cmake -S . -B %s%s && echo '*' >%s/.gitignore && cmake --build %s",
               folder, cmake_test_options(project), folder, folder);
    if (sq_project_mentions(project, files, "add_test") ||
        sq_project_mentions(project, files, "ADD_TEST") ||
        sq_project_mentions(project, files, "_discover_tests")) {
        project->test = sq_fmt(project->pool, "ctest --test-dir %s --output-on-failure", folder);
        project->runner = "ctest";
    }
    project->has_members = 1;
    return 1;
}

static const sq_line_format ctest = {
    .first = "123456789",
    .pattern = "^ *[0-9]+/[0-9]+ Test +#[0-9]+: (.*[^. ]) \\.+ *([^. ].*[^ ]) +[0-9.]+ sec$",
    .name_group = 1,
    .status_group = 2,
    .passed = "Passed",
    .skipped = "***Skipped (Disabled)",
    .summary = "Test project /",
};

static const sq_line_format googletest = {
    .first = "[",
    .pattern = "^\\[ +(OK|FAILED|SKIPPED) +\\] ([^ ,]+).* \\([0-9]+ ms\\)$",
    .name_group = 2,
    .status_group = 1,
    .passed = "OK",
    .skipped = "SKIPPED",
    .summary = "[==========] Running ",
};

static const sq_reader readers[] = {
    {"ctest", SQ_READER_RELAYS, .line = sq_read_format, .data = &ctest},
    {"googletest", SQ_READER_GENERAL, .line = sq_read_format, .data = &googletest},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "cmake",
             .summary = "CMake projects, with CTest and GoogleTest."},
    .rank = SQ_STACK_NATIVE,
    .order = 100,
    .markers = "CMakeLists.txt",
    .readers = readers,
    .describe = describe,
    .test_command = cmake_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}

#include "automake.h"

#include <sequant/kit/readers.h>

static int describe(sq_project *project)
{
    project->build = sq_project_has(project, "configure") ? "sh configure && make"
                                                          : "autoreconf -i && ./configure && make";
    if (sq_project_mentions(project, "Makefile.am *.mk", "TESTS") ||
        sq_project_mentions(project, "Makefile.am *.mk", "check-local")) {
        project->test = "make -k check";
        project->runner = "automake";
    }
    project->has_members = 1;
    return 1;
}

static const sq_line_format automake = {
    .first = "PFSXE",
    .pattern = "^(PASS|FAIL|SKIP|XFAIL|XPASS|ERROR): (.+)$",
    .name_group = 2,
    .status_group = 1,
    .passed = "PASS",
    .skipped = "SKIP XFAIL",
    .summary = "Testsuite summary",
};

static const sq_reader readers[] = {
    {"automake", SQ_READER_RELAYS, .line = sq_read_format, .data = &automake},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "automake", .summary = "Automake projects."},
    .rank = SQ_STACK_NATIVE,
    .order = 200,
    .markers = "Makefile.am",
    .readers = readers,
    .describe = describe,
    .test_command = automake_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}

#include "meson.h"

#include <sequant/kit/readers.h>

static int describe(sq_project *project)
{
    const char *folder = sq_project_has(project, "build/") ? "_build" : "build";
    project->build = sq_fmt(project->pool, "meson setup %s%s && meson compile -C %s", folder,
                            meson_test_options(project), folder);
    if (sq_project_mentions(project, "meson.build", "test(")) {
        project->test = sq_fmt(project->pool, "meson test -C %s --print-errorlogs", folder);
        project->runner = "meson";
    }
    project->has_members = 1;
    return 1;
}

static const sq_line_format meson = {
    .first = "123456789",
    .pattern = "^ *[0-9]+/[0-9]+ (.*[^ ]) +(OK|FAIL|SKIP|TIMEOUT|ERROR|EXPECTEDFAIL|UNEXPECTEDPASS)"
               " +[0-9.]+s",
    .name_group = 1,
    .status_group = 2,
    .passed = "OK",
    .skipped = "SKIP EXPECTEDFAIL",
    .summary = "meson-logs/testlog",
    .repeats = "Summary of Failures:",
};

static const sq_reader readers[] = {
    {"meson", SQ_READER_RELAYS, .line = sq_read_format, .data = &meson},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "meson", .summary = "Meson projects."},
    .rank = SQ_STACK_NATIVE,
    .order = 300,
    .markers = "meson.build",
    .reads = "meson.options meson_options.txt",
    .readers = readers,
    .describe = describe,
    .test_command = meson_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}

/* A stack for Sequant: projects of Brick, a made-up build tool. It needs only Sequant's headers.
 *
 * A project has a Brickfile, and carries the tool as ./brick.sh. Its tests print:
 *
 *     brick: testing
 *     [good] adds two numbers
 *     [bad] divides by zero
 *     brick: done
 */
#include <string.h>

#include <sequant/stack.h>

static int describe(sq_project *project)
{
    project->test = "sh brick.sh test";
    project->runner = "brick";
    return 1;
}

/* The rest of the line if it starts with `prefix`, and otherwise NULL. */
static const char *after(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static void read_line(sq_reading *reading, const char *line)
{
    const char *good = after(line, "[good] "), *bad = after(line, "[bad] ");
    if (good)
        reading->add(reading, good, SQ_TEST_PASSED, NULL);
    if (bad)
        reading->add(reading, bad, SQ_TEST_FAILED, NULL);

    /* Until its last line, there may be tests that we have not heard of. */
    if (after(line, "brick: testing"))
        reading->recognised = reading->partial = 1;
    if (after(line, "brick: done"))
        reading->partial = 0;
}

static const sq_reader readers[] = {
    {"brick", .line = read_line},
    {0},
};

static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "BRICK_*"},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "brick", .summary = "Projects of Brick."},
    .markers = "Brickfile",
    .describe = describe,
    .readers = readers,
    .sandbox = sandbox,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}

#include <string.h>

#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

static const char *make_target(const sq_project *project, const char *const *names)
{
    const char *file = sq_project_find(project, "/GNUmakefile /Makefile /makefile");
    sq_list lines = sq_lines(project->pool, sq_project_text(project, file));
    for (; *names; names++)
        for (size_t i = 0; i < lines.len; i++) {
            const char *line = lines.items[i];
            size_t colon = strcspn(line, ":=#\t");
            if (line[colon] == ':' && line[colon + 1] != '=' &&
                sq_among(*names,
                         sq_split(project->pool, sq_dup_n(project->pool, line, colon), " ").items))
                return sq_fmt(project->pool, "make -k %s", *names);
        }
    return NULL;
}

static int describe(sq_project *project)
{
    /* Elsewhere the first target could be anything, such as a deployment. */
    if (sq_project_find(project, "*.c *.cc *.cpp *.cxx"))
        project->build = "make";
    project->test = make_target(project, SQ_STRINGS("test", "check", "tests"));
    project->lint = make_target(project, SQ_STRINGS("lint"));
    project->has_members = project->build || project->test;
    return project->has_members != 0;
}

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "make",
             .summary = "Projects with only a Makefile."},
    .rank = SQ_STACK_WRAPPER,
    .order = 100,
    .markers = "Makefile makefile GNUmakefile",
    .describe = describe,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}

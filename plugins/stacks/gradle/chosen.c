/* The command that runs chosen tests. */
#include <string.h>

#include "gradle.h"

/* Gradle fails in every subproject that has no such test, so it is started in theirs. */
static const char *subproject_of(sq_pool *pool, const char *file)
{
    const char *sources = sq_starts(file, "src/") ? file : strstr(file, "/src/");
    return sq_dup_n(pool, file, sources ? (size_t)(sources - file) : 0);
}

const char *gradle_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->test || !sq_chosen_match(tests, count, "*.java *.kt *.groovy *.scala"))
        return NULL;
    const char *folder = subproject_of(pool, tests->file);
    sq_buf command = sq_buf_new(pool);
    sq_buf_add(&command, project->test);
    for (const sq_chosen_test *test = tests; test < tests + count; test++) {
        if (!sq_eq(subproject_of(pool, test->file), folder))
            return NULL;
        const char *pattern = sq_fmt(pool, "*%s%s%s", sq_chosen_class(pool, test),
                                     test->name ? "." : "", sq_or(test->name, ""));
        sq_buf_fmt(&command, " --tests %s", sq_shell_quote(pool, pattern));
    }
    if (*folder)
        sq_buf_fmt(&command, " --project-dir ./%s", sq_shell_quote(pool, folder));
    return command.data;
}

/* The command that runs chosen tests. */
#include "maven.h"

const char *maven_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->test || !sq_chosen_match(tests, count, "*.java *.kt *.groovy *.scala"))
        return NULL;
    sq_list classes = sq_list_new(pool), methods = sq_list_new(pool);
    for (const sq_chosen_test *test = tests; test < tests + count; test++) {
        sq_list_add_once(&classes, sq_chosen_class(pool, test));
        if (test->name)
            sq_list_add(&methods, test->name);
    }
    const char *pattern = sq_join(pool, classes.items, ",");
    if (classes.len == 1 && methods.len == count) /* old Surefire takes methods of only one class */
        pattern = sq_fmt(pool, "%s#%s", pattern, sq_join(pool, methods.items, "+"));
    /* The other modules have no such test. */
    return sq_fmt(pool,
                  "%s -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false -Dtest=%s",
                  project->test, sq_shell_quote(pool, pattern));
}

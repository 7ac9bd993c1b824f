/* The command that runs chosen tests. */
#include "maven.h"

const char *maven_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->test || !sq_chosen_match(tests, count, "*.java *.kt *.groovy *.scala"))
        return NULL;
    sq_list patterns = sq_list_new(pool);
    for (const sq_chosen_test *test = tests; test < tests + count; test++) {
        const char *class = sq_chosen_class(pool, test);
        sq_list_add(&patterns, test->name ? sq_fmt(pool, "%s#%s", class, test->name) : class);
    }
    /* The other modules have no such test. */
    return sq_fmt(pool,
                  "%s -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false -Dtest=%s",
                  project->test, sq_shell_quote(pool, sq_join(pool, patterns.items, ",")));
}

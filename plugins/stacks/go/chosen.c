/* The command that runs chosen tests. */
#include <sequant/kit/file.h>

#include "go.h"

/* A method of a test suite is run by a function whose name is not known here. */
static bool is_a_function(const sq_project *project, const sq_chosen_test *test)
{
    return test->name && sq_contains(sq_project_text(project, test->file),
                                     sq_fmt(project->pool, "func %s(", test->name));
}

const char *go_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!sq_chosen_match(tests, count, "*_test.go"))
        return NULL;
    sq_list packages = sq_list_new(pool);
    bool by_name = true;
    for (size_t i = 0; i < count; i++) {
        const char *folder = sq_path_parent(pool, sq_fmt(pool, "./%s", tests[i].file));
        sq_list_add_once(&packages, sq_shell_quote(pool, folder));
        by_name = by_name && is_a_function(project, &tests[i]);
    }
    const char *where = sq_join(pool, packages.items, " ");
    if (!by_name)
        return sq_fmt(pool, "go test %s", where);
    const char *names = sq_fmt(pool, "^%s$", sq_chosen_names(pool, tests, count));
    return sq_fmt(pool, "go test -run %s %s", sq_shell_quote(pool, names), where);
}

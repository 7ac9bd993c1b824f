/* The command that runs chosen tests: whole programs, where they are named for their sources. */
#include "meson.h"

const char *meson_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    sq_list names = sq_list_new(pool);
    for (size_t i = 0; i < count; i++) {
        const char *stem = sq_chosen_stem(pool, &tests[i]);
        if (!project->test ||
            !sq_project_mentions(project, "meson.build", sq_fmt(pool, "test('%s'", stem)))
            return NULL;
        sq_list_add_once(&names, sq_shell_quote(pool, stem));
    }
    return sq_fmt(pool, "%s -- %s", project->test, sq_join(pool, names.items, " "));
}

/* The command that runs chosen tests. */
#include "cmake.h"

/* CTest knows the tests within a program only if it has discovered them. Otherwise a test is a
 * whole program, which is usually named for its source. */
const char *cmake_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->test || !sq_chosen_match(tests, count, "*.c *.cc *.cpp *.cxx"))
        return NULL;
    bool discovers = sq_project_mentions(project, "CMakeLists.txt *.cmake", "_discover_tests");
    sq_chosen_test *known = sq_alloc(pool, count * sizeof *known);
    for (size_t i = 0; i < count; i++)
        known[i].name = discovers ? tests[i].name : sq_chosen_stem(pool, &tests[i]);
    const char *names = sq_chosen_names(pool, known, count);
    return names ? sq_fmt(pool, "%s --no-tests=error -R %s", project->test,
                          sq_shell_quote(pool, names))
                 : NULL;
}

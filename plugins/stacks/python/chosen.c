/* The command that runs chosen tests. */
#include <string.h>

#include <sequant/kit/file.h>

#include "python.h"

/* `file`, and then the test's classes and its name, with `joint` between them. */
static const char *label_of(sq_pool *pool, const sq_chosen_test *test, const char *file,
                            const char *joint)
{
    sq_list parts = sq_list_new(pool);
    sq_list_add(&parts, file);
    if (test->name) {
        sq_list_add_all(&parts, test->groups);
        sq_list_add(&parts, test->name);
    }
    return sq_shell_quote(pool, sq_join(pool, parts.items, joint));
}

/* Discovery in a folder that is no package imports the tests from there. */
static const char *start_folder(const sq_project *project)
{
    sq_list words = sq_split(project->pool, project->test, " ");
    for (size_t i = 1; i < words.len; i++)
        if (sq_eq(words.items[i - 1], "-s"))
            return words.items[i];
    return NULL;
}

static const char *module_of(sq_pool *pool, const char *file, const char *start)
{
    if (start && sq_path_within(file, start))
        file += strlen(start) + 1;
    return sq_replace(pool, sq_dup_n(pool, file, strlen(file) - strlen(".py")), "/", ".");
}

const char *python_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->runner || !sq_chosen_match(tests, count, "*.py"))
        return NULL;
    bool is_pytest = sq_eq(project->runner, "pytest");
    const char *start = is_pytest ? NULL : start_folder(project);
    sq_buf command = sq_buf_new(pool);
    if (start)
        sq_buf_fmt(&command, "PYTHONPATH=%s:\"$PYTHONPATH\" ", sq_shell_quote(pool, start));
    sq_buf_add(&command, is_pytest                              ? "pytest"
                         : sq_project_has(project, "manage.py") ? "python3 manage.py test"
                                                                : "python3 -m unittest");
    for (const sq_chosen_test *test = tests; test < tests + count; test++) {
        if (strchr("-@", *test->file))
            return NULL;
        sq_buf_fmt(&command, " %s",
                   is_pytest ? label_of(pool, test, test->file, "::")
                             : label_of(pool, test, module_of(pool, test->file, start), "."));
    }
    return command.data;
}

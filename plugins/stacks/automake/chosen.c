/* The command that runs chosen tests: whole programs and scripts, through TESTS. */
#include <string.h>

#include <sequant/kit/file.h>

#include "automake.h"

/* Make expands the variable and hands it to a shell, so no quoting would protect a name. */
static bool is_plain(const char *path)
{
    return *path != '-' &&
           !path[strspn(path,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./")];
}

/* The file's folder, with its slash, if that has a Makefile.am of its own; otherwise "". */
static const char *makefile_folder(const sq_project *project, const char *file)
{
    const char *folder = sq_dup_n(project->pool, file, (size_t)(sq_path_name(file) - file));
    return sq_project_has(project, sq_fmt(project->pool, "%sMakefile.am", folder)) ? folder : "";
}

const char *automake_test_command(const sq_project *project, const sq_chosen_test *tests,
                                  size_t count)
{
    sq_pool *pool = project->pool;
    const char *folder = makefile_folder(project, tests->file);
    sq_list names = sq_list_new(pool);
    for (const sq_chosen_test *test = tests; test < tests + count; test++) {
        if (!project->test || !is_plain(test->file) ||
            !sq_eq(makefile_folder(project, test->file), folder))
            return NULL;
        const char *name = test->file + strlen(folder);
        if (sq_chosen_match(test, 1, "*.c *.cc *.cpp *.cxx"))
            name = sq_dup_n(pool, name, (size_t)(strrchr(name, '.') - name));
        if (!sq_project_mentions(project, "Makefile.am *.mk", name))
            return NULL;
        sq_list_add_once(&names, name);
    }
    return sq_fmt(pool, "%s%s%s TESTS='%s'", project->test, *folder ? " -C " : "", folder,
                  sq_join(pool, names.items, " "));
}

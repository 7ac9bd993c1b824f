/* Many projects build their tests only when asked to, each by an option of its own. */
#include <string.h>

#include <sequant/kit/stack.h>

#include "cmake.h"

static const char name_letters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

/* The first argument of each call of one of `commands`, where it is a plain name. */
static sq_list first_arguments(sq_pool *pool, const char *text, const char *const *commands)
{
    sq_list names = sq_list_new(pool);
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\r\n");
        size_t length = strspn(line, name_letters);
        const char *open = line + length + strspn(line + length, " \t");
        if (*open != '(' || !sq_among(sq_lower(pool, sq_dup_n(pool, line, length)), commands))
            continue;
        const char *name = open + 1 + strspn(open + 1, " \t\r\n\"");
        sq_list_add(&names, sq_dup_n(pool, name, strspn(name, name_letters)));
    }
    return names;
}

const char *cmake_test_options(const sq_project *project)
{
    sq_pool *pool = project->pool;
    const char *text = sq_project_text(project, "CMakeLists.txt");
    const char *owner = sq_or(first_arguments(pool, text, SQ_STRINGS("project")).items[0], "");
    text = sq_replace(pool, text, "${PROJECT_NAME}", owner);
    sq_list names =
        first_arguments(pool, text, SQ_STRINGS("option", "cmake_dependent_option", "if"));
    sq_list arguments = sq_list_new(pool);
    for (const char **name = names.items; *name; name++)
        if (sq_option_adds_tests(pool, *name, owner))
            sq_list_add_once(&arguments, sq_fmt(pool, " -D%s=ON", *name));
    return sq_join(pool, arguments.items, "");
}

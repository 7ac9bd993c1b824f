/* The command that runs chosen tests. */
#include <string.h>

#include <sequant/kit/file.h>

#include "rust.h"

/* The test program that a file of a package's tests/ folder makes, or NULL. */
static const char *target_of(const sq_project *project, const char *file)
{
    sq_pool *pool = project->pool;
    const char *name = sq_path_name(file), *folder = sq_dup_n(pool, file, (size_t)(name - file));
    if (!sq_eq(folder, "tests/") && !sq_ends(folder, "/tests/"))
        return NULL;
    const char *manifest = sq_project_text(
        project, sq_fmt(pool, "%.*sCargo.toml", (int)(strlen(folder) - strlen("tests/")), folder));
    if (!*manifest || strstr(manifest, "[[test]]") || strstr(manifest, "autotests"))
        return NULL;
    return sq_dup_n(pool, name, strlen(name) - strlen(".rs"));
}

const char *cargo_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->test || !sq_chosen_match(tests, count, "*.rs"))
        return NULL;
    sq_list targets = sq_list_new(pool), filters = sq_list_new(pool);
    bool by_target = true;
    for (const sq_chosen_test *test = tests; test < tests + count; test++) {
        const char *target = target_of(project, test->file);
        by_target = by_target && target;
        if (target)
            sq_list_add_once(&targets, sq_fmt(pool, "--test=%s", sq_shell_quote(pool, target)));
        const char *modules = sq_join(pool, test->groups, "::");
        if (test->name)
            sq_list_add(&filters, sq_shell_quote(pool, sq_fmt(pool, "%s%s%s", modules,
                                                              *modules ? "::" : "", test->name)));
    }
    const char *command = sq_fmt(pool, "%s %s", project->test,
                                 by_target ? sq_join(pool, targets.items, " ") : "--tests");
    if (filters.len < count)
        return command;
    return sq_fmt(pool, "%s -- %s", command, sq_join(pool, filters.items, " "));
}

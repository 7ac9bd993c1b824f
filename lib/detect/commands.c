/* From the projects of a commit, and the settings, to one set of commands. */
#include "lib/detect/commands.h"

#include <stddef.h>
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/file.h>

#include "lib/detect/path_dependencies.h"
#include "lib/detect/projects.h"

enum joining {
    UNTIL_ONE_FAILS,
    ALL,
    FIRST_ONLY,
};

static const struct purpose {
    const char *name;
    size_t offset;
    enum joining joining;
} purposes[] = {
    {"setup", offsetof(sq_project, setup), UNTIL_ONE_FAILS},
    {"build", offsetof(sq_project, build), ALL},
    {"lint", offsetof(sq_project, lint), ALL},
    {"typecheck", offsetof(sq_project, typecheck), ALL},
    {"test", offsetof(sq_project, test), ALL},
    {"dev", offsetof(sq_project, dev), FIRST_ONLY},
};

static const char *joined(sq_pool *pool, sq_found_projects projects, const struct purpose *purpose)
{
    sq_list parts = sq_list_new(pool);
    SQ_EACH (found, projects) {
        const sq_project *project = &found->project;
        const char *command = *(const char *const *)((const char *)project + purpose->offset);
        if (command && *project->folder)
            command = sq_fmt(pool, "cd %s && %s",
                             sq_shell_quote(pool, sq_fmt(pool, "./%s", project->folder)), command);
        if (command)
            sq_list_add(&parts, command);
    }
    if (parts.len < 2 || purpose->joining == FIRST_ONLY)
        return parts.items[0];
    if (purpose->joining == UNTIL_ONE_FAILS)
        return sq_fmt(pool, "(%s)", sq_join(pool, parts.items, ") && ("));
    return sq_fmt(pool, "failed=0; (%s) || failed=1; [ $failed = 0 ]",
                  sq_join(pool, parts.items, ") || failed=1; ("));
}

static void list_projects(sq_pool *pool, sq_found_projects projects, sq_json *commands)
{
    sq_list stacks = sq_list_new(pool), setup_files = sq_list_new(pool);
    sq_json *list = sq_json_need_arr(commands, "projects");
    SQ_EACH (found, projects) {
        const sq_project *project = &found->project;
        sq_list_add_once(&stacks, found->stack->head.name);
        sq_json_push(
            list, sq_json_make(pool, "stack:s folder:s packageManager:s runner:s test:s members:b",
                               found->stack->head.name, project->folder, project->package_manager,
                               project->runner, project->test, project->has_members != 0));
        if (!sq_json_get(commands, "packageManager"))
            sq_json_put(commands, "packageManager:s", project->package_manager);
        if (project->local_path)
            sq_json_put(commands, "localPath:s", project->local_path);
        if (found->stack->setup_files)
            sq_list_add_once(&setup_files, found->stack->setup_files);
    }
    sq_json_set(commands, "stacks", sq_json_new_strings(pool, stacks.items));
    if (setup_files.len)
        sq_json_put(commands, "setupFiles:s", sq_join(pool, setup_files.items, " "));
}

static bool has_any_program(sq_pool *pool, const char *programs)
{
    sq_list names = sq_split(pool, sq_or(programs, ""), " ");
    for (size_t i = 0; i < names.len; i++)
        if (sq_path_which(pool, names.items[i]))
            return true;
    return false;
}

/* The first lockfile that the project has, unless one of them can be used. */
static const sq_lockfile *unused_lockfile(sq_pool *pool, const sq_found_project *found)
{
    const sq_lockfile *first = NULL;
    for (const sq_lockfile *lock = found->stack->lockfiles; lock && lock->name; lock++) {
        if (!sq_project_has(&found->project, lock->name))
            continue;
        if (has_any_program(pool, lock->programs))
            return NULL;
        first = first ? first : lock;
    }
    return first;
}

static void list_unused_lockfiles(sq_pool *pool, sq_found_projects projects, sq_json *commands)
{
    sq_list told = sq_list_new(pool);
    SQ_EACH (found, projects) {
        const sq_lockfile *lock = unused_lockfile(pool, found);
        if (!lock || sq_among(lock->name, told.items))
            continue;
        sq_list_add(&told, lock->name);
        const char *tool = sq_split(pool, sq_or(lock->programs, ""), " ").items[0];
        const char *text =
            sq_fmt(pool, "the versions in %s cannot be installed, as %s",
                   sq_project_path(&found->project, lock->name),
                   tool ? sq_fmt(pool, "%s is not on PATH", tool) : "Sequant does not know how");
        const char *remedy =
            tool ? sq_fmt(pool, "install %s, or set commands.setup", tool) : "set commands.setup";
        sq_json_push(sq_json_need_arr(commands, "unusedLockfiles"),
                     sq_json_make(pool, "text:s remedy:s", text, remedy));
    }
}

/* NULL unless every set-up is vouched for. */
static sq_json *setup_ignores(sq_pool *pool, sq_found_projects projects)
{
    sq_json *list = sq_json_new_arr(pool);
    SQ_EACH (found, projects) {
        const sq_project *project = &found->project;
        if (project->setup && !project->setup_ignores)
            return NULL;
        if (project->setup)
            sq_json_push(list, sq_json_make(pool, "folder:s patterns:s", project->folder,
                                            project->setup_ignores));
    }
    return sq_json_len(list) ? list : NULL;
}

static const char *cache_notices(sq_pool *pool, sq_found_projects projects)
{
    sq_list all = sq_list_new(pool);
    SQ_EACH (found, projects)
        if (found->project.cache_notices)
            sq_list_add_once(&all, found->project.cache_notices);
    return all.len ? sq_join(pool, all.items, " ") : NULL;
}

static sq_json *setting(sq_pool *pool, const sq_host *host, const char *name)
{
    return sq_setting(pool, host, sq_fmt(pool, "commands.%s", name));
}

sq_json *sq_project_commands(sq_pool *pool, const sq_host *host, const char *repo_folder,
                             const char *commit, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    sq_survey survey;
    const sq_stack *const *stacks = sq_stacks_list(host, err);
    if (!stacks || sq_survey_read(&survey, scratch, stacks, repo_folder, commit, err) < 0) {
        sq_pool_free(scratch);
        return NULL;
    }
    sq_json *commands = sq_json_new_obj(pool), *chosen = sq_json_need_arr(commands, "fromSettings");
    sq_json_need_arr(commands, "keep");
    sq_found_projects found = sq_projects_find(scratch, stacks, &survey, commands);
    list_projects(scratch, found, commands);
    if (!sq_json_as_str(setting(scratch, host, "setup"), NULL))
        list_unused_lockfiles(scratch, found, commands);
    sq_json *named = sq_path_dependencies_named(scratch, stacks, &survey);
    if (sq_json_len(named))
        sq_json_set(commands, "namedPaths", named);
    for (size_t i = 0; i < SQ_COUNT(purposes); i++) {
        const char *name = purposes[i].name;
        const char *set = sq_json_as_str(setting(scratch, host, name), NULL);
        const char *command = set ? set : joined(scratch, found, &purposes[i]);
        if (set)
            sq_json_push_str(chosen, name);
        if (!sq_blank(command))
            sq_json_set(commands, name, sq_json_new_str(scratch, command));
    }
    sq_json_put(commands, "cacheNotices:s", cache_notices(scratch, found));
    const char *teardown = sq_json_as_str(setting(scratch, host, "teardown"), NULL);
    sq_json_put(commands, "teardown:s setupIgnores:j", sq_blank(teardown) ? NULL : teardown,
                sq_json_as_str(setting(scratch, host, "setup"), NULL)
                    ? NULL
                    : setup_ignores(scratch, found));
    for (const char *const *name = SQ_STRINGS("testPaths", "reports"); *name; name++)
        sq_json_push_all(sq_json_need_arr(commands, *name), setting(scratch, host, *name));
    sq_pool_free(scratch);
    return commands;
}

/* From the projects of a commit, and the settings, to one set of commands. */
#include "lib/detect/commands.h"

#include <stddef.h>
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/file.h>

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
            list, sq_json_make(pool, "stack:s folder:s packageManager:s runner:s members:b",
                               found->stack->head.name, project->folder, project->package_manager,
                               project->runner, project->has_members != 0));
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
    for (size_t i = 0; i < SQ_COUNT(purposes); i++) {
        const char *name = purposes[i].name;
        const char *set = sq_json_as_str(setting(scratch, host, name), NULL);
        const char *command = set ? set : joined(scratch, found, &purposes[i]);
        if (set)
            sq_json_push_str(chosen, name);
        if (!sq_blank(command))
            sq_json_set(commands, name, sq_json_new_str(scratch, command));
    }
    for (const char *const *name = SQ_STRINGS("testPaths", "reports"); *name; name++)
        sq_json_push_all(sq_json_need_arr(commands, *name), setting(scratch, host, *name));
    sq_pool_free(scratch);
    return commands;
}

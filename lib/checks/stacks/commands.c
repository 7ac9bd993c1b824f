/* From the projects of a commit, and the settings, to one set of commands. */
#include <stddef.h>
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/file.h>

#include "lib/checks/stacks/detect.h"
#include "sdk/kit/files/parts.h"

enum { PROJECTS_LIMIT = 256 };

typedef struct projects {
    const sq_survey *survey;
    sq_json *commands;
    sq_project items[PROJECTS_LIMIT];
    size_t len;
} projects;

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

static bool is_within(const char *folder, const char *outer)
{
    return !*outer || (sq_starts(folder, outer) && strchr("/", folder[strlen(outer)]));
}

/* Whether `other`, which was found earlier, answers for `project`. */
static bool covers(const sq_project *other, const sq_project *project)
{
    const sq_stack *stack = project->stack;
    bool inside = is_within(project->folder, other->folder);
    bool same_folder = sq_eq(project->folder, other->folder);
    if (sq_eq(other->stack->name, stack->name))
        return inside && (other->has_members || same_folder);
    if (stack->rank == SQ_STACK_PRIMARY || (other->only_tests && project->build))
        return false;
    if (!project->test)
        return true;
    if (stack->rank == SQ_STACK_WRAPPER || other->stack->rank == SQ_STACK_NATIVE)
        return other->test && (inside || is_within(other->folder, project->folder));
    return (same_folder && other->test) ||
           (inside &&
            sq_project_mentions(other, "/package.json /pyproject.toml /setup.py /Cargo.toml",
                                stack->name));
}

static bool is_covered(const projects *found, const sq_project *project, bool by_own_stack)
{
    for (size_t i = 0; i < found->len; i++)
        if (sq_eq(found->items[i].stack->name, project->stack->name) == by_own_stack &&
            covers(&found->items[i], project))
            return true;
    return false;
}

static void consider(projects *found, const sq_stack *stack, const char *folder)
{
    sq_project project = {found->survey->pool, found->survey, found->commands, stack,
                          .folder = folder};
    if (found->len < PROJECTS_LIMIT && !is_covered(found, &project, true) &&
        stack->describe(&project) && !is_covered(found, &project, false))
        found->items[found->len++] = project;
}

/* The folders that hold a marker, each before those inside it. */
static sq_list marked_folders(const sq_survey *survey, const char *markers)
{
    sq_list folders = sq_list_new(survey->pool), names = sq_split(survey->pool, markers, " ");
    for (size_t i = 0; i < survey->paths.len; i++) {
        const char *path = survey->paths.items[i], *name = sq_path_name(path);
        if (sq_among(name, names.items) && !sq_survey_skips(path))
            sq_list_add_once(&folders,
                             sq_dup_n(survey->pool, path, (size_t)(name - path) - (name > path)));
    }
    sq_list_sort(&folders);
    return folders;
}

static void find_projects(projects *found)
{
    for (size_t i = 0; i < sq_stack_count; i++) {
        const sq_stack *stack = &sq_stacks[i];
        if (!stack->markers) {
            consider(found, stack, "");
            continue;
        }
        sq_list folders = marked_folders(found->survey, stack->markers);
        for (size_t j = 0; j < folders.len; j++)
            consider(found, stack, folders.items[j]);
    }
}

static const char *joined(sq_pool *pool, const projects *found, const struct purpose *purpose)
{
    sq_list parts = sq_list_new(pool);
    for (size_t i = 0; i < found->len; i++) {
        const sq_project *project = &found->items[i];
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

static void list_projects(sq_pool *pool, const projects *found)
{
    sq_list stacks = sq_list_new(pool);
    sq_json *list = sq_json_need_arr(found->commands, "projects");
    for (size_t i = 0; i < found->len; i++) {
        const sq_project *project = &found->items[i];
        sq_list_add_once(&stacks, project->stack->name);
        sq_json_push(list,
                     sq_json_make(pool, "stack:s folder:s packageManager:s runner:s members:b",
                                  project->stack->name, project->folder, project->package_manager,
                                  project->runner, project->has_members));
        if (!sq_json_get(found->commands, "packageManager"))
            sq_json_put(found->commands, "packageManager:s", project->package_manager);
    }
    sq_json_set(found->commands, "stacks", sq_json_new_strings(pool, stacks.items));
}

static sq_json *setting(sq_pool *pool, const sq_host *host, const char *name)
{
    return host ? sq_setting(pool, host, sq_fmt(pool, "commands.%s", name)) : NULL;
}

sq_json *sq_project_commands(sq_pool *pool, const sq_host *host, const char *repo_folder,
                             const char *commit, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    sq_survey survey;
    if (sq_survey_read(&survey, scratch, repo_folder, commit, err) < 0) {
        sq_pool_free(scratch);
        return NULL;
    }
    sq_json *commands = sq_json_new_obj(pool), *chosen = sq_json_need_arr(commands, "fromSettings");
    sq_json_need_arr(commands, "keep");
    projects found = {.survey = &survey, .commands = commands};
    find_projects(&found);
    list_projects(scratch, &found);
    for (size_t i = 0; i < SQ_COUNT(purposes); i++) {
        const char *name = purposes[i].name;
        const char *set = sq_json_as_str(setting(scratch, host, name), NULL);
        const char *command = set ? set : joined(scratch, &found, &purposes[i]);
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

#include "lib/detect/projects.h"

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

enum { PROJECTS_LIMIT = 256 };

typedef struct search {
    sq_pool *pool;
    const sq_survey *survey;
    sq_json *commands;
    sq_found_projects found;
} search;

static sq_json *commands_of(const sq_project *project)
{
    return ((const sq_found_project *)project)->commands;
}

static const char *copy_text(const sq_project *project, const char *text)
{
    return sq_dup(project->pool, text);
}

static void add_folder(const sq_project *project, const char *variable, const char *folder)
{
    sq_json_push_str(sq_json_need_arr(sq_json_need_obj(commands_of(project), "env"), variable),
                     sq_project_path(project, folder));
}

static void set_variable(const sq_project *project, const char *variable, const char *value)
{
    sq_json_set(sq_json_need_obj(commands_of(project), "env"), variable,
                value ? sq_json_new_str(project->pool, value)
                      : sq_json_new_bool(project->pool, false));
}

static void keep(const sq_project *project, const char *pattern)
{
    sq_json *kept = sq_json_need_arr(commands_of(project), "keep");
    if (!sq_among(pattern, sq_json_strings(project->pool, kept).items))
        sq_json_push_str(kept, pattern);
}

static void provide(const sq_project *project, const char *name, const char *text)
{
    sq_json *programs = sq_json_need_obj(commands_of(project), "programs");
    if (!sq_json_get(programs, name))
        sq_json_set(programs, name, sq_json_new_str(project->pool, text));
}

static bool is_within(const char *folder, const char *outer)
{
    return !*outer || sq_path_within(folder, outer);
}

/* Whether `earlier` answers for `later`. */
static bool covers(const sq_found_project *earlier, const sq_found_project *later)
{
    const sq_project *other = &earlier->project, *project = &later->project;
    bool inside = is_within(project->folder, other->folder);
    bool same_folder = sq_eq(project->folder, other->folder);
    if (earlier->stack == later->stack)
        return inside && (other->has_members || same_folder);
    if (later->rank == SQ_STACK_PRIMARY || (other->only_tests && project->build))
        return false;
    if (!project->test)
        return true;
    if (later->rank == SQ_STACK_WRAPPER || earlier->rank == SQ_STACK_NATIVE)
        return other->test && (inside || is_within(other->folder, project->folder));
    return (same_folder && other->test) ||
           (inside &&
            sq_project_mentions(other, sq_or(earlier->stack->drives, ""), later->stack->head.name));
}

static bool is_covered(const search *self, const sq_found_project *later, bool by_own_stack)
{
    SQ_EACH (earlier, self->found)
        if ((earlier->stack == later->stack) == by_own_stack && covers(earlier, later))
            return true;
    return false;
}

static void consider(search *self, const sq_stack *stack, uint32_t rank, const char *folder)
{
    sq_found_project *found = SQ_NEW(self->pool, sq_found_project);
    *found = (sq_found_project){.stack = stack, .rank = rank, .commands = self->commands};
    found->project = (sq_project){.size = sizeof(sq_project),
                                  .folder = folder,
                                  .files = self->survey->files,
                                  .file_count = self->survey->count,
                                  .pool = self->pool,
                                  .copy = copy_text,
                                  .search = add_folder,
                                  .set = set_variable,
                                  .keep = keep,
                                  .provide = provide};
    SQ_EACH (earlier, self->found)
        found->project.index += earlier->stack == stack;
    if (stack->describe && self->found.len < PROJECTS_LIMIT && !is_covered(self, found, true) &&
        stack->describe(&found->project) > 0 && !is_covered(self, found, false))
        SQ_APPEND(self->pool, &self->found, found);
}

/* The folders that hold a marker, each before those inside it. */
static sq_list marked_folders(const search *self, const char *markers)
{
    sq_list folders = sq_list_new(self->pool), names = sq_split(self->pool, markers, " ");
    bool has_patterns = sq_contains(markers, "*");
    for (size_t i = 0; names.len && i < self->survey->count; i++) {
        const char *path = self->survey->files[i].path, *name = sq_path_name(path);
        bool is_marker =
            has_patterns ? sq_path_matches_any(markers, name) : sq_among(name, names.items);
        if (is_marker && !sq_survey_skips(path))
            sq_list_add_once(&folders,
                             sq_dup_n(self->pool, path, (size_t)(name - path) - (name > path)));
    }
    sq_list_sort(&folders);
    return folders;
}

sq_found_projects sq_projects_find(sq_pool *pool, const sq_stack *const *stacks,
                                   const sq_survey *survey, sq_json *commands)
{
    search self = {.pool = pool, .survey = survey, .commands = commands};
    for (const sq_stack *const *stack = stacks; *stack; stack++) {
        sq_list folders = marked_folders(&self, sq_or((*stack)->markers, ""));
        for (size_t i = 0; i < folders.len; i++)
            consider(&self, *stack, (*stack)->rank, folders.items[i]);
    }
    for (const sq_stack *const *stack = stacks; *stack; stack++)
        if ((*stack)->traits & SQ_STACK_TRIES_TOP)
            consider(&self, *stack, SQ_STACK_WRAPPER, "");
    return self.found;
}

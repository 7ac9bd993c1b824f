/* Asking the stacks for the command that runs some tests. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "new_tests.h"

typedef struct test_owner {
    const sq_stack *stack;
    sq_project project;
} test_owner;

typedef SQ_ARRAY(test_owner) test_owners;

static int by_path(const void *left, const void *right)
{
    return strcmp(((const sq_project_file *)left)->path, ((const sq_project_file *)right)->path);
}

static bool is_read(const sq_stack *const *stacks, const char *path)
{
    const char *name = sq_path_name(path);
    for (; *stacks; stacks++)
        if (sq_words_have(sq_or((*stacks)->markers, ""), name, strlen(name)) ||
            sq_path_matches_any(sq_or((*stacks)->reads, ""), path))
            return true;
    return sq_path_is_manifest(path);
}

static const char *copy_text(const sq_project *project, const char *text)
{
    return sq_dup(project->pool, text);
}

static sq_project top_of_head(proof *p, const sq_stack *const *stacks, new_tests tests)
{
    sq_tree_entry *entries = NULL;
    size_t count = 0;
    p->halted = p->halted || p->checkout->files(p->checkout, p->head, &entries, &count) < 0;
    count = p->halted ? 0 : count;
    sq_map *texts = sq_map_new(p->pool);
    SQ_EACH (test, tests)
        sq_map_set(texts, test->file->path, (void *)test->file->after);
    sq_project_file *files = sq_alloc(p->pool, (count + 1) * sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i] = (sq_project_file){entries[i].path, sq_map_get(texts, entries[i].path)};
        if (entries[i].mode != SQ_MODE_SUBMODULE && is_read(stacks, entries[i].path))
            files[i].text = p->checkout->text(p->checkout, entries[i].id);
    }
    qsort(files, count, sizeof *files, by_path);
    return (sq_project){.size = sizeof(sq_project),
                        .folder = "",
                        .files = files,
                        .file_count = count,
                        .pool = p->pool,
                        .copy = copy_text};
}

/* `row` is one of the job's projects, or NULL for the top folder. */
static test_owner *owner_for(const sq_stack *stack, sq_project project, const sq_json *row)
{
    project.folder = sq_json_str(row, "folder", "");
    project.test = sq_json_str(row, "test", NULL);
    project.runner = sq_json_str(row, "runner", NULL);
    project.package_manager = sq_json_str(row, "packageManager", NULL);
    test_owner *owner = SQ_NEW(project.pool, test_owner);
    *owner = (test_owner){stack, project};
    return owner;
}

static test_owners owners_of(proof *p, new_tests tests)
{
    test_owners owners = {0};
    const sq_stack *const *stacks = sq_stacks_list(p->step->host, p->step->err);
    p->halted |= !stacks;
    if (!stacks)
        return owners;
    sq_project top = top_of_head(p, stacks, tests);
    SQ_JSON_EACH (row, sq_json_arr(p->commands, "projects"))
        for (const sq_stack *const *stack = stacks; *stack; stack++)
            if ((*stack)->test_command && sq_json_is(row, "stack", (*stack)->head.name))
                SQ_APPEND(p->pool, &owners, owner_for(*stack, top, row));
    for (const sq_stack *const *stack = stacks; *stack; stack++)
        if ((*stack)->test_command && ((*stack)->traits & SQ_STACK_TRIES_TOP))
            SQ_APPEND(p->pool, &owners, owner_for(*stack, top, NULL));
    return owners;
}

static const char *command_of(const proof *p, const test_owner *owner, new_tests tests)
{
    const char *folder = owner->project.folder;
    sq_chosen_test *chosen = sq_alloc(p->pool, tests.len * sizeof *chosen);
    for (size_t i = 0; i < tests.len; i++) {
        chosen[i] = tests.items[i]->chosen;
        chosen[i].file += *folder ? strlen(folder) + 1 : 0;
    }
    const char *command = owner->stack->test_command(&owner->project, chosen, tests.len);
    if (sq_blank(command))
        return NULL;
    return *folder ? sq_fmt(p->pool, "cd ./%s && { %s; }", sq_shell_quote(p->pool, folder), command)
                   : command;
}

const char *tests_command(const proof *p, new_tests tests)
{
    const test_owner *owner = tests.len ? tests.items[0]->owner : NULL;
    return owner ? command_of(p, owner, tests) : NULL;
}

/* The innermost project that can run it. */
static void find_owner(const proof *p, new_test *test, test_owners owners)
{
    SQ_EACH (owner, owners) {
        const char *folder = owner->project.folder;
        if ((!*folder || sq_path_within(test->file->path, folder)) &&
            (!test->owner || strlen(folder) > strlen(test->owner->project.folder)) &&
            command_of(p, owner, (new_tests){&test, 1}))
            test->owner = owner;
    }
}

void tests_find_owners(proof *p, new_tests tests)
{
    test_owners owners = tests.len ? owners_of(p, tests) : (test_owners){0};
    for (size_t i = 0; i < tests.len; i++) {
        if (i && tests.items[i]->file == tests.items[i - 1]->file)
            tests.items[i]->owner = tests.items[i - 1]->owner;
        else
            find_owner(p, tests.items[i], owners);
    }
}

#include "core/pipeline/surroundings.h"

#include <sequant/kit/file.h>

#include "core/pipeline/trust.h"
#include "lib/detect/commands.h"
#include "lib/detect/path_dependencies.h"
#include "lib/detect/path_links.h"

/* In a chain the job's base is an agent's work, which must open nothing. */
static sq_json *named_by_trusted_base(const sq_job *job, sq_error *err)
{
    const char *trusted = sq_trust_last_merged(job, job->base);
    if (!trusted)
        return sq_json_new_arr(job->pool);
    sq_json *commands =
        sq_eq(trusted, job->base)
            ? job->commands
            : sq_project_commands(job->pool, job->host, job->repo->checkout, trusted, err);
    return commands ? sq_json_need_arr(commands, "namedPaths") : NULL;
}

static void link_from_worktree(const sq_job *job, sq_json *found, sq_list *warnings)
{
    sq_pool *pool = job->pool;
    const char *root = sq_path(pool, sq_path_parent(pool, job->repo->checkout), "worktrees");
    sq_list failed =
        sq_path_links_make(pool, found, job->worktree, sq_or(sq_path_real(pool, root), root));
    for (size_t i = 0; i < failed.len && job->core->sandbox.mechanism != SQ_BUBBLEWRAP; i++)
        sq_list_add(warnings, sq_fmt(pool,
                                     "the dependency %s is not found from '%s'; put a link to it "
                                     "there, or get bubblewrap (see 'sequant doctor')",
                                     failed.items[i], job->worktree));
}

static int find_dependencies(sq_job *job, sq_list *warnings, sq_error *err)
{
    const sq_stack *const *stacks = sq_stacks_list(job->host, err);
    sq_json *named = stacks ? named_by_trusted_base(job, err) : NULL;
    if (!named)
        return -1;
    sq_json *found =
        sq_path_dependencies_find(job->pool, stacks, job->repo->checkout, named, warnings);
    sq_json_set(job->commands, "pathDependencies", found);
    if (job->worktree)
        link_from_worktree(job, found, warnings);
    return 0;
}

int sq_surroundings_provide(sq_job *job, bool tells, sq_error *err)
{
    sq_list warnings = sq_list_new(job->pool);
    SQ_JSON_EACH (lack, sq_json_arr(job->commands, "unusedLockfiles"))
        sq_list_add(&warnings, sq_fmt(job->pool, "%s; %s", sq_json_str(lack, "text", ""),
                                      sq_json_str(lack, "remedy", "")));
    if (sq_json_len(sq_json_arr(job->commands, "namedPaths")) &&
        find_dependencies(job, &warnings, err) < 0)
        return -1;
    for (size_t i = 0; i < warnings.len && tells; i++)
        sq_say(job->host, "warning", "%s", warnings.items[i]);
    sq_sandbox *sandbox = &job->core->sandbox;
    sandbox->project = sq_json_new_obj(sandbox->pool);
    sq_json_take(sandbox->project, job->commands, "pathDependencies programs");
    return 0;
}

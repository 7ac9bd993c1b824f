#include "sdk/kit/phase/tryout.h"

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/project.h>
#include <sequant/kit/text.h>

enum { EXCERPT_LIMIT = 6 * 1024, TIMEOUT_SECONDS = 600, STATUS_WIDTH = 3 };

static int read_status(sq_list *out, sq_step *step, sq_error *err)
{
    return sq_git_records(
        out, step->pool, step->job->worktree,
        SQ_STRINGS("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"), err);
}

/* What is uncommitted in the worktree now. */
static int mark_litter(sq_list *mark, sq_step *step)
{
    if (!step->job->worktree)
        return sq_fail(step->err, SQ_EUNSUPPORTED, "this phase needs the issue's worktree");
    sq_list records;
    if (read_status(&records, step, step->err) < 0)
        return -1;
    *mark = sq_list_new(step->pool);
    for (const char **record = records.items; *record; record++)
        sq_list_add(mark, *record + STATUS_WIDTH);
    return 0;
}

/* Undoes what has been written since, except in ignored files and those that `mark` lists. */
static void sweep_litter(sq_step *step, const sq_list *mark)
{
    const char *worktree = step->job->worktree;
    sq_list records;
    if (read_status(&records, step, NULL) < 0)
        return;
    for (const char **record = records.items; *record; record++) {
        const char *path = *record + STATUS_WIDTH;
        if (sq_among(path, mark->items))
            continue;
        if (sq_starts(*record, "??"))
            sq_remove(sq_path(step->pool, worktree, path), NULL);
        else
            sq_git(step->pool, worktree, NULL, "--literal-pathspecs", "restore", "--source=HEAD",
                   "--staged", "--worktree", "--", path);
    }
}

int sq_tryout_run(sq_tryout *out, sq_step *step, const char *command)
{
    sq_list mark;
    if (mark_litter(&mark, step) < 0)
        return -1;
    sq_excerpt excerpt = sq_excerpt_new(step->pool, EXCERPT_LIMIT);
    sq_sink sink = sq_excerpt_sink(&excerpt);
    const char *worktree = step->job->worktree;
    sq_list env = sq_project_env(step->pool, step->job->commands, worktree);
    sq_list_add(&env, "CI=true");
    sq_spawn spawn = {.size = sizeof spawn,
                      .traits = SQ_SPAWN_HEAVY,
                      .argv = SQ_STRINGS("sh", "-c", command),
                      .folder = worktree,
                      .env = env.items,
                      .timeout_seconds = TIMEOUT_SECONDS,
                      .out = &sink,
                      .errors = &sink};
    sq_emit(step->host, "activity", "kind:s text:s", "check", command);
    int rc = step->host->spawn(step->host, &spawn, &out->exit, step->err);
    sweep_litter(step, &mark);
    out->output = sq_excerpt_text(step->pool, &excerpt);
    return rc;
}

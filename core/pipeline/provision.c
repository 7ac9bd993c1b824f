#include "core/pipeline/provision.h"

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "core/pipeline/surroundings.h"
#include "core/plugin/handed_files.h"
#include "core/repo/submodules.h"
#include "core/sandbox/network.h"
#include "core/store/store.h"
#include "lib/detect/commands.h"

int sq_provision_survey(sq_job *job, sq_error *err)
{
    bool is_first = !job->commands;
    job->commands = sq_project_commands(job->pool, job->host, job->repo->checkout, job->base, err);
    job->provisioned = sq_list_new(job->pool);
    sq_list listed = sq_setting_list(job->pool, job->host, "run.copyFiles");
    for (size_t i = 0; i < listed.len; i++) {
        const char *name = listed.items[i];
        if (!sq_path_is_inside(name) || !sq_is_file(sq_path(job->pool, job->repo->checkout, name)))
            continue;
        if (sq_git(job->pool, job->worktree ? job->worktree : job->repo->checkout, NULL,
                   "check-ignore", "--quiet", "--", name))
            sq_list_add(&job->provisioned, name);
        else if (job->worktree && !sq_exists(sq_path(job->pool, job->worktree, name)))
            sq_say(job->host, "warning",
                   "%s is not copied to the worktree, where an agent could commit it; "
                   "commit an ignore rule for it",
                   name);
    }
    sq_handed_files_learn_secrets(job->core, job->provisioned.items, job->worktree, job->base);
    return job->commands ? sq_surroundings_provide(job, is_first, err) : -1;
}

/* Whether a link on the way to it, which a branch can make, leads out of the worktree. */
static bool leads_outside(const sq_job *job, const char *path)
{
    while (!sq_exists(path))
        path = sq_path_parent(job->pool, path);
    return !sq_path_within(sq_path_real(job->pool, path), job->worktree);
}

static int copy_files(sq_job *job, sq_error *err)
{
    for (size_t i = 0; i < job->provisioned.len; i++) {
        const char *name = job->provisioned.items[i],
                   *copy = sq_path(job->pool, job->worktree, name);
        sq_job_ignore_paths(job, SQ_STRINGS(name));
        if (!sq_exists(copy) && !leads_outside(job, copy) &&
            sq_file_copy(sq_path(job->pool, job->repo->checkout, name), copy, err) < 0)
            return -1;
    }
    return 0;
}

static int untracked(sq_list *paths, const sq_job *job, sq_error *err)
{
    return sq_git_records(
        paths, job->pool, job->worktree,
        SQ_STRINGS("ls-files", "-z", "--others", "--exclude-standard", "--directory"), err);
}

/* What was there before is stored, so that a set-up that was cut short still counts as the maker
 * of its files. */
static int note_before_setup(sq_job *job, sq_error *err)
{
    sq_list before;
    if (job->record->before_setup)
        return 0;
    if (untracked(&before, job, err) < 0)
        return -1;
    job->record->before_setup = before.items;
    return sq_job_save(job, err);
}

static int note_setup_files(sq_job *job, sq_error *err)
{
    sq_list after;
    if (untracked(&after, job, err) < 0)
        return -1;
    for (size_t i = 0; i < after.len; i++)
        if (!sq_among(after.items[i], job->record->before_setup))
            sq_job_ignore_paths(job, SQ_STRINGS(after.items[i]));
    job->record->before_setup = NULL;
    return 0;
}

typedef struct outcome {
    sq_exit ended;
    sq_excerpt output;
    sq_buf lacks;
} outcome;

static int run_in(outcome *result, sq_job *job, const char *folder, bool is_base, sq_error *err)
{
    const char *command = sq_json_str(job->commands, "setup", "");
    *result = (outcome){.output = sq_excerpt_new(job->pool, 700), .lacks = sq_buf_new(job->pool)};
    sq_sink sink = sq_excerpt_sink(&result->output), lacks = sq_buf_sink(&result->lacks);
    sq_spawn spawn = {.size = sizeof spawn,
                      .traits = SQ_SPAWN_HEAVY | SQ_SPAWN_SETUP | (is_base ? SQ_SPAWN_BASE : 0),
                      .argv = SQ_STRINGS("sh", "-c", command),
                      .folder = folder,
                      .env = sq_project_env(job->pool, job->commands, folder).items,
                      .timeout_seconds = sq_setting_int(job->host, "run.timeout"),
                      .out = &sink,
                      .errors = &sink,
                      .lacks = &lacks};
    sq_emit(job->host, "activity", "kind:s text:s", "check", command);
    return job->host->spawn(job->host, &spawn, &result->ended, err);
}

/* A branch that may reach only listed hosts needs the base's set-up to have listed them. */
static int learn_hosts(sq_job *job, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    const char *scratch = sq_dir_temp(pool, "base", err);
    const char *folder = scratch ? sq_path(pool, scratch, "work") : NULL;
    sq_proc git = {
        .argv = SQ_STRINGS("-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false",
                           "read-tree", "--reset", "-u", job->base),
        .folder = folder,
        .env = SQ_STRINGS(sq_fmt(pool, "GIT_DIR=%s", job->repo->git_dir), "GIT_WORK_TREE=.",
                          scratch ? sq_fmt(pool, "GIT_INDEX_FILE=%s/index", scratch) : NULL)};
    sq_output output;
    outcome ignored;
    int rc = folder && sq_dir_make(folder, err) == 0 && sq_git_check(pool, &git, &output, err) == 0
                 ? run_in(&ignored, job, folder, true, err)
                 : -1;
    sq_pool_free(pool);
    return rc;
}

static int run_setup(sq_job *job, const char *command, bool is_base, sq_error *err)
{
    outcome result;
    if ((!is_base && sq_network_is_listed(&job->core->sandbox) && learn_hosts(job, err) < 0) ||
        note_before_setup(job, err) < 0 || run_in(&result, job, job->worktree, is_base, err) < 0 ||
        note_setup_files(job, err) < 0)
        return -1;
    if (result.ended.code == 0)
        return 0;
    job->trouble.class = "setup";
    return sq_fail(err, SQ_EIO, "the set-up command `%s` %s:\n%s%s",
                   sq_text_clip(job->pool, command, 300),
                   result.ended.timed_out ? "ran out of time" : "failed", result.lacks.data,
                   sq_excerpt_text(job->pool, &result.output));
}

int sq_provision(sq_job *job, sq_error *err)
{
    if (sq_provision_survey(job, err) < 0 || copy_files(job, err) < 0)
        return -1;
    const char *command = sq_json_str(job->commands, "setup", "");
    const char *digest = sq_digest(job->pool, sq_fmt(job->pool, "%s %s", job->base, command));
    bool is_base = job->record->untouched && sq_eq(job->head, job->base);
    if (!is_base)
        job->record->untouched = false;
    if (!sq_eq(job->record->setup, digest) &&
        (sq_submodules_update(job->host, job->repo, job->worktree, job->base_branch, err) < 0 ||
         (*command && run_setup(job, command, is_base, err) < 0)))
        return -1;
    job->record->setup = digest;
    job->record->untouched = false;
    return 0;
}

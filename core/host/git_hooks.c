#include "core/host/git_hooks.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/spawn.h"
#include "core/os/process.h"
#include "core/os/stop.h"
#include "core/repo/shadow.h"
#include "util/file.h"

enum { SCRIPT_BYTES = 1 << 20 };

/* Those of the commands that we run. */
static const char *const names[] = {
    "pre-commit", "prepare-commit-msg", "commit-msg",   "post-commit",   "pre-merge-commit",
    "post-merge", "pre-rebase",         "post-rewrite", "post-checkout", "pre-push",
};

static int write_stand_in(sq_core *core, const char *folder, const char *name, sq_error *err)
{
    sq_pool *pool = core->pool;
    const char *path = sq_path(pool, folder, name);
    const char *script = sq_fmt(pool, "#!/bin/sh\nexec %s " SQ_GIT_HOOK_FLAG " %s %s \"$@\"\n",
                                sq_shell_quote(pool, sq_self_path()),
                                sq_shell_quote(pool, core->repo->checkout), name);
    if (sq_file_write_text(path, script, err) < 0)
        return -1;
    return chmod(path, 0755) == 0 ? 0 : sq_fail(err, SQ_EIO, "cannot make '%s' executable", path);
}

int sq_git_hooks_confine(sq_core *core, const char *folder, sq_error *err)
{
    sq_pool *pool = core->pool;
    if (!sq_sandbox_is_on(core))
        return 0;
    /* A folder of the user's choice is often in the worktree, and may gain a hook at any time. */
    bool anywhere = sq_json_get(core->repo->config, "core.hookspath");
    if (sq_remove(folder, err) < 0)
        return -1;
    for (size_t i = 0; i < SQ_COUNT(names); i++)
        if ((anywhere || sq_exists(sq_fmt(pool, "%s/hooks/%s", core->repo->git_dir, names[i]))) &&
            write_stand_in(core, folder, names[i], err) < 0)
            return -1;
    const char *before = sq_env("GIT_CONFIG_PARAMETERS");
    setenv("GIT_CONFIG_PARAMETERS",
           sq_fmt(pool,
                  "%s%s'core.hooksPath=%s' 'core.fsmonitor=false' 'diff.ignoreSubmodules=dirty'",
                  before ? before : "", before ? " " : "", sq_replace(pool, folder, "'", "'\\''")),
           1);
    return 0;
}

static void pass_on(void *context, const char *data, size_t length)
{
    (void)context;
    sq_fd_write(STDERR_FILENO, data, length);
}

/* Git LFS needs the credentials to upload, and runs nothing of the project's. */
static int upload_large_files(sq_pool *pool, const char *folder, const sq_list *hook,
                              const char *input, sq_error *err)
{
    const char *script = sq_file_text(pool, hook->items[0], SCRIPT_BYTES, NULL);
    if (!sq_ends(hook->items[0], "/pre-push") || !sq_contains(script, "lfs pre-push"))
        return 0;
    sq_list args = sq_list_new(pool);
    sq_list_add_all(&args, SQ_STRINGS("lfs", "pre-push"));
    sq_list_add_all(&args, hook->items + 1);
    sq_output output;
    return sq_git_check(pool, &(sq_proc){.argv = args.items, .folder = folder, .input = input},
                        &output, err);
}

static int run_confined(sq_core *core, const char *folder, const sq_list *hook, sq_error *err)
{
    sq_pool *pool = core->pool;
    sq_buf input = sq_buf_new(pool);
    char piece[4096];
    for (size_t got; (got = fread(piece, 1, sizeof piece, stdin));)
        sq_buf_add_n(&input, piece, got);
    sq_list env = sq_list_new(pool);
    sq_list_add(&env, "GIT_LFS_SKIP_PUSH=1");
    if (sq_env("GIT_INDEX_FILE"))
        sq_list_add(&env, sq_fmt(pool, "GIT_INDEX_FILE=%s", sq_env("GIT_INDEX_FILE")));
    sq_sink sink = {pass_on, NULL};
    sq_child_spec spec = {.argv = hook->items,
                          .folder = folder,
                          .env = env.items,
                          .has_input = true,
                          .out = &sink,
                          .errors = &sink};
    sq_confinement confinement = {.guest = SQ_GUEST_SETUP, .stages = true};
    sq_child child;
    if (sq_spawn_confined(&child, pool, core, &spec, &confinement, err) < 0)
        return -1;
    sq_buf_add(&child.unsent, input.data);
    child.input_ends = true;
    while (!sq_stop_requested() && sq_child_pump(&child, -1))
        continue;
    sq_child_finish(&child);
    if (sq_shadow_close(core->repo, folder, err) < 0)
        return -1;
    return child.exit.code ? 1 : upload_large_files(pool, folder, hook, input.data, err);
}

static int run_hook(sq_core *core, char **argv, sq_error *err)
{
    sq_pool *pool = core->pool;
    const char *folder = sq_path_real(pool, ".");
    unsetenv("GIT_CONFIG_PARAMETERS");
    const char *path = sq_git(pool, folder, err, "rev-parse", "--path-format=absolute",
                              "--git-path", sq_fmt(pool, "hooks/%s", argv[1]));
    if (!path || access(path, X_OK) < 0)
        return path ? 0 : -1;
    sq_list hook = sq_list_new(pool);
    sq_list_add(&hook, path);
    sq_list_add_all(&hook, (const char *const *)argv + 2);
    sq_process_die_with_parent(SIGTERM);
    unsetenv("GIT_DIR");
    unsetenv("GIT_WORK_TREE");
    if (chdir(argv[0]) < 0)
        return sq_fail(err, SQ_EIO, "the checkout '%s' is gone", argv[0]);
    core->sandbox = SQ_SANDBOX_ON;
    return sq_core_repo(core, err) ? run_confined(core, folder, &hook, err) : -1;
}

int sq_git_hook_main(sq_core *core, char **argv)
{
    sq_error err = {SQ_EINPUT, SQ_GIT_HOOK_FLAG " is for Sequant's own use"};
    int code = argv[0] && argv[1] ? run_hook(core, argv, &err) : -1;
    if (code < 0)
        fprintf(stderr, "sequant: %s\n", err.message);
    return code != 0;
}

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
#include "core/repo/worktree.h"
#include "core/sandbox/needs.h"
#include "util/file.h"

enum { SCRIPT_BYTES = 1 << 20 };

/* Those of the commands that we run. */
static const char *const names[] = {
    "pre-commit", "prepare-commit-msg", "commit-msg",   "post-commit",   "pre-merge-commit",
    "post-merge", "pre-rebase",         "post-rewrite", "post-checkout", "pre-push",
};

enum { FOLDER, SORT, HOOK, ARGUMENTS };

static const char *stand_in(sq_pool *pool, const char *folder, const char *sort, const char *hook)
{
    return sq_fmt(pool, "%s " SQ_GIT_HOOK_FLAG " %s %s %s", sq_shell_quote(pool, sq_self_path()),
                  sq_shell_quote(pool, folder), sort, sq_shell_quote(pool, hook));
}

static int write_stand_in(sq_pool *pool, const char *folder, const char *name, sq_error *err)
{
    const char *path = sq_path(pool, folder, name);
    const char *script =
        sq_fmt(pool, "#!/bin/sh\nexec %s \"$@\"\n", stand_in(pool, folder, "file", name));
    if (sq_file_write_text(path, script, err) < 0)
        return -1;
    return chmod(path, 0755) == 0 ? 0 : sq_fail(err, SQ_EIO, "cannot make '%s' executable", path);
}

static void override(sq_list *parameters, const char *key, const char *value)
{
    sq_pool *pool = parameters->pool;
    sq_list_add(parameters, sq_fmt(pool, "'%s'='%s'", sq_replace(pool, key, "'", "'\\''"),
                                   sq_replace(pool, value, "'", "'\\''")));
}

/* A stand-in is a process of its own, and must confine the hook as this one would. */
static int write_context(sq_core *core, const char *folder, sq_error *err)
{
    sq_pool *pool = core->pool;
    const sq_sandbox *sandbox = &core->sandbox;
    sq_json *context = sq_json_make(pool, "repo:j settings:j flags:j sandbox:s tenant:s stranger:b",
                                    sq_repo_to_json(pool, core->repo), core->settings.file,
                                    core->settings.flags, sq_mechanism_name(sandbox->mechanism),
                                    sandbox->tenant.name, sandbox->tenant.is_stranger);
    if (sq_dir_make(folder, err) < 0)
        return -1;
    chmod(folder, 0700); /* origin's URL may hold a token */
    return sq_file_write_text(sq_path(pool, folder, "context"), sq_json_text(pool, context), err);
}

int sq_git_hooks_confine(sq_core *core, const char *folder, sq_error *err)
{
    sq_pool *pool = core->pool;
    if (!sq_sandbox_is_on(&core->sandbox))
        return 0;
    /* A folder of the user's choice is often in the worktree, and may gain a hook at any time. */
    bool anywhere = sq_json_get(core->repo->config, "core.hookspath"), has_hooks = false;
    if (sq_remove(folder, err) < 0)
        return -1;
    for (size_t i = 0; i < SQ_COUNT(names); i++) {
        if (!anywhere && !sq_exists(sq_fmt(pool, "%s/hooks/%s", core->repo->git_dir, names[i])))
            continue;
        if (write_stand_in(pool, folder, names[i], err) < 0)
            return -1;
        has_hooks = true;
    }
    sq_list parameters = sq_list_new(pool), keys = sq_json_keys(pool, core->repo->config);
    sq_list_add_all(&parameters, SQ_STRINGS(sq_env("GIT_CONFIG_PARAMETERS")));
    override(&parameters, "core.hooksPath", folder);
    override(&parameters, "core.fsmonitor", "false");
    override(&parameters, "diff.ignoreSubmodules", "dirty");
    for (size_t i = 0; i < keys.len; i++) {
        if (!sq_starts(keys.items[i], "hook."))
            continue;
        override(
            &parameters, keys.items[i],
            stand_in(pool, folder, "command", sq_json_str(core->repo->config, keys.items[i], "")));
        has_hooks = true;
    }
    setenv("GIT_CONFIG_PARAMETERS", sq_join(pool, parameters.items, " "), 1);
    return has_hooks ? write_context(core, folder, err) : 0;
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
    sq_sink sink = {pass_on, NULL};
    sq_child_spec spec = {.argv = hook->items,
                          .folder = folder,
                          .env = SQ_STRINGS("GIT_LFS_SKIP_PUSH=1"),
                          .has_input = true,
                          .out = &sink,
                          .errors = &sink};
    /* A command's first word is its program. */
    const char *command = sq_eq(hook->items[1], "-c") ? hook->items[2] : "";
    sq_list programs = sq_expand_paths(
        pool, sq_core_sandbox(core),
        SQ_STRINGS(sq_dup_n(pool, command, strchr("/~$", *command) ? strcspn(command, " ") : 0)));
    sq_confinement confinement = {.kind = SQ_GUEST_HOOK, .programs = programs.items};
    sq_guest guest;
    if (sq_spawn_confined(&guest, pool, core, &spec, &confinement, err) < 0)
        return -1;
    sq_buf_add(&guest.child.unsent, input.data);
    guest.child.input_ends = true;
    while (!sq_stop_requested() && sq_child_pump(&guest.child, -1))
        continue;
    if (sq_guest_finish(&guest, err) < 0)
        return -1;
    return guest.child.exit.code ? 1 : upload_large_files(pool, folder, hook, input.data, err);
}

static int read_context(sq_core *core, const char *folder, sq_error *err)
{
    sq_json *context = sq_json_load(core->pool, sq_path(core->pool, folder, "context"), err);
    if (!context)
        return -1;
    sq_core_adopt(core, context);
    core->sandbox.tenant = (sq_tenant){.name = sq_json_str(context, "tenant", ""),
                                       .is_stranger = sq_json_bool(context, "stranger", true)};
    return 0;
}

static int run_hook(sq_core *core, char **argv, sq_error *err)
{
    sq_pool *pool = core->pool;
    const char *folder = sq_path_real(pool, ".");
    unsetenv("GIT_CONFIG_PARAMETERS");
    if (read_context(core, argv[FOLDER], err) < 0)
        return -1;
    /* Our git also works in the user's checkout and in scratch ones, which concerns no hook. */
    if (sq_eq(folder, core->repo->checkout) || !sq_worktree_git_dir(pool, folder))
        return 0;
    sq_list hook = sq_list_new(pool);
    if (sq_eq(argv[SORT], "command")) {
        sq_list_add_all(&hook, SQ_STRINGS("sh", "-c", sq_fmt(pool, "%s \"$@\"", argv[HOOK]), "sh"));
    } else {
        const char *hooks = sq_git(pool, folder, err, "rev-parse", "--git-path", "hooks");
        const char *path = hooks ? sq_path(pool, sq_path(pool, folder, hooks), argv[HOOK]) : NULL;
        if (!path || access(path, X_OK) < 0)
            return path ? 0 : -1;
        sq_list_add(&hook, path);
    }
    sq_list_add_all(&hook, (const char *const *)argv + ARGUMENTS);
    sq_process_die_with_parent(SIGTERM);
    unsetenv("GIT_DIR");
    unsetenv("GIT_WORK_TREE");
    return run_confined(core, folder, &hook, err);
}

int sq_git_hook_main(sq_core *core, char **argv)
{
    sq_error err = {SQ_EINPUT, SQ_GIT_HOOK_FLAG " is for Sequant's own use"};
    int code = argv[FOLDER] && argv[SORT] && argv[HOOK] ? run_hook(core, argv, &err) : -1;
    if (code < 0)
        fprintf(stderr, "sequant: %s\n", err.message);
    return code != 0;
}

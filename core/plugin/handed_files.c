#include "core/plugin/handed_files.h"

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

#include "core/plugin/loader.h"
#include "core/plugin/spawn.h"
#include "core/repo/encrypted.h"
#include "core/sandbox/needs.h"
#include "lib/command/copy_files.h"

static void add_logins(sq_list *files, const sq_need *needs)
{
    for (; needs && needs->kind; needs++)
        if (needs->kind == SQ_NEED_LOGIN || needs->kind == SQ_NEED_SETTINGS)
            sq_list_add_all(files, sq_need_paths(files->pool, needs).items);
}

/* The one list of what is handed over. Files of the checkout are relative to it, and all others,
 * such as logins, are absolute. */
static sq_list handed_files(sq_pool *pool, sq_core *core, const char *const *provisioned)
{
    /* A branch that drops an ignore rule gets no new copy, but may still have the old one. */
    sq_list files = sq_list_new(pool);
    for (const char **pattern = sq_setting_list(pool, &core->host, "run.copyFiles").items; *pattern;
         pattern++) {
        sq_list_add(&files, *pattern);
        sq_list_add_all(&files, sq_copy_files_find(pool, core->repo->checkout, *pattern).items);
    }
    sq_list_add_all(&files, provisioned);
    add_logins(&files, sq_core_sandbox(core)->of_stacks.needs);
    for (sq_module *agent = sq_plugins_load_all(core, SQ_KIND_AGENT); agent; agent = agent->next)
        add_logins(&files, agent->as.agent.sandbox);
    for (const char *const *key = SQ_STRINGS("sandbox.readable", "sandbox.modelFiles"); *key; key++)
        sq_list_add_all(&files, sq_setting_paths(pool, sq_core_sandbox(core), *key).items);
    return files;
}

void sq_handed_files_learn_secrets(sq_core *core, const char *const *provisioned,
                                   const char *worktree, const char *base)
{
    sq_pool *pool = sq_pool_new();
    sq_list files = handed_files(pool, core, provisioned);
    sq_list_sort(&files);
    for (size_t i = 0; i < files.len; i++) {
        const char *name = files.items[i];
        if (i && sq_eq(name, files.items[i - 1]))
            continue;
        bool is_copied = sq_path_is_inside(name);
        sq_secret_learn_file(sq_path(pool, core->repo->checkout, name), name, is_copied);
        /* The copy keeps what the user has changed or removed since it was made. */
        if (worktree && is_copied)
            sq_secret_learn_file(sq_path(pool, worktree, name), name, false);
    }
    sq_encrypted_learn_base(core->repo, core->repo->checkout, base);
    if (worktree) {
        sq_encrypted_learn_base(core->repo, worktree, base);
        sq_encrypted_learn_work(core->repo, worktree);
    }
    sq_secret_set_base(core->repo->git_dir, base);
    sq_pool_free(pool);
}

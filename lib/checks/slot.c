/* Finding a place for a scratch checkout. It is not in the repository, because tools look for
 * node_modules, conftest.py or a workspace in every folder above them. */
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "lib/checks/scratch.h"
#include "lib/detect/path_links.h"

enum { SLOT_LIMIT = 256, UNUSED_SECONDS = 7 * 24 * 3600 };

static bool is_within(sq_pool *pool, const char *path, const char *folder)
{
    const char *real = sq_path_real(pool, folder);
    return real && sq_path_within(path, real);
}

static const char *lasting_root(const sq_runner *runner)
{
    sq_pool *pool = runner->pool;
    const char *root = sq_setting_str(pool, runner->host, "verify.checkouts");
    const char *cache = sq_env("XDG_CACHE_HOME");
    if (!cache && sq_env("HOME"))
        cache = sq_path(pool, sq_env("HOME"), ".cache");
    const char *checkout = sq_json_str(runner->job, "checkout", "/");
    if (!sq_starts(root, "/"))
        root = cache;
    if (!sq_starts(root, "/") || is_within(pool, root, checkout))
        return NULL;
    root = sq_path(pool, root, "sequant/checkouts");
    if (sq_dir_make(root, NULL) < 0 || chmod(root, 0700) < 0) /* it holds copies of .env */
        return NULL;
    return sq_path_real(pool, root);
}

static bool is_abandoned(sq_pool *pool, const char *slot)
{
    struct stat status;
    const char *owner = sq_path(pool, slot, "owner");
    const char *git_dir = sq_file_text(pool, owner, 1 << 16, NULL);
    if (!git_dir || stat(owner, &status) < 0)
        return false;
    /* Only its own repository has the command and the settings for a teardown. */
    return !sq_is_dir(git_dir) || (time(NULL) - status.st_mtime > UNUSED_SECONDS &&
                                   !sq_exists(sq_path(pool, slot, SQ_TEARDOWN_NOTE)));
}

/* The lock file goes last, so that nobody takes a slot that is being removed. */
static void remove_slot(sq_pool *pool, const char *slot)
{
    const char *lock = sq_path(pool, slot, "lock");
    int held = sq_file_lock(lock, false, NULL);
    if (held < 0)
        return;
    sq_list names = sq_dir_list(pool, slot);
    for (size_t i = 0; i < names.len; i++)
        if (!sq_eq(names.items[i], "lock"))
            sq_remove(sq_path(pool, slot, names.items[i]), NULL);
    unlink(lock);
    rmdir(slot);
    sq_fd_close(&held);
}

static void remove_abandoned(const char *root, const char *ours)
{
    sq_pool *pool = sq_pool_new();
    sq_list names = sq_dir_list(pool, root);
    for (size_t i = 0; i < names.len; i++) {
        const char *slot = sq_path(pool, root, names.items[i]);
        if (!sq_eq(slot, ours) && is_abandoned(pool, slot))
            remove_slot(pool, slot);
    }
    sq_pool_free(pool);
}

static bool try_slot(sq_runner *runner, const char *slot)
{
    struct stat status;
    runner->lock = sq_file_lock(sq_path(runner->pool, slot, "lock"), false, NULL);
    if (runner->lock >= 0 && (fstat(runner->lock, &status) < 0 || status.st_nlink == 0))
        sq_fd_close(&runner->lock);
    if (runner->lock >= 0)
        runner->slot = slot;
    return runner->lock >= 0;
}

static const char *tenant_of(sq_pool *pool, const char *slot)
{
    return sq_file_text(pool, sq_path(pool, slot, "tenant"), 1 << 16, NULL);
}

const char *sq_scratch_tenant(const sq_runner *runner, const char *tree)
{
    const sq_json *job = runner->job;
    bool is_base = sq_json_bool(job, "baseTrusted", false) &&
                   sq_eq(tree, sq_trees_id(runner->trees, runner->base));
    return is_base ? SQ_BASE_TENANT : sq_json_str(job, "tenant", "");
}

const char *sq_scratch_present_tenant(const sq_runner *runner)
{
    return tenant_of(runner->pool, runner->slot);
}

/* One that a kill has left set up comes first, so that it gets its teardown. */
static void try_owing_slot(sq_runner *runner, const char *root, const char *repository)
{
    sq_list names = sq_dir_list(runner->pool, root);
    for (size_t i = 0; i < names.len && !runner->slot; i++) {
        const char *slot = sq_path(runner->pool, root, names.items[i]);
        if (sq_starts(names.items[i], repository) &&
            sq_exists(sq_path(runner->pool, slot, SQ_TEARDOWN_NOTE)))
            try_slot(runner, slot);
    }
}

static bool was_last_for_branch(const sq_runner *runner, const char *slot)
{
    const char *last =
        sq_file_text(runner->pool, sq_path(runner->pool, slot, "branch"), 1 << 16, NULL);
    return last && sq_json_is(runner->job, "branch", last);
}

/* The one that this issue used last still has its set-up. */
static void try_own_slot(sq_runner *runner, const char *root, const char *prefix)
{
    sq_list names = sq_dir_list(runner->pool, root);
    for (size_t i = 0; i < names.len && !runner->slot; i++) {
        const char *slot = sq_path(runner->pool, root, names.items[i]);
        if (sq_starts(names.items[i], prefix) &&
            (sq_json_is(runner->job, "tenant", tenant_of(runner->pool, slot)) ||
             was_last_for_branch(runner, slot)))
            try_slot(runner, slot);
    }
}

static void let_go(void *thing)
{
    sq_fd_close(&((sq_runner *)thing)->lock);
}

int sq_scratch_take(sq_runner *runner)
{
    sq_pool *pool = runner->pool;
    const char *root = lasting_root(runner);
    const char *repository = sq_cache_digest(pool, runner->git_dir);
    /* A fresh job sets up anew, which would cost an issue in progress its set-up. */
    const char *family = runner->fresh ? "fresh" : "slot";
    if (root) {
        try_owing_slot(runner, root, sq_fmt(pool, "%.12s-", repository));
        try_own_slot(runner, root, sq_fmt(pool, "%.12s-%s", repository, family));
    }
    for (int i = 0; root && i < SLOT_LIMIT && !runner->slot; i++)
        try_slot(runner, sq_fmt(pool, "%s/%.12s-%s%d", root, repository, family, i));
    sq_pool_defer(pool, let_go, runner);
    if (runner->slot) {
        remove_abandoned(root, runner->slot);
        sq_file_write_text(sq_path(pool, runner->slot, "branch"),
                           sq_json_str(runner->job, "branch", ""), NULL);
    } else {
        const char *temporary = sq_dir_temp(pool, "checkout", runner->err);
        if (!temporary)
            return -1;
        runner->slot = sq_path_real(pool, temporary);
    }
    const char *name = sq_path_name(sq_json_str(runner->job, "checkout", ""));
    const char *padding =
        sq_path_links_padding(pool, sq_json_path(runner->job, "commands.pathDependencies"));
    runner->folder = sq_fmt(pool, "%s/work/%s%s", runner->slot, padding, *name ? name : "project");
    return sq_file_write_text(sq_path(pool, runner->slot, "owner"), runner->git_dir, runner->err);
}

/* A scratch checkout has no submodules: their files are made a part of its tree. */
#include <string.h>

#include <sequant/kit/file.h>

#include "lib/checks/git_trees.h"
#include "lib/checks/scratch.h"
#include "lib/command/modules.h"

enum { DEPTH_LIMIT = 8 };

static bool can_read(const sq_runner *runner, const char *commit)
{
    return sq_trees_id(runner->trees, commit) != NULL;
}

/* The agent's worktree or the user's checkout usually has it already. Unless the base names it,
 * only as a submodule that git keeps: the folder could be, or lead to, any other repository. */
static bool borrow(const sq_runner *runner, const char *key, const sq_tree_entry *module,
                   bool is_named)
{
    sq_pool *pool = runner->pool;
    const char *root = sq_json_str(runner->job, key, NULL);
    const char *folder = root ? sq_path(pool, root, module->path) : NULL;
    const char *link = folder ? sq_modules_link(pool, folder) : NULL;
    const char *real = link ? sq_path_real(pool, link) : NULL;
    bool is_kept = real && sq_path_within(real, sq_path_real(pool, runner->git_dir));
    if (!folder || !sq_exists(sq_path(pool, folder, ".git")) || !(is_kept || is_named) ||
        !sq_git_commit(pool, folder, module->id))
        return false;
    const char *objects = sq_git(pool, folder, NULL, "rev-parse", "--git-path", "objects");
    return objects && sq_trees_borrow(runner->trees, sq_path(pool, folder, objects)) == 0 &&
           can_read(runner, module->id);
}

/* Reads it from the .gitmodules that is nearest above the submodule. */
static sq_declared find_declared(const sq_runner *runner, const char *tree, const char *path)
{
    sq_pool *pool = runner->pool;
    char *folder = sq_dup(pool, path);
    const char *text = NULL;
    while (!text && *folder) {
        char *slash = strrchr(folder, '/');
        *(slash ? slash : folder) = '\0';
        const char *name = *folder ? sq_path(pool, folder, ".gitmodules") : ".gitmodules";
        text = sq_trees_entry(runner->trees, tree, name).text;
    }
    sq_list entries = sq_modules_parse(pool, text);
    return sq_modules_find(pool, &entries, path + strlen(folder) + (*folder != '\0'));
}

/* Not the job's own base, which in a chain is an agent's work. */
static const char *trusted_commit(const sq_runner *runner)
{
    sq_pool *pool = runner->pool;
    const char *branch = sq_json_str(runner->job, "baseBranch", NULL), *tip = NULL;
    for (const char *const *place = SQ_STRINGS("remotes/origin", "heads"); branch && *place && !tip;
         place++)
        tip = sq_git_commit(pool, runner->git_dir, sq_fmt(pool, "refs/%s/%s", *place, branch));
    return tip ? sq_git(pool, runner->git_dir, NULL, "merge-base", tip, runner->base)
               : runner->base;
}

static bool obtain(const sq_runner *runner, const char *tree, const sq_tree_entry *module);

/* For a submodule of a submodule, the outer one's commit in the base has the say. */
static bool base_names(const sq_runner *runner, const char *path, sq_declared declared)
{
    sq_pool *pool = runner->pool;
    const char *base = trusted_commit(runner), *commit = base, *rest = path;
    for (const char *slash = path; commit && (slash = strchr(slash, '/')); slash++) {
        sq_tree_entry outer =
            sq_trees_entry(runner->trees, commit, sq_dup_n(pool, rest, (size_t)(slash - rest)));
        if (outer.mode != SQ_MODE_SUBMODULE)
            continue;
        bool is_here =
            can_read(runner, outer.id) || (commit == base && obtain(runner, base, &outer));
        commit = is_here ? outer.id : NULL;
        rest = slash + 1;
    }
    sq_list entries = sq_modules_parse(
        pool, commit ? sq_trees_entry(runner->trees, commit, ".gitmodules").text : NULL);
    return sq_modules_declare(pool, &entries, declared);
}

static int fetch_as_user(const sq_runner *runner, const char *store, const char *url,
                         const char *commit, sq_error *err)
{
    sq_pool *pool = runner->pool;
    sq_output output;
    /* Git must treat the address as it does any submodule's. */
    sq_proc get = {.argv = SQ_STRINGS("fetch", "--quiet", "--", url,
                                      sq_fmt(pool, "%s:refs/kept/%s", commit, commit)),
                   .folder = store,
                   .env = SQ_STRINGS("GIT_PROTOCOL_FROM_USER=0"),
                   .timeout_seconds = 900};
    const char *format = sq_git_trees_serve(commit) ? "sha256" : "sha1";
    return sq_git(pool, runner->slot, err, "init", "--quiet", "--bare", "--object-format", format,
                  store)
               ? sq_git_check(pool, &get, &output, err)
               : -1;
}

static bool fetch(const sq_runner *runner, const char *url, const char *commit, bool is_named,
                  sq_error *err)
{
    sq_pool *pool = runner->pool;
    const char *store = sq_fmt(pool, "%s/modules/%s%s", runner->slot, is_named ? "" : "public-",
                               sq_cache_digest(pool, url));
    const char *origin = sq_git(pool, runner->git_dir, NULL, "config", "remote.origin.url");
    bool is_stored = sq_is_file(sq_path(pool, store, "HEAD")) && sq_git_commit(pool, store, commit);
    if (!is_stored &&
        (is_named
             ? fetch_as_user(runner, store, sq_modules_resolve(pool, origin, url), commit, err)
             : sq_modules_fetch_public(pool, runner->host, store,
                                       sq_modules_public_url(pool, origin, url), commit, err)) < 0)
        return false;
    return sq_trees_borrow(runner->trees, sq_path(pool, store, "objects")) == 0 &&
           can_read(runner, commit);
}

static bool find(const sq_runner *runner, const char *tree, const sq_tree_entry *module)
{
    if (borrow(runner, "checkout", module, false) || borrow(runner, "worktree", module, false))
        return true;
    sq_error why = {SQ_EINPUT, ".gitmodules does not give it one address"};
    sq_declared declared = find_declared(runner, tree, module->path);
    bool is_named = base_names(runner, module->path, declared);
    if ((is_named && borrow(runner, "checkout", module, true)) ||
        (declared.url && fetch(runner, declared.url, module->id, is_named, &why)))
        return true;
    sq_say(runner->host, "warning",
           "cannot get commit %.12s of the submodule %s%s, so the checks run without it: %s",
           module->id, module->path,
           is_named ? "" : " without your credentials, which only those that the base names get",
           why.message);
    return false;
}

/* One that cannot be had stays an empty folder, as in any checkout, and the user is told. */
static bool obtain(const sq_runner *runner, const char *tree, const sq_tree_entry *module)
{
    if (!sq_json_get(runner->submodules, module->id))
        sq_json_set(runner->submodules, module->id,
                    sq_json_new_bool(runner->pool, find(runner, tree, module)));
    return sq_json_bool(runner->submodules, module->id, false);
}

static const char *graft(const sq_runner *runner, const char *tree, const sq_tree_entry *module)
{
    sq_tree_entry *files;
    size_t count;
    if (sq_trees_files(&files, &count, runner->files_pool, runner->trees, module->id) < 0)
        return NULL;
    sq_tree_entry *edits = sq_alloc(runner->files_pool, (count + 1) * sizeof *edits);
    edits[0].path = module->path;
    for (size_t i = 0; i < count; i++) {
        edits[i + 1] = files[i];
        edits[i + 1].path = sq_path(runner->files_pool, module->path, files[i].path);
    }
    return sq_trees_edit(runner->trees, tree, edits, count + 1);
}

const char *sq_submodules_flatten(sq_runner *runner, const char *tree)
{
    sq_pool_free(runner->files_pool);
    runner->files_pool = sq_pool_new();
    runner->file_count = 0;
    for (int depth = 0;; depth++) {
        const char *listed = tree;
        if (sq_trees_files(&runner->files, &runner->file_count, runner->files_pool, runner->trees,
                           tree) < 0)
            return NULL;
        for (size_t i = 0; i < runner->file_count && tree && depth < DEPTH_LIMIT; i++)
            if (runner->files[i].mode == SQ_MODE_SUBMODULE &&
                obtain(runner, tree, &runner->files[i]))
                tree = graft(runner, tree, &runner->files[i]);
        if (!tree || tree == listed)
            return tree;
    }
}

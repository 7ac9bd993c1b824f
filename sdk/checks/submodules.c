/* A scratch checkout has no submodules: their files are made a part of its tree. */
#include <string.h>

#include "checks/scratch.h"
#include "util/file.h"

enum { DEPTH_LIMIT = 8 };

static bool can_read(const sq_runner *runner, const char *commit)
{
    return sq_trees_id(runner->trees, commit) != NULL;
}

/* The agent's worktree or the user's checkout usually has it already. */
static bool borrow(const sq_runner *runner, const char *key, const sq_entry *module)
{
    sq_pool *pool = runner->pool;
    const char *root = sq_json_str(runner->step->job, key, NULL);
    const char *folder = root ? sq_path(pool, root, module->path) : NULL;
    if (!folder || !sq_exists(sq_path(pool, folder, ".git")) ||
        !sq_git_commit(pool, folder, module->id))
        return false;
    const char *objects = sq_git(pool, folder, NULL, "rev-parse", "--git-path", "objects");
    return objects && sq_trees_borrow(runner->trees, sq_path(pool, folder, objects)) == 0 &&
           can_read(runner, module->id);
}

static const char *resolve_url(sq_pool *pool, const char *origin, const char *url)
{
    if (!origin || (!sq_starts(url, "./") && !sq_starts(url, "../")))
        return url;
    char *start = sq_dup(pool, origin);
    char separator = '/';
    for (; sq_starts(url, "./") || sq_starts(url, "../"); url = strchr(url, '/') + 1) {
        char *last = strrchr(start, '/') ? strrchr(start, '/') : strrchr(start, ':');
        if (url[1] == '.' && last) {
            separator = *last;
            *last = '\0';
        }
    }
    return sq_fmt(pool, "%s%c%s", start, separator, url);
}

/* Reads it from the .gitmodules that is nearest above the submodule. */
static const char *find_url(const sq_runner *runner, const char *tree, const char *path)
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
    sq_output output;
    sq_proc list = {.argv = SQ_STRINGS("config", "--file", "-", "--list", "-z"),
                    .folder = runner->slot,
                    .input = text};
    if (!text || sq_git_check(pool, &list, &output, NULL) < 0)
        return NULL;
    sq_list rows = sq_records(pool, &output.out);
    const char *ending = sq_fmt(pool, ".path\n%s", path + strlen(folder) + (*folder != '\0'));
    const char *wanted = NULL;
    for (size_t i = 0; i < rows.len; i++)
        if (sq_ends(rows.items[i], ending))
            wanted = sq_replace(pool, rows.items[i], ending, ".url\n");
    for (size_t i = 0; wanted && i < rows.len; i++)
        if (sq_starts(rows.items[i], wanted))
            return rows.items[i] + strlen(wanted);
    return NULL;
}

static bool fetch(const sq_runner *runner, const char *tree, const sq_entry *module)
{
    sq_pool *pool = runner->pool;
    const char *url = find_url(runner, tree, module->path);
    if (!url)
        return false;
    const char *store = sq_fmt(pool, "%s/modules/%s", runner->slot, sq_digest(pool, url));
    const char *origin = sq_git(pool, runner->git_dir, NULL, "config", "remote.origin.url");
    if (!sq_git(pool, runner->slot, NULL, "init", "--quiet", "--bare", store))
        return false;
    sq_output output;
    /* The address comes from the branch, so git must treat it as it does any submodule's. */
    sq_proc get = {.argv = SQ_STRINGS("fetch", "--quiet", "--", resolve_url(pool, origin, url),
                                      sq_fmt(pool, "%s:refs/kept/%s", module->id, module->id)),
                   .folder = store,
                   .env = SQ_STRINGS("GIT_PROTOCOL_FROM_USER=0"),
                   .timeout_seconds = 900};
    return (sq_git_commit(pool, store, module->id) ||
            sq_git_check(pool, &get, &output, NULL) == 0) &&
           sq_trees_borrow(runner->trees, sq_path(pool, store, "objects")) == 0 &&
           can_read(runner, module->id);
}

/* One that cannot be had stays an empty folder, as in any checkout, and the user is told. */
static bool obtain(const sq_runner *runner, const char *tree, const sq_entry *module)
{
    if (!sq_json_get(runner->submodules, module->id)) {
        bool found = borrow(runner, "checkout", module) || borrow(runner, "worktree", module) ||
                     fetch(runner, tree, module);
        sq_json_set(runner->submodules, module->id, sq_json_new_bool(runner->pool, found));
        if (!found)
            sq_say(runner->step->host, "warning",
                   "cannot get commit %.12s of the submodule %s, so the checks run without it",
                   module->id, module->path);
    }
    return sq_json_bool(runner->submodules, module->id, false);
}

static const char *graft(const sq_runner *runner, const char *tree, const sq_entry *module)
{
    sq_entry *files;
    size_t count;
    if (sq_trees_files(&files, &count, runner->files_pool, runner->trees, module->id) < 0)
        return NULL;
    sq_entry *edits = sq_alloc(runner->files_pool, (count + 1) * sizeof *edits);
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

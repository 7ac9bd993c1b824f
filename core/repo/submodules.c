#include "core/repo/submodules.h"

#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "lib/command/modules.h"

enum { DEPTH_LIMIT = 8, GITMODULES_BYTES = 1 << 20 };

/* The worktree, or a submodule that may have submodules of its own. */
typedef struct parent {
    sq_pool *pool;
    const sq_host *host;
    const char *folder;
    const char *modules; /* where the worktree's git folder keeps them all */
    const char *origin;  /* optional */
    const char *trusted; /* optional: its commit in the base */
    int depth;
    sq_error *err;
} parent;

/* Git would obey the configuration of a repository that an agent put in a submodule's place. */
static int check_is_ours(const parent *p, const char *folder)
{
    const char *link = sq_modules_link(p->pool, folder);
    const char *real = link ? sq_path_real(p->pool, link) : NULL;
    if (!sq_exists(sq_path(p->pool, folder, ".git")) || (real && sq_path_within(real, p->modules)))
        return 0;
    return sq_fail(p->err, SQ_EINPUT,
                   "a submodule's git folder, '%s/.git', was not made by git submodule; look at "
                   "it, move it away, and run again",
                   folder);
}

/* With `store` as its address, which is never written to the user's configuration. Git LFS would
 * fetch from wherever the submodule says. */
static int check_out(const parent *p, const char *path, sq_declared module, const char *store)
{
    sq_pool *pool = p->pool;
    sq_output output;
    sq_proc update = {
        .argv =
            SQ_STRINGS("--config-env", sq_fmt(pool, "submodule.%s.url=STORE", module.name),
                       "--config-env", sq_fmt(pool, "submodule.%s.active=ACTIVE", module.name),
                       "submodule", "update", "--quiet", "--no-fetch", "--checkout", "--", path),
        .folder = p->folder,
        .env = SQ_STRINGS(sq_fmt(pool, "STORE=%s", store), "ACTIVE=true", "GIT_ALLOW_PROTOCOL=file",
                          "GIT_LFS_SKIP_SMUDGE=1", "GIT_LITERAL_PATHSPECS=1")};
    return sq_git_check(pool, &update, &output, p->err);
}

static int update_as_anyone(const parent *p, const sq_gitlink *link, sq_declared module)
{
    sq_pool *pool = p->pool;
    const char *folder = sq_path(pool, p->folder, link->path);
    const char *url = sq_modules_public_url(pool, p->origin, module.url);
    const char *store = sq_dir_temp(pool, "submodule", p->err);
    bool was_there = sq_modules_link(pool, folder);
    if (!store)
        return -1;
    if (was_there && sq_git_commit(pool, folder, link->commit))
        return check_out(p, link->path, module, store);
    if (sq_modules_fetch_public(pool, p->host, store, url, link->commit, p->err) < 0) {
        sq_error_wrap(p->err,
                      "the base does not name the submodule %s, so it is fetched without your "
                      "credentials. If you trust its address, run 'git submodule sync && git "
                      "submodule update --init' in '%s'. It failed",
                      link->path, p->folder);
        if (was_there || p->err->code != SQ_EINPUT) /* its old commit would be committed again */
            return -1;
        sq_say(p->host, "warning", "%s", p->err->message);
        return 0;
    }
    /* That clones it, unless it has a git folder already. */
    if (check_out(p, link->path, module, store) < 0 &&
        (!sq_modules_link(pool, folder) ||
         !sq_git(pool, folder, p->err, "-c", "protocol.file.allow=always", "fetch", "--quiet",
                 "--no-recurse-submodules", store, "+refs/heads/*:refs/remotes/public/*") ||
         check_out(p, link->path, module, store) < 0))
        return -1;
    if (sq_eq(sq_git(pool, folder, NULL, "config", "remote.origin.url"), store))
        sq_git(pool, folder, NULL, "config", "remote.origin.url", url);
    return 0;
}

static int update_as_user(const parent *p, const sq_gitlink *link)
{
    return sq_git(p->pool, p->folder, p->err, "--literal-pathspecs", "submodule", "update",
                  "--quiet", "--init", "--", link->path)
               ? 0
               : -1;
}

static int update_all(const parent *p);

static int update_one(const parent *p, const sq_gitlink *link, sq_declared module, bool is_named)
{
    sq_pool *pool = p->pool;
    parent inner = *p;
    inner.folder = sq_path(pool, p->folder, link->path);
    inner.depth++;
    if (check_is_ours(p, inner.folder) < 0 ||
        (is_named ? update_as_user(p, link) : update_as_anyone(p, link, module)) < 0)
        return -1;
    if (!sq_modules_link(pool, inner.folder) ||
        !sq_exists(sq_path(pool, inner.folder, ".gitmodules")))
        return 0;
    inner.origin = sq_modules_resolve(pool, p->origin, module.url);
    inner.trusted = is_named ? sq_git(pool, p->folder, NULL, "rev-parse", "--quiet", "--verify",
                                      sq_fmt(pool, "%s:%s", p->trusted, link->path))
                             : NULL;
    return inner.depth < DEPTH_LIMIT ? update_all(&inner) : 0;
}

static int update_all(const parent *p)
{
    sq_pool *pool = p->pool;
    sq_buf text = sq_buf_new(pool);
    const sq_gitlink *link = sq_modules_list(pool, p->folder, p->err);
    if (!link ||
        sq_file_read(&text, sq_path(pool, p->folder, ".gitmodules"), GITMODULES_BYTES, p->err) < 0)
        return -1;
    if (strlen(text.data) != text.len) /* git would read on where we stop */
        return sq_fail(p->err, SQ_EINPUT, "'%s/.gitmodules' is not text; mend it", p->folder);
    sq_list declared = sq_modules_parse(pool, text.data);
    sq_list named =
        sq_modules_parse(pool, p->trusted ? sq_git(pool, p->folder, NULL, "cat-file", "blob",
                                                   sq_fmt(pool, "%s:.gitmodules", p->trusted))
                                          : NULL);
    for (; link->path; link++) {
        sq_declared module = sq_modules_find(pool, &declared, link->path);
        if (module.url && update_one(p, link, module, sq_modules_declare(pool, &named, module)) < 0)
            return -1;
    }
    return 0;
}

int sq_submodules_update(const sq_host *host, const sq_repo *repo, const char *worktree,
                         const char *base_branch, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    int rc = 0;
    if (sq_is_file(sq_path(pool, worktree, ".gitmodules"))) {
        const char *tip = sq_repo_base_tip(pool, repo, base_branch, NULL);
        const char *link = sq_modules_link(pool, worktree);
        const char *own = link ? sq_path_real(pool, link) : NULL;
        parent top = {.pool = pool,
                      .host = host,
                      .folder = worktree,
                      .modules = sq_path(pool, own ? own : repo->git_dir, "modules"),
                      .origin = repo->remote,
                      /* Not the issue's own base, which in a chain is an agent's work. */
                      .trusted =
                          tip ? sq_git(pool, worktree, NULL, "merge-base", tip, "HEAD") : NULL,
                      .err = err};
        rc = update_all(&top);
    }
    sq_pool_free(pool);
    return rc;
}

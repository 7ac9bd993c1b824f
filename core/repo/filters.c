#include "core/repo/filters.h"

static const char *anchored(sq_pool *pool, const char *key, const char *command, const char *folder)
{
    folder = sq_shell_quote(pool, folder);
    if (!sq_ends(key, ".process")) /* in the others, git fills in each % */
        folder = sq_replace(pool, folder, "%", "%%");
    for (const char *const *file = SQ_STRINGS("%O", "%A", "%B"); *file && sq_ends(key, ".driver");
         file++)
        command = sq_replace(pool, command, *file, sq_fmt(pool, "\"$OLDPWD\"/%s", *file));
    /* Nor may it take the worktree's git folder for the user's, in which its keys are. */
    const char *unset = sq_starts(key, "filter.") ? "unset GIT_DIR GIT_WORK_TREE; " : "";
    return sq_fmt(pool, "cd %s || exit; %s%s", folder, unset, command);
}

void sq_filters_anchor(const sq_repo *repo)
{
    sq_pool *pool = sq_pool_new();
    sq_list keys = sq_json_keys(pool, repo->config);
    for (size_t i = 0; i < keys.len; i++) {
        const char *key = keys.items[i], *command = sq_json_str(repo->config, key, "");
        /* Git LFS runs nothing of the project's, and looks at the files around it. */
        if ((sq_starts(key, "filter.") || sq_starts(key, "merge.")) && !sq_blank(command) &&
            !sq_starts(key, "filter.lfs."))
            sq_repo_override(key, anchored(pool, key, command, repo->checkout));
    }
    sq_pool_free(pool);
}

void sq_filters_distrust(const sq_repo *repo, const char *base, const char *head)
{
    if (!sq_json_get(repo->config, "filter.lfs.smudge") || sq_eq(base, head))
        return;
    sq_pool *pool = sq_pool_new();
    if (!sq_git(pool, repo->checkout, NULL, "diff", "--quiet", "--no-ext-diff",
                sq_fmt(pool, "%s...%s", base, head), "--", ".lfsconfig"))
        sq_repo_override("lfs.url", "file:///the-branch-changes-.lfsconfig");
    sq_pool_free(pool);
}

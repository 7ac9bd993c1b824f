#include "core/repo/relink.h"

#include <limits.h>
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

#include "lib/command/modules.h"
#include "lib/command/worktree_removal.h"

enum { PLACES_TRIED = 4 };

/* Repositories in one parent folder share worktrees/, so another may have taken the usual name. */
const char *sq_worktree_place(sq_pool *pool, const sq_repo *repo, const char *branch, int rank)
{
    const char *root = sq_path(pool, sq_path_parent(pool, repo->checkout), "worktrees");
    if (rank == 0)
        return sq_path(pool, root, branch);
    return sq_fmt(pool, "%s/%s%s/%s", root, sq_path_name(repo->checkout),
                  rank > 1 ? sq_fmt(pool, "-%d", rank) : "", branch);
}

/* Whether the git folder that it names still has it as its worktree. */
static bool is_held(sq_pool *pool, const char *folder, const char *link)
{
    const char *back = sq_file_text(pool, sq_path(pool, link, "gitdir"), PATH_MAX, NULL);
    return back && sq_eq(sq_path_real(pool, sq_path(pool, link, sq_trim(pool, back))),
                         sq_path_real(pool, sq_path(pool, folder, ".git")));
}

static bool is_stray(sq_pool *pool, const char *folder, const char *registration)
{
    const char *link = sq_modules_link(pool, folder);
    return link && sq_eq(sq_path_name(link), sq_path_name(registration)) &&
           !is_held(pool, folder, link);
}

static int point_at(sq_pool *pool, const char *folder, const char *git_dir)
{
    return sq_file_write_text(sq_path(pool, folder, ".git"), sq_fmt(pool, "gitdir: %s\n", git_dir),
                              NULL);
}

/* Each has such a pair of paths too. */
static void relink_submodules(sq_pool *pool, const char *folder, const char *registration)
{
    const char *lead = sq_fmt(pool, "/worktrees/%s/modules/", sq_path_name(registration));
    for (const sq_gitlink *it = sq_modules_list(pool, folder, NULL); it && it->path; it++) {
        const char *inner = sq_path(pool, folder, it->path), *link = sq_modules_link(pool, inner);
        const char *tail =
            link ? strstr(link + strlen(sq_starts(link, inner) ? inner : ""), lead) : NULL;
        if (!tail || !sq_path_is_inside(tail + 1) || !sq_eq(sq_path_real(pool, inner), inner))
            continue;
        const char *git_dir = sq_fmt(pool, "%s/modules/%s", registration, tail + strlen(lead));
        if (sq_git(pool, "/", NULL, "config", "--file", sq_path(pool, git_dir, "config"),
                   "core.worktree", inner) &&
            point_at(pool, inner, git_dir) == 0)
            relink_submodules(pool, inner, registration);
    }
}

const char *sq_relink_worktree(sq_pool *pool, const sq_repo *repo, const char *path,
                               const char *branch)
{
    const char *registration = sq_worktree_registration(pool, repo->git_dir, path);
    for (int rank = -1; registration && rank < PLACES_TRIED; rank++) {
        const char *folder =
            sq_path_real(pool, rank < 0 ? path : sq_worktree_place(pool, repo, branch, rank));
        if (!folder || !is_stray(pool, folder, registration))
            continue;
        if (sq_file_write_text(sq_path(pool, registration, "gitdir"),
                               sq_fmt(pool, "%s/.git\n", folder), NULL) < 0 ||
            point_at(pool, folder, registration) < 0)
            return NULL;
        relink_submodules(pool, folder, registration);
        return folder;
    }
    return NULL;
}

int sq_relink_check_here(sq_pool *pool, const sq_repo *repo, sq_error *err)
{
    const char *link = sq_modules_link(pool, repo->here);
    if (!link || !sq_exists(sq_path(pool, link, "gitdir")) || is_held(pool, repo->here, link))
        return 0;
    return sq_fail(err, SQ_EINPUT,
                   "'%s' is a copied or moved worktree of '%s'; run Sequant in the checkout that "
                   "you mean",
                   repo->here, repo->checkout);
}

/* Which commit descends from which. Every pair of branches is asked about, so git is run once for
 * each commit, and not once for each question. */
#include <sequant/kit/git.h>

#include "merger.h"

typedef struct history {
    bool known;
    const char *tip; /* its full id; NULL if the base has it */
    sq_map *beyond_base;
} history;

static const history *history_of(const struct merger *merger, const char *commit)
{
    sq_pool *pool = merger->pool;
    history *found = sq_map_get(merger->histories, commit);
    if (found)
        return found;
    const char *listed = sq_git(pool, merger->git_dir, NULL, "rev-list", "--topo-order", commit,
                                sq_fmt(pool, "^%s", merger->base), "--");
    sq_list ids = sq_split(pool, sq_or(listed, ""), "\n");
    found = SQ_NEW(pool, history);
    *found = (history){listed != NULL, ids.items[0], sq_map_new(pool)};
    for (size_t i = 0; i < ids.len; i++)
        sq_map_set(found->beyond_base, ids.items[i], NULL);
    sq_map_set(merger->histories, commit, found);
    return found;
}

bool merger_is_ancestor(const struct merger *merger, const char *ancestor, const char *commit)
{
    const history *older = history_of(merger, ancestor), *newer = history_of(merger, commit);
    if (older->tip && newer->known)
        return sq_map_has(newer->beyond_base, older->tip);
    if (older->known && sq_eq(commit, merger->base))
        return !older->tip;
    return sq_git_is_ancestor(merger->git_dir, ancestor, commit);
}

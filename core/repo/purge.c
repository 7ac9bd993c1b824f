#include "core/repo/purge.h"

#include <string.h>

#include <sequant/kit/file.h>

enum { LOG_BYTES = 64 << 20 };

/* Each line begins with the commits before and after. Git's own commands show only the second, and
 * so leave out where a new clone began. */
static void add_fetched(sq_list *tips, const sq_repo *repo, const char *base_branch)
{
    sq_pool *pool = tips->pool;
    sq_buf log = sq_buf_new(pool);
    sq_file_read(&log, sq_fmt(pool, "%s/logs/refs/remotes/origin/%s", repo->git_dir, base_branch),
                 LOG_BYTES, NULL);
    for (const char **line = sq_split(pool, log.data, "\n").items; *line; line++) {
        sq_list words = sq_split(pool, *line, " ");
        if (words.len > 2)
            sq_list_add_all(tips, SQ_STRINGS(words.items[0], words.items[1]));
    }
}

/* A line for each commit that `tips` have and `base` has not, the newest first. */
static const char *beyond(sq_pool *pool, const sq_repo *repo, const char *const *tips,
                          const char *base, sq_error *err)
{
    sq_buf input = sq_buf_new(pool);
    for (; *tips; tips++)
        if (sq_git_is_id(*tips) && strspn(*tips, "0") < strlen(*tips) && !sq_eq(*tips, base))
            sq_buf_fmt(&input, "%s\n", *tips);
    if (!input.len)
        return "";
    sq_buf_fmt(&input, "^%s\n", base);
    sq_output output;
    sq_proc list = {.argv = SQ_STRINGS("rev-list", "--topo-order", "--ignore-missing", "--stdin"),
                    .folder = repo->checkout,
                    .input = input.data};
    return sq_git_check(pool, &list, &output, err) == 0 ? output.out.data : NULL;
}

const char *sq_purge_find(sq_pool *pool, const sq_repo *repo, const char *base_branch,
                          const char *const *former, const char *head, sq_error *err)
{
    sq_list tips = sq_list_new(pool);
    sq_list_add_all(&tips, former);
    add_fetched(&tips, repo, base_branch);
    const char *base = sq_repo_base_tip(pool, repo, base_branch, err);
    const char *gone = base ? beyond(pool, repo, tips.items, base, err) : NULL;
    if (!gone || !*gone)
        return gone;
    const char *own = beyond(pool, repo, SQ_STRINGS(head), base, err);
    for (const char **commit = sq_split(pool, own ? own : "", "\n").items; *commit; commit++)
        if (strstr(gone, *commit))
            return *commit;
    return own ? "" : NULL;
}

#include "core/repo/sign.h"

enum { TREE, PARENTS, NAME, EMAIL, DATE, MESSAGE, FIELDS };

/* `copies` maps each commit that has been signed to its copy. */
static const char *sign(sq_pool *pool, const sq_repo *repo, const char *commit,
                        const sq_json *copies)
{
    sq_list fields, args = sq_list_new(pool);
    if (sq_git_records(&fields, pool, repo->checkout,
                       SQ_STRINGS("log", "-1", "-z", "--no-show-signature", "--date=raw",
                                  "--format=%T%x00%P%x00%an%x00%ae%x00%ad%x00%B", commit),
                       NULL) < 0 ||
        fields.len < FIELDS)
        return NULL;
    sq_list parents = sq_split(pool, fields.items[PARENTS], " ");
    sq_list_add_all(&args, SQ_STRINGS("commit-tree", "-S", fields.items[TREE]));
    for (size_t i = 0; i < parents.len; i++)
        sq_list_add_all(&args,
                        SQ_STRINGS("-p", sq_json_str(copies, parents.items[i], parents.items[i])));
    sq_output made;
    sq_proc git = {.argv = args.items,
                   .folder = repo->checkout,
                   .input = fields.items[MESSAGE],
                   .env = SQ_STRINGS(sq_fmt(pool, "GIT_AUTHOR_NAME=%s", fields.items[NAME]),
                                     sq_fmt(pool, "GIT_AUTHOR_EMAIL=%s", fields.items[EMAIL]),
                                     sq_fmt(pool, "GIT_AUTHOR_DATE=%s", fields.items[DATE]))};
    return sq_git_check(pool, &git, &made, NULL) == 0 ? sq_trim(pool, made.out.data) : NULL;
}

const char *sq_sign_new_commits(sq_pool *pool, const sq_repo *repo, const char *tip,
                                const char *start)
{
    if (!sq_json_get(repo->config, "commit.gpgsign") ||
        !sq_eq(sq_git(pool, repo->checkout, NULL, "config", "--bool", "commit.gpgsign"), "true"))
        return tip;
    const char *listed = sq_git(pool, repo->checkout, NULL, "rev-list", "--reverse", "--topo-order",
                                tip, "--not", start, "--branches", "--remotes");
    sq_list commits = sq_split(pool, listed ? listed : "", "\n");
    sq_json *copies = sq_json_new_obj(pool);
    for (size_t i = 0; i < commits.len; i++) {
        const char *copy = sign(pool, repo, commits.items[i], copies);
        if (!copy)
            return tip;
        sq_json_set(copies, commits.items[i], sq_json_new_str(pool, copy));
    }
    return sq_json_str(copies, tip, tip);
}

/* The order to merge in: as given, except that a branch follows those that it needs. */
#include <sequant/kit/git.h>

#include "merger.h"

/* The lower branch may have moved on since the upper one started from it. */
bool merger_builds_on(const struct merger *merger, const struct peer *upper,
                      const struct peer *lower)
{
    if (upper == lower || sq_eq(upper->head, lower->head))
        return false;
    return sq_git_is_ancestor(merger->git_dir, lower->head, upper->head) ||
           (!sq_eq(upper->base, lower->base) &&
            sq_git_is_ancestor(merger->git_dir, upper->base, lower->head) &&
            !sq_git_is_ancestor(merger->git_dir, upper->base, lower->base) &&
            !sq_git_is_ancestor(merger->git_dir, upper->base, merger->base));
}

static bool needs(const struct merger *merger, const struct peer *upper, const struct peer *lower)
{
    SQ_JSON_EACH (issue, sq_json_arr(upper->given, "after"))
        if (sq_json_as_int(issue, 0) == lower->issue)
            return true;
    return merger_builds_on(merger, upper, lower);
}

/* Marking a peer before its needs are placed ends a cycle. */
static void place(struct merger *merger, struct peer *given, bool *seen, size_t total, size_t index)
{
    seen[index] = true;
    for (size_t i = 0; i < total; i++)
        if (!seen[i] && needs(merger, &given[index], &given[i]))
            place(merger, given, seen, total, i);
    merger->peers[merger->count++] = given[index];
}

/* A stacked branch's own work starts where the one below it ends. */
static int load_own_work(struct merger *merger, struct peer *upper)
{
    for (const struct peer *lower = merger->peers; lower < upper; lower++)
        if (sq_git_is_ancestor(merger->git_dir, lower->head, upper->head) &&
            sq_git_is_ancestor(merger->git_dir, upper->base, lower->head))
            upper->base = lower->head;
    return sq_diff_load(&upper->diff, merger->pool, merger->git_dir, upper->base, upper->head,
                        merger->step->err);
}

/* With no peers, the job's own branch is judged alone. */
static sq_json *rows_of(const struct merger *merger)
{
    const sq_json *job = merger->step->job;
    if (sq_json_len(sq_json_arr(job, "peers")))
        return sq_json_arr(job, "peers");
    sq_json *rows = sq_json_new_arr(merger->pool);
    sq_json *own = sq_json_make(merger->pool, "issue:j", sq_json_path(job, "issue.number"));
    sq_json_take(own, job, "branch base head criteria");
    sq_json_push(rows, own);
    return rows;
}

int merger_order(struct merger *merger)
{
    sq_json *rows = rows_of(merger);
    size_t total = sq_json_len(rows);
    struct peer *given = sq_alloc(merger->pool, total * sizeof *given);
    bool *seen = sq_alloc(merger->pool, total * sizeof *seen);
    SQ_JSON_EACH (row, rows)
        given[row_index] =
            (struct peer){sq_json_int(row, "issue", 0), sq_json_str(row, "base", merger->base),
                          sq_json_str(row, "head", ""), .given = row};
    merger->peers = sq_alloc(merger->pool, total * sizeof *merger->peers);
    for (size_t i = 0; i < total; i++)
        if (!seen[i])
            place(merger, given, seen, total, i);
    for (size_t i = 0; i < total; i++)
        if (load_own_work(merger, &merger->peers[i]) < 0)
            return -1;
    return 0;
}

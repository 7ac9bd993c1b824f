/* The order to merge in: as given, except that a branch follows those that it needs. */
#include "merger.h"

/* The lower branch may have moved on since the upper one started from it. */
bool merger_builds_on(const struct merger *merger, const struct peer *upper,
                      const struct peer *lower)
{
    if (upper == lower || sq_eq(upper->head, lower->head))
        return false;
    return merger_is_ancestor(merger, lower->head, upper->head) ||
           (!sq_eq(upper->base, lower->base) &&
            !merger_is_ancestor(merger, upper->base, merger->base) &&
            merger_is_ancestor(merger, upper->base, lower->head) &&
            !merger_is_ancestor(merger, upper->base, lower->base));
}

static bool needs(const struct merger *merger, const struct peer *upper, const struct peer *lower)
{
    for (size_t i = 0; i < upper->given->after.len; i++)
        if (upper->given->after.items[i] == lower->issue)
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
        if (merger_is_ancestor(merger, lower->head, upper->head) &&
            (sq_eq(upper->base, lower->base) ||
             merger_is_ancestor(merger, upper->base, lower->head)))
            upper->base = lower->head;
    return sq_diff_load(&upper->diff, merger->pool, merger->git_dir, upper->base, upper->head,
                        merger->step->err);
}

/* With no peers, the job's own branch is judged alone. */
static sq_peers rows_of(const struct merger *merger)
{
    const sq_phase_job *job = merger->step->job;
    if (job->peers.len)
        return job->peers;
    sq_peer *own = SQ_NEW(merger->pool, sq_peer);
    *own = (sq_peer){.issue = job->issue->number,
                     .branch = job->branch,
                     .base = job->base,
                     .head = job->head,
                     .criteria = job->criteria};
    sq_peers rows = {0};
    SQ_APPEND(merger->pool, &rows, own);
    return rows;
}

int merger_order(struct merger *merger)
{
    sq_peers rows = rows_of(merger);
    size_t total = rows.len;
    struct peer *given = sq_alloc(merger->pool, total * sizeof *given);
    bool *seen = sq_alloc(merger->pool, total * sizeof *seen);
    size_t next = 0;
    SQ_EACH (row, rows)
        given[next++] = (struct peer){row->issue, sq_or(row->base, merger->base),
                                      sq_or(row->head, ""), .given = row};
    merger->peers = sq_alloc(merger->pool, total * sizeof *merger->peers);
    for (size_t i = 0; i < total; i++)
        if (!seen[i])
            place(merger, given, seen, total, i);
    for (size_t i = 0; i < total; i++)
        if (load_own_work(merger, &merger->peers[i]) < 0)
            return -1;
    return 0;
}

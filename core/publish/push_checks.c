#include "core/publish/push_checks.h"

#include <sequant/kit/verdict.h>

#include "core/job/job_evidence.h"
#include "core/repo/conflicts.h"
#include "core/repo/purge.h"
#include "core/repo/sign.h"

#define PUBLISHED "--remotes=origin"

const char *sq_push_checks_find_purged(const sq_job *job, const char *head, sq_error *err)
{
    sq_list former = sq_list_new(job->pool);
    sq_list_add_all(&former, job->record->purged);
    if (!job->record->chained) /* else it began on other issues' work */
        sq_list_add(&former, sq_or(job->record->base, ""));
    if (!sq_order_has_parents(job->order))
        sq_list_add(&former, sq_or(job->order->former_base, ""));
    return sq_purge_find(job->pool, job->repo, job->base_branch, former.items, head, err);
}

static const char *signed_head(const sq_job *job, sq_error *err)
{
    return sq_sign_commits(job->pool, job->repo, job->head, SQ_STRINGS(job->target, PUBLISHED),
                           err);
}

int sq_push_checks_sign(sq_job *job, sq_error *err)
{
    if (!job->repo->remote || sq_eq(job->record->pushed, job->head) ||
        sq_order_fork_commit(job->order) || !sq_sign_is_wanted(job->pool, job->repo))
        return 0;
    const char *head = signed_head(job, NULL);
    if (!head || sq_eq(head, job->head))
        return 0;
    if (!sq_git(job->pool, job->repo->checkout, err, "update-ref", "-m", "sequant: signed",
                sq_fmt(job->pool, "refs/heads/%s", job->branch), head, job->head))
        return -1;
    return sq_job_look(job, err);
}

static int check_signed(sq_job *job, sq_error *err)
{
    if (!sq_sign_is_wanted(job->pool, job->repo))
        return 0;
    const char *commit =
        sq_sign_find_missing(job->pool, job->repo, job->head, SQ_STRINGS(PUBLISHED), err);
    if (sq_blank(commit))
        return commit ? 0 : -1;
    sq_error why;
    const char *head = signed_head(job, &why);
    if (head && !sq_eq(head, job->head))
        return sq_fail(err, SQ_EBUSY, "commit %.12s is still to be signed", commit);
    job->trouble.reason = "UNSIGNED_COMMIT";
    return sq_fail(err, SQ_EINPUT,
                   "nothing was pushed: commit.gpgSign is on, and %.12s is not signed (%s)", commit,
                   head ? "it is a prerequisite's, so run that issue first" : why.message);
}

static int check_resolved(sq_job *job, sq_error *err)
{
    sq_unresolved left;
    const char *pushed = sq_or(job->record->pushed, job->target);
    if (sq_conflicts_find(&left, job->pool, job->worktree,
                          SQ_STRINGS(job->head, "--not", job->target, pushed), job->record->merged,
                          err) < 0)
        return -1;
    if (!left.file)
        return 0;
    const char *text = sq_fmt(job->pool, "a merge left conflict markers in %s, in commit %.12s",
                              left.file, left.commit);
    sq_job_add_obstacle(job, "conflict", SQ_NOT_MET, text)->file = left.file;
    job->trouble.reason = "PUSH_VETOED";
    return sq_job_store_evidence(job, err) < 0
               ? -1
               : sq_fail(err, SQ_EINPUT, "nothing was pushed: %s", text);
}

/* The base may have been rewritten while an agent worked. */
static int check_not_purged(const sq_job *job, sq_error *err)
{
    if (sq_repo_fetch(job->repo, SQ_STRINGS(job->base_branch), err) < 0)
        return -1;
    const char *commit = sq_push_checks_find_purged(job, job->head, err);
    if (sq_blank(commit))
        return commit ? 0 : -1;
    return sq_fail(err, SQ_EBUSY, "%s holds %.12s, which was purged from %s", job->branch, commit,
                   job->base_branch);
}

int sq_push_checks_run(sq_job *job, sq_error *err)
{
    if (check_resolved(job, err) < 0)
        return -1;
    return job->repo->remote && (check_not_purged(job, err) < 0 || check_signed(job, err) < 0) ? -1
                                                                                               : 0;
}

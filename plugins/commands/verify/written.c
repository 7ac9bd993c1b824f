/* Requests to judge a change that was written outside Sequant. */
#include <sequant/kit/git.h>

#include "lib/command/target.h"
#include "verify.h"

static void make_request(const sq_invocation *call, subject *what, const char *base,
                         const char *head, sq_json *issue)
{
    sq_pool *pool = call->pool;
    const char *agent = sq_setting_str(pool, call->host, "verify.agent");
    what->request = sq_json_make(pool, "base:s head:s issue:j written:b agent:s", base, head, issue,
                                 true, agent);
}

static const char *commit_named(const sq_invocation *call, const char *folder, const char *name)
{
    const char *commit = sq_git_commit(call->pool, folder, name);
    if (!commit)
        commit = sq_git_commit(call->pool, folder, sq_fmt(call->pool, "origin/%s", name));
    if (commit)
        return commit;
    bool is_shallow =
        sq_eq(sq_git(call->pool, folder, NULL, "rev-parse", "--is-shallow-repository"), "true");
    return sq_fail_null(call->err, SQ_ENOTFOUND, "'%s' names no commit here; %s", name,
                        is_shallow ? "this clone is shallow, so try 'git fetch --unshallow'"
                                   : "check the name, or fetch it first");
}

static const char *base_branch_of(const sq_invocation *call, const subject *what)
{
    sq_pool *pool = call->pool;
    const char *branch = sq_setting_str(pool, call->host, "run.defaultBase");
    branch = branch ? branch : default_branch(pool, what->checkout);
    if (branch)
        return branch;
    /* A repository's only branch is its default, whatever it is called. */
    const char *all = sq_git(pool, what->checkout, NULL, "for-each-ref", "--count=2",
                             "--format=%(refname:lstrip=2)", "refs/heads");
    return sq_blank(all) || sq_contains(all, "\n") ? NULL : all;
}

/* Where `head` leaves --base, or else the default branch. */
static const char *find_base(const sq_invocation *call, const subject *what, const char *head)
{
    sq_pool *pool = call->pool;
    const char *given = sq_setting_str(pool, call->host, "verify.base");
    const char *branch = given ? NULL : base_branch_of(call, what);
    if (!given && !branch)
        return sq_fail_null(call->err, SQ_ENOTFOUND,
                            "cannot tell which branch is the base; name it with --base");
    const char *tip = given ? commit_named(call, what->here, given) : NULL;
    if (given && !tip)
        return NULL;
    const char *base = tip ? sq_git(pool, what->here, NULL, "merge-base", tip, head)
                           : merge_base(pool, what->here, branch, head);
    return base ? base
                : sq_fail_null(call->err, SQ_ENOTFOUND,
                               "%s shares no commit with %s in this clone; fetch more history, or "
                               "name the base with --base",
                               what->name, sq_or(given, branch));
}

static const char *find_head(const sq_invocation *call, subject *what)
{
    sq_pool *pool = call->pool;
    what->name = sq_setting_str(pool, call->host, "verify.branch");
    if (what->name) {
        /* A tag may have the name of a branch. */
        const char *tip =
            sq_git_commit(pool, what->here, sq_fmt(pool, "refs/heads/%s", what->name));
        return tip ? tip : commit_named(call, what->here, what->name);
    }
    what->name = sq_or(sq_git(pool, what->here, NULL, "symbolic-ref", "--short", "HEAD"), "HEAD");
    const char *commit = sq_git_commit(pool, what->here, "HEAD");
    if (!commit)
        return sq_fail_null(call->err, SQ_EINPUT,
                            "there is no commit yet to compare with; make a first one");
    const char *head = snapshot_take(call, what->here, commit);
    what->is_uncommitted = !sq_eq(head, commit);
    return head;
}

int subject_of_branch(subject *out, const sq_invocation *call)
{
    sq_pool *pool = call->pool;
    const char *head = find_head(call, out), *base = head ? find_base(call, out, head) : NULL;
    if (!base)
        return -1;
    /* The commits' messages are all that says what the change is for. */
    const char *said = sq_git(pool, out->here, NULL, "log", "--no-show-signature", "--format=%B",
                              "--max-count=20", sq_fmt(pool, "%s..%s", base, head));
    make_request(call, out, base, head,
                 sq_json_make(pool, "number:i title:s body:s trusted:b", 0, out->name, said, true));
    sq_json_put(out->request, "baseBranch:s", base_branch_of(call, out));
    return 0;
}

static sq_json *issue_of(const sq_invocation *call, const sq_json *pull)
{
    sq_pool *pool = call->pool;
    sq_json *linked = sq_target_linked_issue(pool, call->host, pull, call->err);
    if (!linked)
        return NULL;
    int number = sq_json_int(linked, "number", 0);
    if (number)
        return sq_host_read(pool, call->host, sq_fmt(pool, "issue/%d", number), call->err);
    sq_json *own = sq_json_make(pool, "number:i trusted:b", 0, true);
    sq_json_take(own, pull, "title body");
    return own;
}

int subject_of_written_pull(subject *out, const sq_invocation *call)
{
    const char *base, *head;
    sq_json *issue = issue_of(call, out->pull);
    if (!issue || fetch_pull(&base, &head, call, out->checkout, out->pull) < 0)
        return -1;
    if (sq_setting(call->pool, call->host, "verify.base") && !(base = find_base(call, out, head)))
        return -1;
    if (sq_eq(base, head) && sq_json_is(out->pull, "state", "merged"))
        return sq_fail(call->err, SQ_EINPUT,
                       "%s is merged; name the commit that it began from with --base", out->name);
    make_request(call, out, base, head, issue);
    sq_json_put(out->request, "fresh:b", true);
    return 0;
}

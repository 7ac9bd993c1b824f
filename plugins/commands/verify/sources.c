/* Turning recorded evidence into a request to judge again. */
#include <string.h>

#include "util/git.h"
#include "util/markdown.h"
#include "verify.h"

static const char *recorded_commit(sq_pool *pool, const subject *what, const char *key)
{
    const char *id = sq_json_str(what->earlier, key, "");
    bool is_id = strlen(id) >= 40 && strspn(id, "0123456789abcdef") == strlen(id);
    return is_id ? sq_git_commit(pool, what->checkout, id) : NULL;
}

static bool is_same_change(sq_pool *pool, const subject *what, const char *base, const char *head)
{
    const char *old_base = recorded_commit(pool, what, "base");
    const char *old_head = recorded_commit(pool, what, "commit");
    return old_base && old_head &&
           sq_eq(sq_git_patch_id(pool, what->checkout, old_base, old_head, NULL),
                 sq_git_patch_id(pool, what->checkout, base, head, NULL));
}

/* What checks found is found again. What a model said can only be carried over. */
static void make_request(sq_pool *pool, subject *what, const char *base, const char *head)
{
    bool same = is_same_change(pool, what, base, head);
    sq_json *carried = sq_json_new_arr(pool);
    SQ_JSON_EACH (finding, sq_json_arr(what->earlier, "findings")) {
        const char *role = sq_json_str(finding, "role", "host");
        if (!sq_among(role, SQ_STRINGS("checks", "host")) && (same || !sq_eq(role, "reviews")))
            sq_json_push(carried, finding);
    }
    what->request =
        sq_json_make(pool, "base:s head:s findings:j reviewed:b fresh:b", base, head, carried,
                     same && sq_json_bool(what->earlier, "reviewed", false), true);
    sq_json_take(what->request, what->earlier, "notes nonGoals");
}

/* A criterion without what was found of it last time. */
static sq_json *bare_criterion(sq_pool *pool, const sq_json *row)
{
    sq_json *bare = sq_json_new_obj(pool);
    sq_json_take(bare, row, "id text kind evidence risk humanDecision derived command commandFrom");
    return bare;
}

/* The recorded base, unless the branch has since been rebased onto, or merged with, a later one. */
static const char *present_base(sq_pool *pool, const subject *what, const char *branch,
                                const char *head)
{
    const char *recorded = recorded_commit(pool, what, "base");
    if (recorded && sq_json_is(what->earlier, "commit", head))
        return recorded;
    const char *base = merge_base(pool, what->checkout, branch, head);
    if (!recorded || !sq_git_is_ancestor(what->checkout, recorded, head))
        return base;
    bool later = base && !sq_eq(base, head) && sq_git_is_ancestor(what->checkout, recorded, base);
    return later ? base : recorded;
}

int subject_of_issue(subject *out, const sq_invocation *call, int number)
{
    sq_pool *pool = call->pool;
    out->earlier = sq_host_read(pool, call->host, sq_fmt(pool, "evidence/%d", number), call->err);
    if (!out->earlier && call->err->code == SQ_ENOTFOUND)
        return sq_fail(call->err, SQ_ENOTFOUND,
                       "there is no evidence for #%d in this checkout; run `sequant run %d`, or "
                       "verify its pull request with `sequant verify --pr NUMBER`",
                       number, number);
    if (!out->earlier)
        return -1;
    sq_json *record = sq_host_read(pool, call->host, sq_fmt(pool, "record/%d", number), NULL);
    const char *head = branch_tip(pool, out->checkout, sq_json_str(record, "branch", NULL));
    head = head ? head : recorded_commit(pool, out, "commit");
    const char *branch = sq_json_str(record, "baseBranch", "HEAD");
    const char *base = head ? present_base(pool, out, branch, head) : NULL;
    if (!base)
        return sq_fail(call->err, SQ_ENOTFOUND,
                       "the commits of #%d are no longer in this repository; fetch its branch, or "
                       "use `sequant verify --pr NUMBER`",
                       number);
    make_request(pool, out, base, head);
    sq_json *issue = sq_json_make(pool, "number:i", number);
    sq_json_take(issue, out->earlier, "title labels");
    sq_json_put(out->request, "issue:j baseBranch:s", issue,
                sq_json_str(record, "baseBranch", NULL));
    sq_json *criteria = sq_json_need_arr(out->request, "criteria");
    SQ_JSON_EACH (row, sq_json_arr(out->earlier, "criteria"))
        sq_json_push(criteria, bare_criterion(pool, row));
    return 0;
}

/* The issue says what must be true. The record, which its author can edit, only adds how. */
static sq_json *criteria_of(sq_pool *pool, const sq_json *issue, const sq_json *record)
{
    sq_json *recorded = sq_json_arr(record, "criteria"), *criteria = sq_json_new_arr(pool);
    SQ_JSON_EACH (stated, sq_json_arr(issue, "criteria")) {
        sq_json *row = bare_criterion(pool, stated);
        const sq_json *old = sq_json_find(recorded, "id", sq_json_str(row, "id", ""));
        if (!sq_json_get(row, "humanDecision"))
            sq_json_take(row, old, "kind");
        if (!sq_json_get(row, "command"))
            sq_json_take(row, old, "command");
        sq_json_push(criteria, row);
    }
    if (sq_json_len(criteria))
        return criteria;
    SQ_JSON_EACH (old, recorded) {
        sq_json *row = sq_json_make(pool, "derived:b", true);
        sq_json_take(row, old, "id text kind command");
        sq_json_push(criteria, row);
    }
    return criteria;
}

static bool author_can_write(const sq_invocation *call, const sq_json *pull)
{
    sq_json *question = sq_json_make(call->pool, "user:s", sq_json_str(pull, "author", ""));
    return sq_json_bool(sq_forge_call(call->pool, call->host, can_write, question, NULL),
                        "canWrite", false);
}

/* A criterion that was added or reworded since has not been reviewed. */
static bool has_same_criteria(sq_json *criteria, const sq_json *record)
{
    SQ_JSON_EACH (row, criteria) {
        const sq_json *old =
            sq_json_find(sq_json_arr(record, "criteria"), "id", sq_json_str(row, "id", ""));
        const char *text = sq_json_str(old, "text", "");
        size_t length = strlen(text) - (sq_ends(text, "…") ? strlen("…") : 0); /* if shortened */
        if (!old || strncmp(text, sq_json_str(row, "text", ""), length) != 0)
            return false;
    }
    return true;
}

static sq_json *record_of(const sq_invocation *call, const sq_json *pull, int number)
{
    sq_json *records =
        sq_markdown_markers(call->pool, sq_json_str(pull, "body", ""), "SEQUANT_EVIDENCE");
    sq_json *record = sq_json_len(records) ? sq_json_at(records, sq_json_len(records) - 1) : NULL;
    if (sq_json_int(record, "issue", 0) > 0)
        return record;
    return sq_fail_null(call->err, SQ_ENOTFOUND,
                        "pull request #%d carries no record of its checks; `sequant run` writes "
                        "one into the body of each pull request that it opens",
                        number);
}

int subject_of_pull(subject *out, const sq_invocation *call, int number)
{
    sq_pool *pool = call->pool;
    sq_json *pull = sq_forge_call(pool, call->host, pull_get,
                                  sq_json_make(pool, "number:i", number), call->err);
    if (!pull || !(out->earlier = record_of(call, pull, number)))
        return -1;
    const char *name = sq_fmt(pool, "issue/%d", sq_json_int(out->earlier, "issue", 0));
    const char *base, *head;
    sq_json *issue = sq_host_read(pool, call->host, name, call->err);
    if (!issue || fetch_pull(&base, &head, call, out->checkout, pull) < 0)
        return -1;
    /* Once it is merged, only the record knows where it began. */
    const char *recorded = recorded_commit(pool, out, "base");
    if (sq_eq(base, head) && recorded && sq_git_is_ancestor(out->checkout, recorded, head))
        base = recorded;
    make_request(pool, out, base, head);
    sq_json *criteria = criteria_of(pool, issue, out->earlier);
    sq_json_put(out->request, "issue:j criteria:j nonGoals:j baseBranch:s", issue, criteria,
                sq_json_arr(issue, "nonGoals"), sq_json_str(pull, "base", NULL));
    if (!has_same_criteria(criteria, out->earlier) || !author_can_write(call, pull))
        sq_json_put(out->request, "reviewed:b", false);
    return 0;
}

#include "core/verdict/ledger.h"

#include <sequant/kit/step.h>

#include "core/plugin/loader.h"
#include "core/store/store.h"

static const char *const kinds[] = {"change", "text", "keep", "manual", NULL};
static const char *const statuses_worst_first[] = {"failed", "unproven", "pending",
                                                   "holds",  "proven",   NULL};

static bool has_role(const sq_json *entry, uint32_t role)
{
    return sq_json_is(entry, "role", sq_role_name(role));
}

sq_json *sq_ledger_entry(const sq_job *job, const char *name)
{
    return sq_json_obj(sq_json_obj(job->record, "reports"), name);
}

void sq_ledger_drop(sq_job *job, const char *name)
{
    sq_json *entry = sq_ledger_entry(job, name);
    if (entry && !has_role(entry, SQ_ROLE_CHECKS))
        sq_json_set(sq_json_need_obj(job->record, "dropped"), name, sq_json_get(entry, "report"));
    sq_json_remove(sq_json_obj(job->record, "reports"), name);
    if (entry)
        *job->chosen = (sq_chosen){0};
}

/* All entries, the oldest first. */
static sq_json *in_order(const sq_job *job)
{
    sq_json *sorted = sq_json_new_arr(job->pool);
    sq_list names = sq_json_keys(job->pool, sq_json_obj(job->record, "reports"));
    for (int64_t last = 0;;) {
        sq_json *next = NULL;
        for (size_t i = 0; i < names.len; i++) {
            sq_json *entry = sq_ledger_entry(job, names.items[i]);
            int64_t seq = sq_json_long(entry, "seq", 0);
            if (seq > last && seq < sq_json_long(next, "seq", INT64_MAX))
                next = entry;
        }
        if (!next)
            return sorted;
        sq_json_push(sorted, sq_json_keep(job->pool, next));
        last = sq_json_long(next, "seq", 0);
    }
}

static sq_json *from_issue(const sq_job *job, const sq_json *written)
{
    bool docs = sq_labels_have(sq_json_arr(job->issue, "labels"), sq_docs_labels);
    sq_json *row = sq_json_new_obj(job->pool);
    sq_json_take(row, written, "id text");
    sq_json_put(row, "kind:s", docs ? "text" : "change");
    /* An issue has only the first three. The rest come with criteria that are judged again. */
    sq_json_take(row, written, "evidence risk humanDecision kind derived command commandFrom");
    if (sq_json_get(written, "humanDecision"))
        sq_json_put(row, "kind:s", "manual");
    const char *command = sq_json_str(written, "evidenceCommand", NULL);
    if (command && sq_json_bool(job->issue, "trusted", false))
        sq_json_put(row, "command:s commandFrom:s commandFixed:b", command, "issue", true);
    return row;
}

static void derive_criteria(const sq_job *job, sq_json *criteria, const sq_json *entry)
{
    SQ_JSON_EACH (said, sq_json_path(entry, "report.criteria")) {
        const char *id = sq_json_str(said, "id", NULL), *text = sq_json_str(said, "text", NULL);
        if (!sq_blank(id) && !sq_blank(text) && !sq_json_find(criteria, "id", id))
            sq_json_push(criteria, from_issue(job, sq_json_make(job->pool, "id:s text:s derived:b",
                                                                id, text, true)));
    }
}

/* What the entry says of a criterion, unless that has been reworded since. */
static sq_json *said_of(const sq_json *entry, const sq_json *row)
{
    const char *id = sq_json_str(row, "id", "");
    const char *then = sq_json_str(sq_json_obj(entry, "texts"), id, NULL);
    bool same = then ? sq_json_is(row, "text", then) : sq_json_bool(row, "derived", false);
    return same ? sq_json_find(sq_json_path(entry, "report.criteria"), "id", id) : NULL;
}

static void take_choice(sq_json *row, const sq_json *entry)
{
    sq_json *said = said_of(entry, row);
    const char *kind = sq_json_str(said, "kind", NULL),
               *command = sq_json_str(said, "command", NULL);
    bool writes = has_role(entry, SQ_ROLE_PREPARES) || has_role(entry, SQ_ROLE_IMPLEMENTS) ||
                  has_role(entry, SQ_ROLE_REPAIRS);
    if (has_role(entry, SQ_ROLE_PLANS) && sq_among(kind, kinds) &&
        !sq_json_get(row, "humanDecision"))
        sq_json_put(row, "kind:s", kind);
    if (writes && !sq_blank(command) && !sq_json_bool(row, "commandFixed", false)) {
        sq_json_put(row, "command:s commandFrom:s", command, sq_json_str(entry, "phase", NULL));
        sq_json_take(row, said, "commandFixed");
    }
}

/* The criteria with their kinds and checks, but no results. */
static sq_json *choose_criteria(const sq_job *job)
{
    sq_json *criteria = sq_json_new_arr(job->pool), *entries = in_order(job);
    SQ_JSON_EACH (written, sq_json_arr(job->issue, "criteria"))
        sq_json_push(criteria, from_issue(job, written));
    SQ_JSON_EACH (entry, entries) {
        if (!sq_json_len(criteria) && has_role(entry, SQ_ROLE_PLANS))
            derive_criteria(job, criteria, entry);
        SQ_JSON_EACH (row, criteria)
            take_choice(row, entry);
    }
    return criteria;
}

/* Not to be changed. */
static sq_json *chosen_criteria(const sq_job *job)
{
    if (!job->chosen->criteria)
        job->chosen->criteria = choose_criteria(job);
    return job->chosen->criteria;
}

static const char *checks_digest(const sq_job *job)
{
    if (job->chosen->digest)
        return job->chosen->digest;
    sq_pool *scratch = sq_pool_new();
    sq_json *criteria = sq_json_copy(scratch, chosen_criteria(job));
    SQ_JSON_EACH (row, criteria) /* who named a check does not change it */
        sq_json_put(row, "commandFrom:s commandFixed:s", NULL, NULL);
    job->chosen->digest = sq_digest(job->pool, sq_json_text(scratch, criteria));
    sq_pool_free(scratch);
    return job->chosen->digest;
}

/* Ticking a box does not make it another issue. */
static const char *issue_digest(const sq_job *job)
{
    const char *body = sq_lower(job->pool, sq_json_str(job->issue, "body", ""));
    return sq_digest(job->pool, sq_replace(job->pool, body, "[x]", "[ ]"));
}

bool sq_ledger_fits_issue(const sq_job *job, const sq_json *entry)
{
    return sq_json_is(entry, "issue", issue_digest(job));
}

void sq_ledger_add(sq_job *job, const char *name, uint32_t role, bool decides, sq_json *report)
{
    sq_json *texts = sq_json_new_obj(job->pool);
    SQ_JSON_EACH (row, chosen_criteria(job))
        if (role != SQ_ROLE_PLANS || !sq_json_bool(row, "derived", false))
            sq_json_set(texts, sq_json_str(row, "id", ""), sq_json_get(row, "text"));
    int64_t seq = sq_json_long(job->record, "seq", 0) + 1;
    sq_json *entry = sq_json_make(
        job->pool,
        "phase:s role:s seq:l decides:b commit:s base:s patch:s issue:s checks:s texts:j", name,
        sq_role_name(role), seq, decides && role == SQ_ROLE_REVIEWS, job->head, job->base,
        job->patch_id, issue_digest(job), checks_digest(job), texts);
    /* A second repair that names one check must not drop those that the first one named. */
    sq_json *earlier = role == SQ_ROLE_REPAIRS ? sq_ledger_entry(job, name) : NULL;
    SQ_JSON_EACH (row, chosen_criteria(job)) {
        sq_json *said = sq_json_is(row, "commandFrom", name) ? said_of(earlier, row) : NULL;
        if (said &&
            !sq_json_find(sq_json_arr(report, "criteria"), "id", sq_json_str(row, "id", "")))
            sq_json_push(sq_json_need_arr(report, "criteria"), said);
    }
    sq_json_put(entry, "sandbox:s report:j", sq_sandbox_name(&job->core->sandbox), report);
    sq_json_put(job->record, "seq:l", seq);
    sq_json_remove(sq_json_need_obj(job->record, "dropped"), name);
    sq_json_set(sq_json_need_obj(job->record, "reports"), name, entry);
    *job->chosen = (sq_chosen){0};
}

static bool holds(const sq_job *job, const sq_json *entry, const char *checks)
{
    if (has_role(entry, SQ_ROLE_CHECKS))
        return sq_json_is(entry, "commit", job->head) && sq_json_is(entry, "base", job->base) &&
               sq_json_is(entry, "checks", checks);
    if (has_role(entry, SQ_ROLE_REVIEWS))
        return sq_json_is(entry, "patch", job->patch_id) && sq_json_is(entry, "checks", checks);
    return entry;
}

bool sq_ledger_holds(const sq_job *job, const sq_json *entry)
{
    return holds(job, entry, checks_digest(job));
}

bool sq_ledger_objects(const sq_json *entry)
{
    const sq_json *report = sq_json_obj(entry, "report");
    return sq_json_verdict_of(sq_json_arr(report, "findings")) < SQ_READY ||
           (sq_json_get(report, "verdict") &&
            !sq_json_is(report, "verdict", sq_verdict_name(SQ_READY)));
}

sq_json *sq_ledger_current(const sq_job *job)
{
    sq_json *current = sq_json_new_arr(job->pool);
    const char *checks = checks_digest(job);
    SQ_JSON_EACH (entry, in_order(job))
        if (holds(job, entry, checks))
            sq_json_push(current, entry);
    return current;
}

sq_json *sq_ledger_notes(sq_pool *pool, const sq_job *job)
{
    sq_json *notes = sq_json_new_obj(pool);
    sq_json_merge(notes, sq_json_obj(job->order, "notes"));
    SQ_JSON_EACH (entry, in_order(job))
        sq_json_merge(notes, sq_json_path(entry, "report.notes"));
    return notes;
}

static size_t status_rank(const char *status)
{
    size_t rank = 0;
    while (statuses_worst_first[rank] && !sq_eq(status, statuses_worst_first[rank]))
        rank++;
    return rank;
}

static void take_result(sq_json *row, const sq_json *said)
{
    const char *status = sq_json_str(said, "status", NULL);
    if (status_rank(status) >= status_rank(sq_json_str(row, "status", NULL)))
        return;
    sq_json_put(row, "why:s output:s", NULL, NULL);
    sq_json_take(row, said, "status why before after output");
}

sq_json *sq_ledger_criteria(const sq_job *job)
{
    sq_json *criteria = sq_json_copy(job->pool, chosen_criteria(job));
    sq_json *current = sq_ledger_current(job);
    SQ_JSON_EACH (row, criteria) {
        SQ_JSON_EACH (entry, current)
            if (has_role(entry, SQ_ROLE_CHECKS))
                take_result(row, said_of(entry, row));
        if (sq_json_is(row, "kind", "manual") && !sq_json_is(row, "status", "failed"))
            sq_json_put(row, "status:s", "pending");
        else if (!sq_json_get(row, "status"))
            sq_json_put(row, "status:s why:s", "unproven", "no check has been run on this commit");
    }
    return criteria;
}

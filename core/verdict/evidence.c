#include "core/verdict/evidence.h"

#include "core/plugin/loader.h"
#include "core/store/store.h"
#include "core/verdict/ledger.h"

enum { EVIDENCE_VERSION = 1 };

static void add_criterion_finding(sq_pool *pool, sq_json *findings, const sq_json *row)
{
    const char *id = sq_json_str(row, "id", ""), *why = sq_json_str(row, "why", NULL);
    const char *reason = why ? sq_fmt(pool, ": %s", why) : "";
    sq_json *finding = NULL;
    if (sq_json_is(row, "status", "failed")) {
        finding = sq_json_finding_add(findings, "criterion", SQ_NOT_MET, "%s failed%s", id, reason);
    } else if (sq_json_is(row, "status", "unproven")) {
        finding = sq_json_finding_add(findings, "criterion", SQ_NEEDS_VERIFICATION, "%s is not proven%s",
                                 id, reason);
    } else if (sq_json_is(row, "status", "pending")) {
        finding = sq_json_finding_add(findings, "criterion", SQ_NEEDS_VERIFICATION,
                                 "%s needs a person: %s", id, sq_json_str(row, "text", ""));
        sq_json_put(finding, "needsPerson:b", true);
    }
    sq_json_put(finding, "criterion:s", id);
    sq_json_take(finding, row, "command output");
}

/* No repair can make up for these, so they are marked as a person's. */
static void add_gap(sq_json *findings, const char *gate, const char *text)
{
    sq_json_put(sq_json_finding_add(findings, gate, SQ_NEEDS_VERIFICATION, "%s", text), "needsPerson:b",
                true);
}

static void add_gaps(sq_pool *pool, const sq_job *job, sq_json *findings, const sq_json *current,
                     bool reviewed)
{
    for (size_t i = 0; i < job->plan.count; i++) {
        const sq_module *phase = job->plan.phases[i];
        if (sq_phase_judges(phase) && !(phase->as.phase.traits & SQ_PHASE_VERDICT) &&
            !sq_json_find(current, "phase", phase->name))
            add_gap(findings, "not-run",
                    sq_fmt(pool, "%s has not run on this commit", phase->name));
    }
    for (size_t i = 0; i < job->plan.missing.len; i++)
        add_gap(findings, "not-run",
                sq_fmt(pool,
                       "the phase %s is needed but could not be loaded; see 'sequant plugins'",
                       job->plan.missing.items[i]));
    if (!reviewed)
        add_gap(findings, "not-run", "this change has not been reviewed");
}

/* The reviewer's verdict is one more finding, unless its own findings already say as much. */
static void add_reported(sq_pool *pool, sq_json *findings, const sq_json *entry)
{
    sq_json *own = sq_json_new_arr(pool);
    SQ_JSON_EACH (finding, sq_json_path(entry, "report.findings"))
        if (sq_json_is_obj(finding))
            sq_json_push(own, sq_json_copy(pool, finding));
    sq_verdict given = SQ_NOT_MET;
    const char *verdict = sq_json_as_str(sq_json_path(entry, "report.verdict"), NULL);
    sq_verdict_parse(&given, verdict);
    if (verdict && given < sq_json_verdict_of(own))
        sq_json_finding_add(own, "review", given, "the reviewer's verdict is %s",
                       sq_verdict_name(given));
    SQ_JSON_EACH (finding, own) {
        sq_json_put(finding, "ceiling:s", sq_verdict_name(sq_json_verdict_ceiling(finding)));
        sq_json_take(finding, entry, "phase role");
        sq_json_push(findings, finding);
    }
}

static bool is_repeat(const sq_json *findings, const sq_json *finding)
{
    for (size_t i = 0; i < sq_json_len(findings); i++) {
        const sq_json *other = sq_json_at(findings, i);
        if (sq_json_is(other, "text", sq_json_str(finding, "text", "")) &&
            sq_eq(sq_json_str(other, "file", ""), sq_json_str(finding, "file", "")) &&
            sq_json_int(other, "line", 0) == sq_json_int(finding, "line", 0))
            return true;
    }
    return false;
}

/* The worst first, each once, and each with the role of whoever found it. */
static sq_json *tidy(sq_pool *pool, sq_json *findings)
{
    sq_json *sorted = sq_json_new_arr(pool);
    for (sq_verdict ceiling = SQ_NOT_MET; ceiling <= SQ_READY; ceiling++) {
        SQ_JSON_EACH (finding, findings) {
            if (sq_json_verdict_ceiling(finding) != ceiling || is_repeat(sorted, finding))
                continue;
            sq_json_put(finding, "role:s", sq_json_str(finding, "role", sq_role_name(0)));
            sq_json_push(sorted, finding);
        }
    }
    return sorted;
}

/* An earlier run's work counts too: what ran unconfined could have changed anything. */
static const char *weakest_sandbox(const sq_job *job, sq_json *current)
{
    const char *name = sq_sandbox_name(&job->core->sandbox);
    SQ_JSON_EACH (entry, current) {
        const char *earlier = sq_json_str(entry, "sandbox", name);
        if (sq_mechanism_named(earlier) == SQ_UNCONFINED ||
            sq_mechanism_named(name) == SQ_BUBBLEWRAP)
            name = earlier;
    }
    return name;
}

static sq_json *make(sq_pool *pool, const sq_job *job, bool final)
{
    sq_json *criteria = sq_ledger_criteria(job), *current = sq_ledger_current(job);
    sq_json *findings = sq_json_new_arr(pool), *details = sq_json_new_obj(pool);
    bool reviewed = sq_json_bool(job->order, "reviewed", false);
    bool checked = sq_json_find(current, "role", sq_role_name(SQ_ROLE_CHECKS));
    SQ_JSON_EACH (row, final || checked ? criteria : NULL)
        add_criterion_finding(pool, findings, row);
    if (final && !sq_json_len(criteria))
        add_gap(findings, "criteria",
                "no acceptance criteria could be read from the issue, so nothing is proven");
    SQ_JSON_EACH (entry, current) {
        add_reported(pool, findings, entry);
        if (sq_json_path(entry, "report.details"))
            sq_json_set(details, sq_json_str(entry, "phase", ""),
                        sq_json_path(entry, "report.details"));
        reviewed = reviewed ||
                   (sq_json_bool(entry, "decides", false) && sq_json_path(entry, "report.verdict"));
    }
    sq_json_push_all(findings, job->own_findings);
    sq_json_push_all(findings, sq_json_arr(job->order, "findings"));
    if (final)
        add_gaps(pool, job, findings, current, reviewed);
    findings = tidy(pool, findings);

    sq_json *notes = sq_json_new_obj(pool);
    sq_json_take(notes, sq_ledger_notes(pool, job), "mutations files fixedFiles");
    sq_json *evidence = sq_json_make(
        pool, "version:i issue:i base:s commit:s verdict:s reviewed:b branch:s patchId:s",
        EVIDENCE_VERSION, job->number, job->base, job->head,
        sq_verdict_name(sq_json_verdict_of(findings)), reviewed, job->branch, job->patch_id);
    sq_json_put(evidence, "sandbox:s", weakest_sandbox(job, current));
    sq_json_take(evidence, job->issue, "title labels nonGoals");
    sq_json_put(evidence, "criteria:j findings:j details:j notes:j", criteria, findings, details,
                notes);
    return evidence;
}

sq_json *sq_evidence_make(sq_pool *pool, const sq_job *job)
{
    return make(pool, job, true);
}

sq_json *sq_evidence_so_far(sq_pool *pool, const sq_job *job)
{
    return make(pool, job, false);
}

sq_verdict sq_evidence_verdict(const sq_json *evidence)
{
    return sq_json_verdict_of(sq_json_arr(evidence, "findings"));
}

static const char *state_status(const sq_json *row)
{
    if (sq_json_is(row, "status", "proven") || sq_json_is(row, "status", "holds"))
        return "met";
    return sq_json_is(row, "status", "failed") ? "not_met" : "pending";
}

/* The criteria as the state file has them. */
static sq_json *state_criteria(sq_pool *pool, const sq_job *job, const sq_json *evidence)
{
    sq_json *items = sq_json_new_arr(pool);
    int met = 0, not_met = 0, total = 0;
    SQ_JSON_EACH (row, sq_json_arr(evidence, "criteria")) {
        const char *status = state_status(row);
        total++;
        met += sq_eq(status, "met");
        not_met += sq_eq(status, "not_met");
        sq_json_push(
            items, sq_json_make(pool, "id:j description:j verificationMethod:s status:s evidence:j",
                                sq_json_get(row, "id"), sq_json_get(row, "text"),
                                sq_json_is(row, "kind", "manual") ? "manual" : "unit_test", status,
                                sq_json_get(row, "command")));
    }
    sq_json *summary = sq_json_make(pool, "total:i met:i notMet:i pending:i blocked:i", total, met,
                                    not_met, total - met - not_met, 0);
    return sq_json_make(pool, "items:j extractedAt:s summary:j", items, sq_job_now(job), summary);
}

int sq_evidence_store(sq_job *job, sq_error *err)
{
    if (!job->is_stored || !sq_job_has_commits(job))
        return 0;
    sq_pool *pool = sq_pool_new();
    sq_json *evidence = sq_evidence_make(pool, job);
    sq_json_put(sq_json_need_obj(job->record, "entry"), "acceptanceCriteria:j",
                state_criteria(pool, job, evidence));
    int rc = sq_json_save(sq_store_evidence(pool, job->repo->store, job->number), evidence, err);
    sq_pool_free(pool);
    return rc;
}

#include <criterion/criterion.h>
#include <stdlib.h>

#include <sequant/kit/str.h>

#include "core/verdict/evidence.h"

enum { SEEDS = 2000, JUDGES = 4 };

static const sq_change change = {"base", "head", "patch"};
static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(verdict, .init = set_up, .fini = tear_down, .timeout = 120);

static sq_json *parsed(const char *text)
{
    return sq_json_parse(pool, sq_replace(pool, text, "'", "\""), NULL);
}

static sq_ledger *ledger_of(const char *issue)
{
    sq_ledger *ledger = SQ_NEW(pool, sq_ledger);
    sq_ledger_open(ledger, pool, SQ_FROM_JSON(pool, sq_issue, parsed(issue)));
    return ledger;
}

static sq_ledger *new_ledger(void)
{
    return ledger_of("{'criteria': [{'id': 'AC-1', 'text': 'a'}, {'id': 'AC-2', 'text': 'b'}]}");
}

static void add(sq_ledger *ledger, const char *phase, uint32_t role, const char *report)
{
    sq_ledger_add(ledger, change,
                  (sq_entry){.phase = phase,
                             .role = role,
                             .decides = true,
                             .report = SQ_FROM_JSON(pool, sq_report, parsed(report))});
}

static sq_evidence *evidence_for(const sq_ledger *ledger, sq_change judged)
{
    return sq_evidence_make(pool, &(sq_grounds){.ledger = ledger, .change = judged});
}

static sq_verdict verdict_of(const sq_ledger *ledger)
{
    return evidence_for(ledger, change)->verdict;
}

static const char proven[] =
    "{'criteria': [{'id': 'AC-1', 'status': 'proven'}, {'id': 'AC-2', 'status': 'holds'}]}";
static const char approved[] = "{'verdict': 'READY_FOR_MERGE'}";

static sq_ledger *ready_ledger(void)
{
    sq_ledger *ledger = new_ledger();
    add(ledger, "verify", SQ_ROLE_CHECKS, proven);
    add(ledger, "qa", SQ_ROLE_REVIEWS, approved);
    cr_assert_eq(verdict_of(ledger), SQ_READY);
    return ledger;
}

Test(verdict, ready_takes_criteria_proof_and_a_review)
{
    for (const char *const *dropped = SQ_STRINGS("verify", "qa"); *dropped; dropped++) {
        sq_ledger *ledger = ready_ledger();
        sq_ledger_drop(ledger, *dropped);
        cr_expect_eq(verdict_of(ledger), SQ_NEEDS_VERIFICATION, "%s", *dropped);
    }
    sq_ledger *without_criteria = ledger_of("{}");
    add(without_criteria, "qa", SQ_ROLE_REVIEWS, approved);
    cr_expect_eq(verdict_of(without_criteria), SQ_NEEDS_VERIFICATION);

    sq_grounds grounds = {ready_ledger(), change, .due = SQ_STRINGS("verify", "gates")};
    cr_expect_eq(sq_evidence_make(pool, &grounds)->verdict, SQ_NEEDS_VERIFICATION);
}

Test(verdict, proof_is_about_one_commit_and_a_review_about_one_patch)
{
    const sq_evidence *rebased = evidence_for(ready_ledger(), (sq_change){"new", "moved", "patch"});
    cr_expect(rebased->reviewed);
    cr_expect_eq(rebased->criteria.items[0]->status, SQ_UNPROVEN);
    cr_expect_not(evidence_for(ready_ledger(), (sq_change){"base", "head", "other"})->reviewed);
}

Test(verdict, the_map_of_lines_is_kept_once_and_is_about_one_commit)
{
    const char *mapped = "{'details': {'lines': [{'path': 'a', 'line': 5}], 'other': 1}}";
    sq_ledger *ledger = new_ledger();
    add(ledger, "verify", SQ_ROLE_CHECKS, mapped);
    add(ledger, "qa", SQ_ROLE_REVIEWS, mapped);
    for (int twice = 0; twice < 2; twice++) {
        sq_json *stored = SQ_TO_JSON(pool, sq_evidence, evidence_for(ledger, change));
        cr_expect(
            sq_json_equal(sq_json_get(stored, "lines"), parsed("[{'path': 'a', 'line': 5}]")));
        cr_expect(sq_json_equal(sq_json_path(stored, "details.verify"), parsed("{'other': 1}")));
    }
    cr_expect_null(evidence_for(ledger, (sq_change){"base", "moved", "patch"})->lines);
}

Test(verdict, another_check_voids_proof_and_review)
{
    sq_ledger *ledger = ready_ledger();
    add(ledger, "loop", SQ_ROLE_REPAIRS, "{'criteria': [{'id': 'AC-1', 'command': 'true'}]}");
    cr_expect_eq(sq_ledger_current(pool, ledger, change).len, 1);
}

Test(verdict, only_a_trusted_issue_fixes_a_check)
{
    const char *issue =
        "{'trusted': %s, 'criteria': [{'id': 'A', 'text': 'a', 'evidenceCommand': 'own'}]}";
    for (int trusted = 0; trusted < 2; trusted++) {
        sq_ledger *ledger = ledger_of(sq_replace(pool, issue, "%s", trusted ? "true" : "false"));
        add(ledger, "exec", SQ_ROLE_IMPLEMENTS, "{'criteria': [{'id': 'A', 'command': 'true'}]}");
        cr_expect_str_eq(ledger->criteria.items[0]->check.command, trusted ? "own" : "true");
    }
}

/* Stored reports hold only while this comes out as it did in 3.0.0. */
Test(verdict, the_digest_of_the_checks_keeps_its_form)
{
    sq_ledger *ledger =
        ledger_of("{'criteria': [{'risk': 'r', 'id': 'A', 'text': 'a', 'evidence': 'e'}]}");
    add(ledger, "exec", SQ_ROLE_IMPLEMENTS, "{'criteria': [{'id': 'A', 'command': 'c'}]}");
    const char *form =
        "[{'id':'A','text':'a','kind':'change','evidence':'e','risk':'r','command':'c'}]";
    cr_expect_str_eq(ledger->checks_digest, sq_digest(pool, sq_replace(pool, form, "'", "\"")));
    cr_expect_str_eq(sq_digest(pool, "a"), "af63dc4c8601ec8c");
}

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

/* Mostly the best, or nearly every ledger would come out as AC_NOT_MET. */
static const char *any_verdict(unsigned *seed)
{
    return sq_verdict_name(below(seed, 3) ? SQ_READY : (sq_verdict)below(seed, SQ_READY + 1));
}

static const char *any_report(unsigned *seed)
{
    sq_criterion_status statuses[2];
    for (size_t i = 0; i < SQ_COUNT(statuses); i++)
        statuses[i] =
            below(seed, 8) ? SQ_PROVEN : (sq_criterion_status)(1 + below(seed, SQ_PROVEN));
    const char *verdict = any_verdict(seed), *ceiling = any_verdict(seed);
    return sq_fmt(
        pool,
        "{'verdict': '%s', 'findings': [{'ceiling': '%s', 'text': '%zu', 'role': 'checks'}], "
        "'criteria': [{'id': 'AC-1', 'status': '%s'}, {'id': 'AC-2', 'status': '%s'}]}",
        verdict, ceiling, below(seed, 2), sq_criterion_status_name(statuses[0]),
        sq_criterion_status_name(statuses[1]));
}

typedef struct judge {
    const char *phase, *report;
    uint32_t role;
} judge;

static void choose_judges(judge *judges, unsigned *seed)
{
    for (int i = 0; i < JUDGES; i++) {
        uint32_t role = below(seed, 2) ? SQ_ROLE_CHECKS : SQ_ROLE_REVIEWS;
        judges[i] = (judge){sq_fmt(pool, "judge%d", i), any_report(seed), role};
    }
}

static sq_ledger *judged_by(const judge *judges)
{
    sq_ledger *ledger = new_ledger();
    for (int i = 0; i < JUDGES; i++)
        add(ledger, judges[i].phase, judges[i].role, judges[i].report);
    return ledger;
}

Test(verdict, the_order_of_reports_changes_nothing)
{
    size_t seen[SQ_READY + 1] = {0};
    for (unsigned first = 1; first <= SEEDS; first++) {
        unsigned seed = first;
        judge judges[JUDGES];
        choose_judges(judges, &seed);
        sq_verdict verdict = verdict_of(judged_by(judges));
        for (size_t i = JUDGES; i > 1; i--) {
            size_t other = below(&seed, i);
            judge swapped = judges[i - 1];
            judges[i - 1] = judges[other];
            judges[other] = swapped;
        }
        cr_assert_eq(verdict_of(judged_by(judges)), verdict, "seed %u", first);
        seen[verdict]++;
    }
    for (sq_verdict verdict = SQ_NOT_MET; verdict <= SQ_READY; verdict++)
        cr_expect_gt(seen[verdict], 0, "no seed gave %s", sq_verdict_name(verdict));
}

/* Whatever a phase with a model reports, the verdict is no better than with a bare approval. */
Test(verdict, no_answer_of_a_model_raises_it)
{
    static const uint32_t roles[] = {SQ_ROLE_PLANS, SQ_ROLE_PREPARES, SQ_ROLE_IMPLEMENTS,
                                     SQ_ROLE_REVIEWS, SQ_ROLE_REPAIRS};
    for (unsigned first = 1; first <= SEEDS; first++) {
        unsigned seed = first;
        judge judges[JUDGES];
        choose_judges(judges, &seed);
        sq_ledger *ledger = judged_by(judges);
        add(ledger, "qa", SQ_ROLE_REVIEWS, approved);
        sq_verdict before = verdict_of(ledger);

        uint32_t role = roles[below(&seed, SQ_COUNT(roles))];
        add(ledger, role == SQ_ROLE_REVIEWS ? "qa" : "model", role, any_report(&seed));
        cr_assert_leq(verdict_of(ledger), before, "seed %u", first);
    }
}

#include "core/verdict/criteria.h"

#include <sequant/kit/str.h>

static sq_criterion *from_issue(sq_pool *pool, const sq_issue *issue, const sq_criterion *written)
{
    bool docs = sq_labels_include(issue->labels, sq_docs_labels);
    sq_criterion *criterion = SQ_NEW(pool, sq_criterion);
    *criterion = (sq_criterion){.id = written->id,
                                .text = written->text,
                                .kind = docs ? SQ_TEXT : SQ_CHANGE,
                                .evidence = written->evidence,
                                .risk = written->risk,
                                .human_decision = written->human_decision,
                                .derived = written->derived};

    /* A kind and a check come only with criteria that are judged again. */
    if (written->kind)
        criterion->kind = written->kind;
    criterion->check = (sq_check){.command = written->check.command, .from = written->check.from};

    if (written->human_decision)
        criterion->kind = SQ_MANUAL;
    if (written->evidence_command && issue->trusted)
        criterion->check = (sq_check){written->evidence_command, "issue", .fixed = true};
    return criterion;
}

static sq_criteria derive(sq_pool *pool, const sq_issue *issue, const sq_report *plan)
{
    sq_criteria criteria = {0};
    SQ_EACH (said, plan->criteria) {
        sq_criterion derived = {.id = said->id, .text = said->text, .derived = true};
        if (!sq_blank(said->id) && !sq_blank(said->text) && !sq_criteria_find(criteria, said->id))
            SQ_APPEND(pool, &criteria, from_issue(pool, issue, &derived));
    }
    return criteria;
}

static void take_choice(sq_criterion *criterion, const sq_entry *entry)
{
    const sq_criterion *said = sq_entry_says_of(entry, criterion);
    if (!said)
        return;
    if (entry->role == SQ_ROLE_PLANS && said->kind && !criterion->human_decision)
        criterion->kind = said->kind;

    bool writes_code = entry->role == SQ_ROLE_PREPARES || entry->role == SQ_ROLE_IMPLEMENTS ||
                       entry->role == SQ_ROLE_REPAIRS;
    if ((writes_code || entry->ties) && !sq_blank(said->check.command) && !criterion->check.fixed)
        criterion->check = (sq_check){said->check.command, entry->phase, said->check.fixed};
}

sq_criteria sq_criteria_choose(sq_pool *pool, const sq_issue *issue, sq_entries entries)
{
    sq_criteria criteria = {0};
    SQ_EACH (written, issue->criteria)
        SQ_APPEND(pool, &criteria, from_issue(pool, issue, written));
    SQ_EACH (entry, entries) {
        if (!criteria.len && entry->role == SQ_ROLE_PLANS)
            criteria = derive(pool, issue, entry->report);
        SQ_EACH (criterion, criteria)
            take_choice(criterion, entry);
    }
    return criteria;
}

const char *sq_criteria_digest(sq_pool *pool, sq_criteria chosen)
{
    sq_pool *scratch = sq_pool_new();
    sq_json *rows = sq_json_new_arr(scratch);
    SQ_EACH (criterion, chosen) {
        sq_criterion plain = *criterion;
        plain.check = (sq_check){.command = criterion->check.command};
        sq_json_push(rows, SQ_TO_JSON(scratch, sq_criterion, &plain));
    }
    const char *digest = sq_digest(pool, sq_json_text(scratch, rows));
    sq_pool_free(scratch);
    return digest;
}

static void take_result(sq_criterion *criterion, const sq_criterion *said)
{
    if (!said || !said->status || (criterion->status && said->status >= criterion->status))
        return;
    criterion->status = said->status;
    criterion->why = said->why;
    criterion->output = said->output;
    criterion->before = sq_or(said->before, criterion->before);
    criterion->after = sq_or(said->after, criterion->after);
    criterion->output_before = sq_or(said->output_before, criterion->output_before);
    criterion->output_after = sq_or(said->output_after, criterion->output_after);
}

static sq_criterion *with_result(sq_pool *pool, const sq_criterion *chosen, sq_entries current)
{
    sq_criterion *criterion = SQ_NEW(pool, sq_criterion);
    *criterion = *chosen;
    SQ_EACH (entry, current)
        if (entry->role == SQ_ROLE_CHECKS)
            take_result(criterion, sq_entry_says_of(entry, criterion));

    if (criterion->kind == SQ_MANUAL && criterion->status != SQ_FAILED) {
        criterion->status = SQ_PENDING;
    } else if (!criterion->status) {
        criterion->status = SQ_UNPROVEN;
        criterion->why = SQ_NOT_CHECKED;
    }
    return criterion;
}

sq_criteria sq_criteria_with_tests(sq_pool *pool, sq_criteria chosen, sq_entries current)
{
    sq_criteria criteria = {0};
    SQ_EACH (criterion, chosen)
        SQ_APPEND(pool, &criteria, criterion);
    SQ_EACH (entry, current) {
        SQ_EACH (said, entry->role == SQ_ROLE_CHECKS ? entry->report->criteria : (sq_criteria){0}) {
            if (!said->derived || sq_blank(said->id) || sq_criteria_find(criteria, said->id))
                continue;
            sq_criterion *test = SQ_NEW(pool, sq_criterion);
            *test = (sq_criterion){.id = said->id,
                                   .text = said->text,
                                   .kind = said->kind,
                                   .derived = true,
                                   .check = said->check};
            SQ_APPEND(pool, &criteria, test);
        }
    }
    return criteria;
}

sq_criteria sq_criteria_with_results(sq_pool *pool, sq_criteria chosen, sq_entries current)
{
    sq_criteria criteria = {0};
    SQ_EACH (criterion, chosen)
        SQ_APPEND(pool, &criteria, with_result(pool, criterion, current));
    return criteria;
}

#include "core/compat/state_criteria.h"

static const char *status_of(const sq_criterion *criterion)
{
    if (sq_criterion_is_met(criterion))
        return "met";
    return criterion->status == SQ_FAILED ? "not_met" : "pending";
}

sq_json *sq_state_criteria(sq_pool *pool, sq_criteria criteria, const char *now)
{
    sq_json *items = sq_json_new_arr(pool);
    int met = 0, not_met = 0, total = (int)criteria.len;
    SQ_EACH (criterion, criteria) {
        met += sq_criterion_is_met(criterion);
        not_met += criterion->status == SQ_FAILED;
        sq_json_push(
            items, sq_json_make(pool, "id:s description:s verificationMethod:s status:s evidence:s",
                                criterion->id, criterion->text,
                                criterion->kind == SQ_MANUAL ? "manual" : "unit_test",
                                status_of(criterion), criterion->check.command));
    }
    sq_json *summary = sq_json_make(pool, "total:i met:i notMet:i pending:i blocked:i", total, met,
                                    not_met, total - met - not_met, 0);
    return sq_json_make(pool, "items:j extractedAt:s summary:j", items, now, summary);
}

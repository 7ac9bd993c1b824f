#include <sequant/kit/report.h>

static const char *const kinds[] = {"", "change", "text", "keep", "manual", NULL};
static const char *const statuses[] = {"",      "failed", "unproven", "pending",
                                       "holds", "proven", NULL};

/* Stored reports hold a digest of criteria as these fields write them, so the order is fixed. */
SQ_LAYOUT(sq_criterion, {SQ_FIELD(sq_criterion, "id", id)}, {SQ_FIELD(sq_criterion, "text", text)},
          {SQ_WORD_FIELD(sq_criterion, "kind", kind, kinds)},
          {SQ_FIELD(sq_criterion, "evidence", evidence)},
          {SQ_FIELD(sq_criterion, "evidenceCommand", evidence_command)},
          {SQ_FIELD(sq_criterion, "risk", risk)},
          {SQ_FIELD(sq_criterion, "humanDecision", human_decision)},
          {SQ_FIELD(sq_criterion, "derived", derived)},
          {SQ_FIELD(sq_criterion, "command", check.command)},
          {SQ_FIELD(sq_criterion, "commandFrom", check.from)},
          {SQ_FIELD(sq_criterion, "commandFixed", check.fixed)},
          {SQ_WORD_FIELD(sq_criterion, "status", status, statuses)},
          {SQ_FIELD(sq_criterion, "why", why)}, {SQ_FIELD(sq_criterion, "before", before)},
          {SQ_FIELD(sq_criterion, "after", after)}, {SQ_FIELD(sq_criterion, "output", output)},
          {SQ_FIELD(sq_criterion, "outputBefore", output_before)},
          {SQ_FIELD(sq_criterion, "outputAfter", output_after)});

const char *sq_criterion_kind_name(sq_criterion_kind kind)
{
    return kinds[kind];
}

sq_criterion_kind sq_criterion_kind_named(const char *name)
{
    for (sq_criterion_kind kind = SQ_CHANGE; kind <= SQ_MANUAL; kind++)
        if (sq_eq(name, kinds[kind]))
            return kind;
    return SQ_NO_KIND;
}

const char *sq_criterion_status_name(sq_criterion_status status)
{
    return statuses[status];
}

bool sq_criterion_is_met(const sq_criterion *criterion)
{
    return criterion->status == SQ_PROVEN || criterion->status == SQ_HOLDS;
}

sq_criterion *sq_criteria_find(sq_criteria criteria, const char *id)
{
    SQ_EACH (criterion, criteria)
        if (sq_eq(criterion->id, id))
            return criterion;
    return NULL;
}

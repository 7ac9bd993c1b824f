#include <sequant/kit/issue.h>

const char *const sq_docs_labels[] = {"docs", "documentation", "readme", NULL};

SQ_LAYOUT(sq_issue, {SQ_FIELD(sq_issue, "number", number)}, {SQ_FIELD(sq_issue, "title", title)},
          {SQ_FIELD(sq_issue, "body", body)}, {SQ_FIELD(sq_issue, "labels", labels)},
          {SQ_FIELD(sq_issue, "state", state)}, {SQ_FIELD(sq_issue, "isPull", is_pull)},
          {SQ_FIELD(sq_issue, "url", url)}, {SQ_FIELD(sq_issue, "author", author)},
          {SQ_FIELD(sq_issue, "trusted", trusted), SQ_PRESENT(sq_issue, has_trusted)},
          {SQ_ARRAY_FIELD(sq_issue, "criteria", criteria, sq_criterion)},
          {SQ_FIELD(sq_issue, "dependsOn", depends_on)},
          {SQ_FIELD(sq_issue, "nonGoals", non_goals)}, {SQ_FIELD(sq_issue, "warnings", warnings)});

bool sq_labels_include(const char *const *labels, const char *const *wanted)
{
    for (; wanted && *wanted; wanted++)
        for (const char *const *label = labels; label && *label; label++)
            if (sq_eq_nocase(*label, *wanted))
                return true;
    return false;
}

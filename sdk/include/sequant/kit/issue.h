/* An issue, as its forge gives it (see forge.h) and as the host has read it. */
#ifndef SEQUANT_KIT_ISSUE_H
#define SEQUANT_KIT_ISSUE_H

#include <sequant/kit/report.h>

typedef struct sq_issue {
    int number;
    const char *title, *body;
    const char *const *labels;
    const char *state, *url, *author;
    bool is_pull;
    bool trusted; /* its author has write access */
    bool has_trusted;

    sq_criteria criteria;
    sq_numbers depends_on;
    const char *const *non_goals;
    const char *const *warnings; /* what makes it hard to prove */
    sq_json *unknown;
} sq_issue;

extern const sq_layout sq_issue_layout;

/* The labels that mark an issue as documentation. */
extern const char *const sq_docs_labels[];
/* Whether `labels` holds one of `wanted`, in any case. Either may be NULL. */
bool sq_labels_include(const char *const *labels, const char *const *wanted);

#endif

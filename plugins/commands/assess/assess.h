#ifndef ASSESS_H
#define ASSESS_H

#include <sequant/kit/invoke.h>

#include "lib/command/branches.h"

typedef struct candidate {
    int number;
    sq_json *issue;     /* as the host reads it */
    sq_json *state;     /* optional: its entry in the state file */
    sq_json *pull;      /* optional: of its branch */
    const char *branch; /* optional: the tip of earlier work */
    sq_json *after;     /* the open issues that it depends on */
    sq_list files;      /* that it is likely to change */
    sq_list words;      /* of its title and criteria */

    const char *action; /* NULL until it is decided */
    const char *reason;
} candidate;

typedef struct survey {
    sq_invocation *call;
    sq_pool *pool;
    const char *checkout;
    sq_branches *branches;
    const char *base; /* the newest commit of the base branch that this clone has */
    sq_json *state, *locks;
    candidate *all; /* by number */
    size_t count;
    candidate **order; /* those to proceed with, each after what it depends on */
    size_t ordered;
} survey;

bool candidate_depends_on(const candidate *c, int number);

/* Reads the issues that the arguments name, or else the open ones. */
int survey_gather(survey *s, sq_invocation *call);
/* Gives each its action, and fills `order`. */
void survey_decide(survey *s);
/* {issues: [{issue, title, action, reason, dependsOn, files}], order, overlaps: [{issues, files}],
 *  commands} */
sq_json *survey_report(const survey *s);

#endif

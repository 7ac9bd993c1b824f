/* `sequant accept`: what its files share. */
#ifndef COMMAND_ACCEPT_H
#define COMMAND_ACCEPT_H

#include <sequant/kit/evidence.h>
#include <sequant/kit/invoke.h>
#include <sequant/kit/term.h>

#include "lib/command/points.h"

/* subject.c. Sets `issue`, `pull` and `evidence`, and returns how many arguments named them. */
int subject_find(sq_accepting *out, const sq_invocation *call, const sq_points *points);

/* show.c */
void show_point(sq_page *page, const sq_evidence *evidence, const sq_finding *point);
/* A line for each finding that still lowers the verdict. */
void show_rest(sq_page *page, const sq_evidence *evidence);

/* always.c */
sq_list always_patterns(sq_pool *pool, sq_findings points);
/* Adds them to verify.knownFailing, and says so on the page. */
int always_store(sq_page *page, const sq_invocation *call, sq_list patterns);

#endif

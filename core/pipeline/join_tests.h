/* Counterexamples that have come to pass join the branch's tests. */
#ifndef SQ_CORE_PIPELINE_JOIN_TESTS_H
#define SQ_CORE_PIPELINE_JOIN_TESTS_H

#include "core/job/job.h"

/* For when the checks have run, and before a review. Commits the files of those that a check says
 * may join, and checks that commit. If git refuses it, or the tests draw an objection, it is taken
 * back for good: the reviewer's style must not count against the author. */
int sq_join_tests(sq_job *job, sq_error *err);

#endif

/* The readers of all stacks in one run, and which of them to believe. */
#ifndef SQ_LIB_CHECKS_READINGS_H
#define SQ_LIB_CHECKS_READINGS_H

#include <sequant/kit/array.h>
#include <sequant/kit/readers.h>

typedef SQ_ARRAY(sq_reading) sq_readings;

SQ_NEVER_NULL sq_reading *sq_reading_new(sq_pool *pool, const sq_reader *reader,
                                         const char *checkout);

/* One for each reader of the stacks, and for JUnit and TAP, the most trusted first. */
sq_readings sq_readings_new(sq_pool *pool, const sq_stack *const *stacks, const char *checkout);

/* The tests of every runner that reported in its own way; failing that, of the first general
 * reader that has read something. */
SQ_NEVER_NULL sq_test_results *sq_readings_combine(sq_pool *pool, sq_readings readings,
                                                   bool several_projects);

#endif

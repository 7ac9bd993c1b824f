/* Keeping what set-up does to a worktree out of the branch's commits. */
#ifndef SQ_CORE_PIPELINE_SETUP_TRACES_H
#define SQ_CORE_PIPELINE_SETUP_TRACES_H

#include "core/job/job.h"

/* Stores what is uncommitted now, so that a set-up which is cut short still counts as the maker of
 * its files. */
int sq_setup_traces_begin(sq_job *job, sq_error *err);
/* If it is cut short: what changes from now on is not its doing. */
void sq_setup_traces_stop(const sq_job *job);
/* The files that it made are never committed, and the tracked ones that it changed are put back. */
int sq_setup_traces_end(sq_job *job, sq_error *err);
/* After a phase that writes: tells of its changes to those files, which are left out too. One that
 * someone has committed on purpose is work from then on. */
int sq_setup_traces_review(sq_job *job, sq_error *err);
/* Before the branch takes in `commit`: removes those that it tracks, which git would stop at. */
int sq_setup_traces_make_way(sq_job *job, const char *commit, sq_error *err);

#endif

/* Judging commits with no worktree, lock or stored state. */
#ifndef SQ_CORE_PIPELINE_JUDGE_H
#define SQ_CORE_PIPELINE_JUDGE_H

#include <sequant/host.h>

/* The host's `judge`. */
int sq_judge(const sq_host *host, const char *request, const sq_sink *evidence, sq_error *err);

#endif

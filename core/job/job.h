/* One issue in progress, and what is kept of it between runs.
 *
 * record: {version, branch, baseBranch, base, reports: {PHASE: see ledger.h},
 *          entry: a copy of its entry in the state file, from which that can be rebuilt,
 *          finished: the last run came to an end, so the next one does not merely continue it,
 *          rejected: with AC_NOT_MET, reason: as in issue_end, gate: how the ready gate ended,
 *          follows: the issue before it in a chain, chained: it sits on unmerged work,
 *          stack: its line in the PR, pullBase: the branch before it in that stack; "" for none,
 *          pushed: the branch on origin as we last saw it, shared: others have commits on it,
 *          unpublished: we chose the branch's name, and origin has not had it from us yet,
 *          merged: the last commit whose merge was left for a repair to conclude,
 *          purged: commits that were taken off the base while the branch held them,
 *          rewriting: the intent of a rebase or merge of ours that is under way (rewrite.h),
 *          beforeSetup: the untracked paths, while a set-up is under way,
 *          untouched: nothing but the base's set-up has run in the worktree,
 *          adopted: the user named the branch, so it may have commits of theirs,
 *          trusted: its author, and its PR's, had write access,
 *          owed: {KEY: a comment that could not be sent}, planToOffer: see pipeline.c,
 *          deaf: the run takes no messages,
 *          setup: a digest of the set-up that succeeded, litter: pathspecs never to commit,
 *          loop: see loop.c, spent: see spent.h, plugins: see host.h} */
#ifndef SQ_CORE_JOB_JOB_H
#define SQ_CORE_JOB_JOB_H

#include "core/job/phase_plan.h"
#include "core/plugin/core.h"

/* Why the phase that is running, or the issue, came to a halt. */
typedef struct sq_trouble {
    const char *class;  /* of agent.h, or one of ours: setup, publish, git */
    const char *reason; /* such as SPEC_DIVERGENCE */
    int64_t resume_at_ms;
    sq_json *context; /* {exitCode?, stdoutTail, stderrTail} */
} sq_trouble;

/* What the ledger has derived since it last changed. */
typedef struct sq_chosen {
    sq_json *criteria;
    const char *digest;
} sq_chosen;

typedef struct sq_job {
    sq_core *core;
    const sq_host *host;
    sq_pool *pool;
    const sq_repo *repo;
    sq_json *order; /* from the supervisor; see worker.h */
    int number;
    sq_json *issue, *record;
    sq_chosen *chosen;
    bool is_stored; /* false when commits are only judged */

    const char *branch, *remote_branch, *worktree, *base_branch;
    const char *target; /* the commit that the branch should sit on */
    const char *base, *head, *patch_id;
    sq_json *commands;
    sq_list provisioned;
    sq_json *own_findings; /* the host's, about this head */

    sq_plan plan;
    bool continuing; /* finished phases are not done again */
    int iteration;
    sq_module *phase;
    const char *transcript; /* the latest */
    sq_json *repair, *fixed;
    const char *prompt; /* handed to the caller in place of an agent */

    sq_trouble trouble;
    sq_json *spent; /* in this run */
    int waits;
    int64_t waited_ms;
} sq_job;

/* Makes it the core's present job. `record` is taken as it is. */
SQ_NEVER_NULL sq_job *sq_job_new(sq_pool *pool, sq_core *core, sq_json *order, sq_json *record);

bool sq_job_flag(const sq_job *job, const char *key);
SQ_NEVER_NULL const char *sq_job_now(const sq_job *job);
SQ_NEVER_NULL const char *sq_job_path(const sq_job *job, const char *name); /* under work/N/ */
/* The running phase, or the nearest one before it that the shared files may name. */
SQ_NEVER_NULL const char *sq_job_shared_phase(const sq_job *job);
/* The changes to the environment under which the project's tools are found in the worktree. */
sq_list sq_job_project_env(const sq_job *job);
/* Pathspecs of files in the worktree that are not the agent's work. */
sq_list sq_job_litter(const sq_job *job);
void sq_job_add_litter(sq_job *job, const char *const *pathspecs);

int sq_job_save(sq_job *job, sq_error *err); /* the record */
/* Applies a merge patch to its entry in the state file, and saves the record. */
int sq_job_note(sq_job *job, sq_json *patch, sq_error *err);

/* Reads where the branch is now. Sets head, base, patch_id and own_findings. */
int sq_job_look(sq_job *job, sq_error *err);
bool sq_job_has_commits(const sq_job *job);
/* Adds a finding for each of notes.fixedFiles that the head has changed. */
void sq_job_find_edited_tests(sq_job *job);
/* Adds one for each phase that does not load, and so might have objected. */
void sq_job_find_broken_phases(sq_job *job);

#endif

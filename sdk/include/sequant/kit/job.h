/* The job that a phase is given, as a struct. phase.h says what each member means. */
#ifndef SEQUANT_KIT_JOB_H
#define SEQUANT_KIT_JOB_H

#include <sequant/kit/issue.h>

/* The agent that `ask` would use, and what it can do. */
typedef struct sq_job_agent {
    const char *name;
    bool shell, schema, mcp;
    sq_json *unknown;
} sq_job_agent;

/* One of the issues that a spanning phase judges together. */
typedef struct sq_peer {
    int issue;
    const char *title, *branch, *base, *head;
    sq_numbers after; /* the issues whose work it builds on */
    int pull;
    sq_criteria criteria;
    sq_json *unknown;
} sq_peer;

typedef SQ_ARRAY(sq_peer) sq_peers;

typedef struct sq_phase_job {
    const char *phase;
    int iteration;
    sq_issue *issue;
    sq_criteria criteria;
    const char *const *non_goals;

    const char *checkout, *git_dir, *worktree, *branch, *base_branch, *base, *head;
    sq_json *commands;
    const char *const *provisioned;
    const char *artifacts, *cache;
    bool fresh, written;
    const char *tenant;
    bool base_trusted;
    const char *sandbox;

    const char *const *phases;
    sq_job_agent *agent;
    sq_json *notes, *details;
    sq_findings findings;
    sq_verdict verdict;
    sq_report *previous;
    sq_findings repair;
    sq_peers peers;
    sq_json *unknown;
} sq_phase_job;

extern const sq_layout sq_job_agent_layout, sq_peer_layout, sq_phase_job_layout;

#endif

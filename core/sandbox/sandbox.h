/* Whether there is a sandbox, of which kind, and what a process knows about its guests: the agents
 * and the project's commands that it starts. docs/security.md gives the rules. */
#ifndef SQ_CORE_SANDBOX_H
#define SQ_CORE_SANDBOX_H

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>

#include "core/repo/repo.h"
#include "core/sandbox/stacks.h"

typedef enum sq_mechanism {
    SQ_UNDECIDED,
    SQ_UNCONFINED,
    SQ_BUBBLEWRAP,
    SQ_LANDLOCK,
    SQ_SEATBELT,
} sq_mechanism;

/* Whose work is being run. */
typedef struct sq_tenant {
    const char *name;     /* what its guests leave behind serves only guests of this name */
    const char *worktree; /* optional */
    const char
        *change;       /* optional: outside the worktree, it serves only this version of the work */
    bool is_stranger;  /* its author has no write access */
    bool base_is_work; /* its base holds another issue's unmerged work, so that is not trusted */
} sq_tenant;

typedef struct sq_sandbox {
    sq_pool *pool;
    const sq_host *host;
    const sq_repo *repo; /* optional */
    sq_mechanism mechanism;
    sq_tenant tenant;

    sq_stack_wishes of_stacks;
    sq_json *project;  /* optional: the `pathDependencies` and `programs` of the job's commands */
    sq_list own_paths; /* what Sequant needs when an agent calls it */
    sq_list forge_variables; /* patterns: for no guest */
    sq_list agent_variables; /* patterns: for the agent that declares them */
    sq_list refusals;        /* sentences: what guests were refused, and the setting for it */

    /* Each is worked out when it is first needed. */
    const char *homes;
    struct sq_git_config *git_config;
    const char *const *toolchains;
    const char *const *private_files;
    struct sq_relay_process *relays; /* ours, until they are waited for */
} sq_sandbox;

sq_sandbox sq_sandbox_new(sq_pool *pool, const sq_host *host);
/* Reports what is left to report, and waits for the processes that it started. */
void sq_sandbox_close(sq_sandbox *sandbox);

SQ_NEVER_NULL const char *sq_tenant_of_change(sq_pool *pool, const sq_tenant *tenant);
SQ_NEVER_NULL const char *sq_mechanism_name(sq_mechanism mechanism);
/* SQ_UNDECIDED for any other word. */
sq_mechanism sq_mechanism_named(const char *name);

/* Chooses the first mechanism that holds a canary, once in a process. With none it fails, unless
 * the user has turned the sandbox off. */
int sq_sandbox_settle(sq_sandbox *sandbox, sq_error *err);
bool sq_sandbox_is_on(const sq_sandbox *sandbox);
/* What confines this process's guests, be it our sandbox or one that we run in. */
SQ_NEVER_NULL const char *sq_sandbox_name(const sq_sandbox *sandbox);
/* {mode, available, mechanism?, why?: not bubblewrap, remedy?} */
SQ_NEVER_NULL sq_json *sq_sandbox_describe(sq_pool *pool, sq_sandbox *sandbox);
/* Tells the user of the refusals so far, and forgets them. */
void sq_sandbox_report(sq_sandbox *sandbox);

#endif

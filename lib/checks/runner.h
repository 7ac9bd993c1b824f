/* Running the project's commands on trees, in a scratch checkout. Link $(GIT2_LIBS).
 *
 *     sq_runner *runner = sq_runner_open(step);
 *     sq_result *lint = sq_runner_run(runner, &(sq_run){.tree = head, .command = "make lint"});
 *
 * The checkout is made when first needed, outside the user's folder and the agent's. It holds the
 * tree's files (submodules and LFS too), the job's provisioned files and what commands.setup left.
 * Nothing in it says which tree it is, and nothing that was built from another tree is left in it.
 * Set-up is repeated only where a lockfile differs. Results are kept in the job's cache, for all
 * phases and issues, so a command runs once on a tree. */
#ifndef SQ_LIB_CHECKS_RUNNER_H
#define SQ_LIB_CHECKS_RUNNER_H

#include <sequant/kit/step.h>

typedef struct sq_runner sq_runner;

enum sq_run_trait {
    SQ_RUN_BUILT = 1 << 0, /* commands.build runs first; the command runs even if that fails */
    SQ_RUN_TESTS = 1 << 1, /* it runs tests: read their results one by one, if they can be */
    SQ_RUN_AGAIN = 1 << 2, /* a second try, to tell a flake from a failure */
    /* A failure is the answer that is hoped for. Other failures are kept for this process only,
     * so that a user who mends the machine and runs again gets a new result. */
    SQ_RUN_MAY_FAIL = 1 << 3,
    SQ_RUN_UNCACHED = 1 << 4, /* it is run for the files that it leaves, or depends on more */
    SQ_RUN_BASELINE = 1 << 5, /* like SQ_RUN_MAY_FAIL, unless not one test passes */
};

typedef struct sq_run {
    const char *tree;    /* required: the id of a commit, or of a tree from sq_runner_trees */
    const char *command; /* required: for sh -c, in the checkout's root */
    const char *label;   /* optional: what the user is told, such as "lint on head" */
    unsigned traits;     /* enum sq_run_trait */
    int timeout_seconds; /* 0: verify.timeout */
    size_t output_limit; /* bytes kept of the output's start, and of its end; 0: 4 KiB */
} sq_run;

typedef struct sq_result {
    bool passed; /* it exited 0 in time */
    int code;    /* -1 if a signal ended it */
    bool timed_out;
    bool cached; /* it did not run just now */
    double seconds;
    const char *output; /* stdout and stderr, bounded and masked; paths are relative to the root */
    const char *setup_failure; /* the output of commands.setup, if that failed */
    sq_list modified;          /* tracked files that it left different, or removed */
    sq_list rewritten;         /* tracked files that it wrote to, even if they ended the same */
    sq_list lacks;             /* if it failed: what the sandbox kept from it, and the way out */
    sq_json *tests;            /* with SQ_RUN_TESTS: the results of checks/results.h */
    const char *key;           /* its name in the cache */
} sq_result;

/* Lives as long as the step's pool, as do its results. All calls report through step->err. */
sq_runner *sq_runner_open(sq_step *step);

/* A command that fails is a result. NULL means a stopped run (SQ_ESTOPPED) or a broken checkout. */
sq_result *sq_runner_run(sq_runner *runner, const sq_run *run);
/* The result of commands.build on the tree; one that passed if there is no such command. */
sq_result *sq_runner_build(sq_runner *runner, const char *tree, unsigned traits);
/* Makes a failure last as if it had been run with SQ_RUN_MAY_FAIL. */
void sq_runner_keep(sq_runner *runner, const sq_result *result);

/* Puts the tree in the checkout, set up and (with SQ_RUN_BUILT) built, and returns its folder: for
 * a phase that reads files there or calls the host's `spawn` or `start` itself. */
const char *sq_runner_switch(sq_runner *runner, const char *tree, unsigned traits);
/* Throws away what an earlier phase or run left in the checkout, its set-up included. */
int sq_runner_wipe(sq_runner *runner);

/* The repository's objects, for diffs and for making trees: see checks/trees.h. */
struct sq_trees *sq_runner_trees(sq_runner *runner);

#endif

/* The one issue that a command works on, named by its own number or by its pull request's. */
#ifndef SQ_LIB_COMMAND_TARGET_H
#define SQ_LIB_COMMAND_TARGET_H

#include <sequant/kit/invoke.h>

typedef struct sq_target {
    int issue; /* the PR's own number, unless it is on an issue's own branch */
    int pull;  /* 0 unless the user named one */
} sq_target;

/* The rows of --budget, and of --pr under the key `pull_key`. */
#define SQ_TARGET_OPTIONS(pull_key)                                                                \
    {.key = "run.issueBudgetTokens",                                                               \
     .type = SQ_OPTION_POSITIVE,                                                                   \
     .traits = SQ_OPTION_NO_FILE,                                                                  \
     .flag = "budget",                                                                             \
     .argument = "TOKENS",                                                                         \
     .help = "Stop once this many tokens are used."},                                              \
    {                                                                                              \
        .key = (pull_key), .type = SQ_OPTION_POSITIVE, .traits = SQ_OPTION_NO_FILE, .flag = "pr",  \
        .argument = "NUMBER", .help = "Work on this pull request, whoever wrote it."               \
    }

/* Reads the command's argument and the option `pull_key`, of which at least one must be given. */
int sq_target_read(sq_target *out, const sq_invocation *call, const char *pull_key);
int sq_target_of_pull(sq_target *out, const sq_invocation *call, int number);
/* The issue that a pull request's body links or its branch names; {} if there is none. */
sq_json *sq_target_linked_issue(sq_pool *pool, const sq_host *host, const sq_json *pull,
                                sq_error *err);
/* A request that the host's `run` judge the work that exists, with empty `settings`. */
SQ_NEVER_NULL sq_json *sq_target_request(sq_pool *pool, const sq_target *target);

#endif

/* The commands that are built in. They have the same descriptor as a plugin's. */
#ifndef SQ_CORE_COMMANDS_H
#define SQ_CORE_COMMANDS_H

#include "core/plugin/core.h"

extern const sq_command sq_command_run, sq_command_resume, sq_command_plan, sq_command_issue,
    sq_command_worktree, sq_command_locks, sq_command_abort, sq_command_prompt, sq_command_watch,
    sq_command_plugins;

/* NULL-terminated. */
extern const sq_command *const sq_builtin_commands[];

/* The --json flag, for a table of options. Read it with sq_cli_wants_json. */
#define SQ_JSON_FLAG                                                                               \
    {                                                                                              \
        "cli.json", SQ_OPTION_BOOL, SQ_OPTION_NO_FILE, "json", NULL, NULL, "false", "Print JSON."  \
    }
bool sq_cli_wants_json(const sq_host *host);
void sq_cli_print_json(sq_json *value);
/* Prints a line, without whatever could steer a terminal. */
SQ_PRINTF(1, 2) void sq_cli_print(const char *format, ...);
/* Reads each argument as an issue's number. */
sq_json *sq_cli_issues(sq_pool *pool, int argc, const char *const *argv, sq_error *err);

#endif

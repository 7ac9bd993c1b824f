#include "core/cli/commands.h"

const sq_command *const sq_builtin_commands[] = {&sq_command_run,
                                                 &sq_command_resume,
                                                 &sq_command_plan,
                                                 &sq_command_issue,
                                                 &sq_command_worktree,
                                                 &sq_command_locks,
                                                 &sq_command_abort,
                                                 &sq_command_prompt,
                                                 &sq_command_watch,
                                                 &sq_command_plugins,
                                                 NULL};

/* What there is to say of each command. Help, man pages and completions are all made from it. */
#ifndef SQ_CORE_DESCRIBE_H
#define SQ_CORE_DESCRIBE_H

#include "core/plugin/core.h"

/* The commands that are not hidden, by name and NULL-terminated. */
SQ_NEVER_NULL const sq_command **sq_describe_list(sq_core *core);
/* One item of the host's document "commands", and the whole of it. */
SQ_NEVER_NULL sq_json *sq_describe_command(sq_pool *pool, sq_core *core, const sq_command *command);
SQ_NEVER_NULL sq_json *sq_describe_commands(sq_pool *pool, sq_core *core);
/* A summary as a sentence, whether or not its author ended it. */
SQ_NEVER_NULL const char *sq_describe_summary(sq_pool *pool, const sq_command *command);

#endif

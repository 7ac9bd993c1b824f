/* --help, written from the same tables that the parser reads. */
#ifndef SQ_CORE_HELP_H
#define SQ_CORE_HELP_H

#include "core/host/core.h"

/* Every command that is not hidden, built in or a plugin, by name; NULL-terminated. */
SQ_NEVER_NULL const sq_command **sq_help_commands(sq_core *core);
/* What a flag does, with its default and its variable. */
SQ_NEVER_NULL const char *sq_help_sentence(sq_pool *pool, const sq_option *row);

void sq_help_overview(sq_core *core);
void sq_help_command(sq_core *core, const sq_command *command);

#endif

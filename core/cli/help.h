/* --help, for the program and for one command. */
#ifndef SQ_CORE_HELP_H
#define SQ_CORE_HELP_H

#include "core/plugin/core.h"

void sq_help_overview(sq_core *core);
void sq_help_command(sq_core *core, const sq_command *command);

#endif

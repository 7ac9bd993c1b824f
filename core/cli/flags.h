/* Which flags a command takes, and reading them from its arguments. */
#ifndef SQ_CORE_FLAGS_H
#define SQ_CORE_FLAGS_H

#include "core/plugin/core.h"

typedef struct sq_flag_set {
    const sq_option **rows; /* those with a flag; of two with one name, the first counts */
    size_t count;
    uint32_t next_kind; /* index of the kind of plugin whose flags have not been added yet */
} sq_flag_set;

/* The command's own flags and the core's. */
sq_flag_set sq_flags_of(sq_core *core, const sq_command *command);
/* Adds the flags of one more kind of plugin, which loads them. False if there is none left. */
bool sq_flags_widen(sq_flag_set *set, sq_core *core, const sq_command *command);

/* Stores the flags in the settings, and adds the other arguments to `rest`. */
int sq_flags_parse(sq_list *rest, sq_core *core, const sq_command *command, char *const *argv,
                   sq_error *err);

#endif

/* What opencode gets of the user's inside the sandbox, for the two plugins that can drive it. */
#ifndef SEQUANT_KIT_OPENCODE_H
#define SEQUANT_KIT_OPENCODE_H

#include <sequant/kit/turn.h>

extern const sq_need sq_opencode_needs[];
/* Adds what follows from the user's own settings. */
void sq_opencode_furnish(sq_turn *turn);

#endif

#ifndef OPENCODE_H
#define OPENCODE_H

#include <sequant/kit/turn.h>

struct opencode_turn {
    sq_turn base;
    bool stopped; /* the last step ended the model's turn */
    int errors_in_a_row;
};

void opencode_line(void *turn, int stream, const char *text, size_t length, const sq_turn_io *io);
void opencode_finish(void *opaque, int exit_code, const sq_sink *result);

#endif

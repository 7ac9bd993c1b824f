#ifndef AIDER_H
#define AIDER_H

#include <sequant/kit/turn.h>

struct aider_turn {
    sq_turn base;
    const char *history; /* the file in which Aider records each request and reply */
    sq_list notices;     /* lines of output that look like Aider's own */
    bool started;        /* it has printed its banner */
};

void aider_line(void *opaque, int stream, const char *text, size_t length, const sq_turn_io *io);
void aider_finish(void *opaque, int exit_code, const sq_sink *result);

#endif

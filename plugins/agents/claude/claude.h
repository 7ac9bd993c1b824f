#ifndef CLAUDE_H
#define CLAUDE_H

#include <sequant/kit/turn.h>

struct claude_turn {
    sq_turn base;
    const char *api_error; /* the kind of the last error of the API, as Claude Code names it */
    bool unreachable;
    int64_t window_reset; /* epoch seconds; 0 unless a usage window is closed */
    int64_t retry_delay_ms;
    const char *counted_message; /* one reply comes as several events, each with its usage */
};

void claude_line(void *turn, int stream, const char *text, size_t length, const sq_turn_io *io);
void claude_finish(void *opaque, int exit_code, const sq_sink *result);

extern const sq_need claude_needs[];
/* Brings the user's own settings into the sandbox. `settings` are those for this turn. */
int claude_furnish(sq_turn *turn, sq_json *settings, sq_error *err);

#endif

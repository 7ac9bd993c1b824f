#ifndef CODEX_H
#define CODEX_H

#include <sequant/kit/turn.h>

struct codex_turn {
    sq_turn base;
    bool structured; /* Codex was given a schema */
    int errors_in_a_row;
};

/* Adds the arguments that give Codex the request's MCP servers and no others. */
int codex_add_servers(sq_turn *turn, sq_error *err);
/* `text` as a TOML string. */
char *codex_toml_string(sq_pool *pool, const char *text);

void codex_line(void *opaque, int stream, const char *text, size_t length, const sq_turn_io *io);
void codex_finish(void *opaque, int exit_code, const sq_sink *result);

/* The name in the user's --profile, or NULL. */
const char *codex_users_profile(sq_turn *turn);

extern const sq_need codex_needs[];
/* Brings the user's own settings into the sandbox. */
void codex_furnish(sq_turn *turn);

#endif

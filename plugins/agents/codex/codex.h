#ifndef CODEX_H
#define CODEX_H

#include "util/turn.h"

struct codex_turn {
    sq_turn base;
    bool structured; /* Codex was given a schema */
    int errors_in_a_row;
};

/* Adds the arguments that give Codex the request's MCP servers and no others. */
int codex_add_servers(sq_turn *turn, sq_error *err);
/* `text` as a TOML string. */
char *codex_toml_string(sq_pool *pool, const char *text);

/* `schema` in the strict dialect of OpenAI's API, where an optional key is a required one that
 * may be null. NULL if the dialect cannot express it. */
sq_json *codex_strict_schema(sq_pool *pool, sq_json *schema);
/* Turns an answer to the strict schema into an answer to the original. */
void codex_drop_nulls(sq_pool *pool, sq_json *value);

void codex_line(void *turn, int stream, const char *text, size_t length, const sq_turn_io *io);
void codex_finish(void *turn, int exit_code, const sq_sink *result);

#endif

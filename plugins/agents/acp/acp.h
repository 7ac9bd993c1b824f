#ifndef ACP_H
#define ACP_H

#include <sequant/kit/turn.h>

/* The requests that we send, in order. Each one's id is its value. */
enum acp_step { ACP_INITIALIZE = 1, ACP_NEW_SESSION, ACP_MODEL, ACP_EFFORT, ACP_MODE, ACP_PROMPT };

struct acp_turn {
    sq_turn base;
    enum acp_step step;    /* the one that awaits its response */
    sq_json *capabilities; /* the agent's */
    sq_json *session;      /* its id and what can be configured */
    sq_json *tool_kinds;   /* by the id of the call, which is all that later messages must give */
    sq_buf message;        /* the chunks since the last tool call */
    double cost;           /* of the session so far */
};

/* One line of JSON-RPC from `members`, to which the version is added. */
char *acp_wire(sq_pool *pool, sq_json *members);
/* The line that opens the conversation. */
char *acp_greeting(struct acp_turn *acp);
/* Takes the response to the present step, and sends the next. */
void acp_on_response(struct acp_turn *acp, sq_json *response, const sq_turn_io *io);

/* Answers a request of the agent's, or takes a notification. */
void acp_on_call(struct acp_turn *acp, sq_json *call, const sq_turn_io *io);
/* Shows the message that has been collected, and makes it the final one. */
void acp_end_message(struct acp_turn *acp, const sq_turn_io *io);

extern const sq_need acp_needs[];
/* Gives a known agent its own variables, and in the sandbox its login and settings. */
void acp_furnish(sq_turn *turn);

#endif

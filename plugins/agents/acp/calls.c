/* The agent's side of the conversation: its updates, and its requests for permission. */
#include <string.h>

#include "acp.h"

enum { METHOD_NOT_FOUND = -32601, MESSAGE_BYTES = 8 << 20, TOOLS_KEPT = 10000, NAME_BYTES = 1000 };

void acp_end_message(struct acp_turn *acp, const sq_turn_io *io)
{
    sq_turn_say(&acp->base, acp->message.data, io);
    sq_buf_truncate(&acp->message, 0);
}

static void on_tool(struct acp_turn *acp, const sq_json *update, const sq_turn_io *io)
{
    const char *id = sq_json_str(update, "toolCallId", "");
    const char *kind = sq_json_str(update, "kind", NULL);
    /* A call whose kind is forgotten is refused in a read-only turn, and that is all. */
    if (json_object_object_length(acp->tool_kinds) >= TOOLS_KEPT) {
        sq_json_set(acp->base.kept, "tools", NULL);
        acp->tool_kinds = sq_json_need_obj(acp->base.kept, "tools");
    }
    if (kind && strlen(id) + strlen(kind) <= NAME_BYTES)
        sq_json_set(acp->tool_kinds, id, sq_json_get(update, "kind"));
    acp_end_message(acp, io);
    if (sq_json_is(update, "sessionUpdate", "tool_call") ||
        sq_json_is(update, "status", "completed"))
        sq_turn_tool(sq_json_str(acp->tool_kinds, id, "tool"), sq_json_get(update, "title"), io);
}

static void on_update(struct acp_turn *acp, const sq_json *update, const sq_turn_io *io)
{
    const char *kind = sq_json_str(update, "sessionUpdate", NULL);
    const sq_json *cost = sq_json_obj(update, "cost");
    if (sq_eq(kind, "agent_message_chunk")) {
        if (acp->message.len > MESSAGE_BYTES)
            sq_buf_drop_front(&acp->message, acp->message.len - MESSAGE_BYTES / 2);
        sq_buf_add(&acp->message, sq_json_str(sq_json_obj(update, "content"), "text", ""));
    } else if (sq_starts(kind, "tool_call")) {
        on_tool(acp, update, io);
    } else if (sq_eq(kind, "usage_update") && sq_json_is(cost, "currency", "USD")) {
        acp->cost = sq_json_num(cost, "amount", 0);
    }
}

static bool may_run(const struct acp_turn *acp, const sq_json *tool)
{
    const char *known = sq_json_str(acp->tool_kinds, sq_json_str(tool, "toolCallId", ""), NULL);
    return !acp->base.read_only || acp->base.in_copy ||
           sq_among(sq_json_str(tool, "kind", known), SQ_STRINGS("read", "search", "think"));
}

/* A lasting answer might be stored, and then hold for the next phase too. */
static sq_json *decide(struct acp_turn *acp, sq_pool *pool, const sq_json *params)
{
    const sq_json *options = sq_json_arr(params, "options");
    bool allowed = may_run(acp, sq_json_obj(params, "toolCall"));
    const sq_json *choice = sq_json_find(options, "kind", allowed ? "allow_once" : "reject_once");
    if (!choice && allowed)
        choice = sq_json_find(options, "kind", "allow_always");
    sq_json *outcome = sq_json_make(pool, "outcome:s optionId:s", choice ? "selected" : "cancelled",
                                    sq_json_str(choice, "optionId", NULL));
    return sq_json_make(pool, "outcome:j", outcome);
}

void acp_on_call(struct acp_turn *acp, sq_json *call, const sq_turn_io *io)
{
    const sq_json *params = sq_json_obj(call, "params");
    if (sq_json_is(call, "method", "session/update"))
        on_update(acp, sq_json_obj(params, "update"), io);
    if (!sq_json_get(call, "id"))
        return;
    sq_pool *pool = sq_pool_new();
    sq_json *response = sq_json_make(pool, "id:j", sq_json_get(call, "id"));
    if (sq_json_is(call, "method", "session/request_permission"))
        sq_json_put(response, "result:j", decide(acp, pool, params));
    else
        sq_json_put(response, "error:j",
                    sq_json_make(pool, "code:i message:s", METHOD_NOT_FOUND, "Method not found"));
    const char *line = acp_wire(pool, response);
    io->send(io, line, strlen(line));
    sq_pool_free(pool);
}

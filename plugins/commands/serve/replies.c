/* The messages that the server sends. */
#include "replies.h"

#include <string.h>

#include <sequant/kit/term.h>

static void deliver(server *self, const sq_json *peer, sq_json *message)
{
    sq_pool *scratch = sq_pool_new();
    if (self->http)
        sq_loopback_send(self->http, sq_json_int(peer, "stream", -1), "message",
                         sq_json_text(scratch, message));
    else
        sq_term_print_json(sq_json_text(scratch, message));
    sq_pool_free(scratch);
}

/* A batch is answered as one message, when the last of its members is. */
void reply_leave_batch(server *self, const sq_json *peer, sq_json *batch)
{
    int open = sq_json_int(batch, "open", 0) - 1;
    sq_json_put(batch, "open:i", open);
    if (!open && sq_json_len(sq_json_arr(batch, "replies")))
        deliver(self, peer, sq_json_arr(batch, "replies"));
}

void protocol_abandon(server *self, sq_json *call)
{
    reply_leave_batch(self, sq_json_get(call, "peer"), sq_json_get(call, "batch"));
}

void reply_with(const request *to, const char *key, sq_json *value)
{
    sq_json *message = sq_json_make(to->pool, "jsonrpc:s", "2.0");
    sq_json_set(message, "id", sq_json_get(to->call, "id"));
    sq_json_set(message, key, value);
    sq_json *batch = sq_json_get(to->call, "batch");
    if (batch) {
        sq_json_push(sq_json_need_arr(batch, "replies"), message);
        protocol_abandon(to->self, to->call);
    } else {
        deliver(to->self, sq_json_get(to->call, "peer"), message);
    }
}

void reply_error(const request *to, int code, const char *message)
{
    reply_with(to, "error", sq_json_make(to->pool, "code:i message:s", code, message));
}

bool request_is_modern(const request *to)
{
    return sq_json_bool(to->call, "modern", false);
}

sq_json *server_identity(const request *to)
{
    return sq_json_make(to->pool, "name:s version:s", "sequant", to->self->host->version);
}

void reply_result(const request *to, sq_json *result)
{
    if (request_is_modern(to)) {
        sq_json_put(result, "resultType:s", "complete");
        sq_json_set(sq_json_need_obj(result, "_meta"), META "serverInfo", server_identity(to));
    }
    reply_with(to, "result", result);
}

void reply_cacheable(const request *to, sq_json *result, int ttl_ms)
{
    if (request_is_modern(to))
        sq_json_put(result, "ttlMs:i cacheScope:s", ttl_ms, "private");
    reply_result(to, result);
}

void protocol_answer(server *self, sq_json *call, sq_json *value, bool is_error)
{
    request to = {self, sq_pool_new(), call, NULL};
    sq_json *result = sq_json_make(to.pool, "isError:b", is_error);
    sq_json_push(sq_json_need_arr(result, "content"),
                 sq_json_make(to.pool, "type:s text:s", "text", sq_json_text(to.pool, value)));
    if (request_is_modern(&to) ||
        strcmp(sq_json_str(sq_json_get(call, "peer"), "version", ""), "2025-06-18") >= 0)
        sq_json_set(result, "structuredContent", value);
    reply_result(&to, result);
    sq_pool_free(to.pool);
}

void protocol_refuse(server *self, sq_json *call, const char *code, const char *message)
{
    sq_pool *scratch = sq_pool_new();
    protocol_answer(self, call, sq_json_make(scratch, "error:s message:s", code, message), true);
    sq_pool_free(scratch);
}

void protocol_progress(server *self, const sq_json *call, int progress, const char *message)
{
    if (!sq_json_get(call, "token"))
        return;
    sq_pool *scratch = sq_pool_new();
    sq_json *params = sq_json_make(scratch, "progressToken:j progress:i message:s",
                                   sq_json_get(call, "token"), progress, message);
    deliver(self, sq_json_get(call, "peer"),
            sq_json_make(scratch, "jsonrpc:s method:s params:j", "2.0", "notifications/progress",
                         params));
    sq_pool_free(scratch);
}

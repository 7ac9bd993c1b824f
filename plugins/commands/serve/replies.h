/* What protocol.c needs to answer a request. */
#ifndef SQ_SERVE_REPLIES_H
#define SQ_SERVE_REPLIES_H

#include "serve.h"

#define META "io.modelcontextprotocol/"

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    INTERNAL_ERROR = -32603,
    RESOURCE_NOT_FOUND = -32002,
    UNSUPPORTED_VERSION = -32022,
    LIST_TTL_MS = 3600000,
};

typedef struct request {
    server *self;
    sq_pool *pool;
    sq_json *call, *params;
} request;

void reply_leave_batch(server *self, const sq_json *peer, sq_json *batch);
void reply_with(const request *to, const char *key, sq_json *value);
void reply_error(const request *to, int code, const char *message);
bool request_is_modern(const request *to);
sq_json *server_identity(const request *to);
void reply_result(const request *to, sq_json *result);
void reply_cacheable(const request *to, sq_json *result, int ttl_ms);

#endif

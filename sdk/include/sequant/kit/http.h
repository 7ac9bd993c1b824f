/* One HTTP exchange, on libcurl. Nothing here retries or follows a redirect. */
#ifndef SEQUANT_KIT_HTTP_H
#define SEQUANT_KIT_HTTP_H

#include <sequant/host.h>
#include <sequant/kit/json.h>

#define SQ_HTTP_REPLY_LIMIT_MIB 32

typedef struct sq_http sq_http;

typedef struct sq_http_request {
    const char *method, *url;
    const char *const *headers; /* optional, NULL-terminated */
    const char *body;           /* optional */
    int timeout_seconds;
    size_t tail; /* keep only this many last bytes of the reply; 0 for all, up to the limit */
} sq_http_request;

typedef struct sq_http_reply {
    int status;
    sq_json *headers; /* by their names in lower case */
    sq_buf body;
} sq_http_reply;

/* A client that keeps its connections open, until `pool` is freed. */
SQ_NEVER_NULL sq_http *sq_http_new(sq_pool *pool, const sq_host *host);
/* Any status is a result. SQ_ENETWORK means that another try may work. */
int sq_http_send(sq_pool *pool, sq_http *http, const sq_http_request *request, sq_http_reply *reply,
                 sq_error *err);

/* `reference`, which may be relative, as a whole URL; NULL if it is malformed. */
char *sq_http_resolve(sq_pool *pool, const char *base, const char *reference);
/* Whether scheme, host and port are the same. */
bool sq_http_same_origin(sq_pool *pool, const char *a, const char *b);
/* `text` as one segment of a path, or one value of a query. */
SQ_NEVER_NULL char *sq_http_escape(sq_pool *pool, const char *text);
/* The server's clock when it answered, in seconds since the epoch; ours if it did not say. */
int64_t sq_http_date(const sq_http_reply *reply);

#endif

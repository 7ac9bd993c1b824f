#include <ctype.h>
#include <curl/curl.h>
#include <fcntl.h>
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/error.h>
#include <sequant/kit/http.h>

#define CONNECT_SECONDS 20
#define HEADER_COUNT_LIMIT 500
/* An exchange that is quicker than this ends even in a stopped run, which may need to tidy up. */
#define GRACE_MS 1000

struct sq_http {
    const sq_host *host;
    CURL *curl; /* from the first request on */
};

typedef struct transfer {
    const sq_host *host;
    const sq_http_request *request;
    sq_http_reply *reply;
    sq_error stop; /* why we gave up, if we did */
    int64_t started_ms;
    int header_count;
    char problem[CURL_ERROR_SIZE];
} transfer;

static void close_client(void *thing)
{
    sq_http *http = thing;
    if (!http->curl)
        return;
    curl_easy_cleanup(http->curl);
    curl_global_cleanup();
}

sq_http *sq_http_new(sq_pool *pool, const sq_host *host)
{
    sq_http *http = sq_alloc(pool, sizeof *http);
    http->host = host;
    sq_pool_defer(pool, close_client, http);
    return http;
}

static int open_client(sq_http *http, sq_error *err)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || !(http->curl = curl_easy_init()))
        return sq_fail(err, SQ_EIO, "cannot start libcurl");
    return 0;
}

static size_t on_body(char *data, size_t size, size_t count, void *context)
{
    transfer *t = context;
    sq_buf *body = &t->reply->body;
    size_t tail = t->request->tail;
    sq_buf_add_n(body, data, size * count);
    if (tail && body->len > tail)
        sq_buf_drop_front(body, body->len - tail);
    if (body->len <= (size_t)SQ_HTTP_REPLY_LIMIT_MIB << 20)
        return size * count;
    sq_error_set(&t->stop, SQ_EIO, "the reply is larger than %d MiB; is this the API's address?",
                 SQ_HTTP_REPLY_LIMIT_MIB);
    return 0;
}

static size_t on_header(char *data, size_t size, size_t count, void *context)
{
    transfer *t = context;
    sq_pool *pool = t->reply->body.pool;
    if (++t->header_count > HEADER_COUNT_LIMIT) {
        sq_error_set(&t->stop, SQ_EIO, "the reply has more than %d headers", HEADER_COUNT_LIMIT);
        return 0;
    }
    char *name = sq_dup_n(pool, data, size * count), *colon = strchr(name, ':');
    if (colon) {
        *colon = '\0';
        sq_json_set(t->reply->headers, sq_lower(pool, name),
                    sq_json_new_str(pool, sq_trim(pool, colon + 1)));
    }
    return size * count;
}

static int on_progress(void *context, curl_off_t down, curl_off_t got, curl_off_t up,
                       curl_off_t sent)
{
    (void)down, (void)got, (void)up, (void)sent;
    transfer *t = context;
    return sq_clock_steady_ms() - t->started_ms > GRACE_MS &&
           t->host->wait(t->host, 0, &t->stop) < 0;
}

/* Or an agent would inherit the connection. */
static int on_socket(void *context, curl_socket_t fd, curlsocktype purpose)
{
    (void)context, (void)purpose;
    return fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 ? CURL_SOCKOPT_ERROR : CURL_SOCKOPT_OK;
}

static void configure(CURL *curl, transfer *t, struct curl_slist *headers)
{
    const sq_http_request *request = t->request;
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    if (request->body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
        /* When a used connection dies, libcurl sends the request again and does not say so. */
        curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, (long)sq_eq(request->method, "POST"));
    }
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)request->timeout_seconds);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, t->problem);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, t);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, t);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, t);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, on_socket);
    if (sq_env("SSL_CERT_FILE"))
        curl_easy_setopt(curl, CURLOPT_CAINFO, sq_env("SSL_CERT_FILE"));
}

static int explain(const transfer *t, CURLcode code, sq_error *err)
{
    const char *problem = *t->problem ? t->problem : curl_easy_strerror(code);
    if (t->stop.code)
        return sq_fail(err, t->stop.code, "%s", t->stop.message);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return sq_fail(err, SQ_EIO, "%s; set SSL_CERT_FILE to your authority's certificate",
                       problem);
    return sq_fail(err, code == CURLE_URL_MALFORMAT ? SQ_EINPUT : SQ_ENETWORK, "%s", problem);
}

int sq_http_send(sq_pool *pool, sq_http *http, const sq_http_request *request, sq_http_reply *reply,
                 sq_error *err)
{
    *reply = (sq_http_reply){.headers = sq_json_new_obj(pool), .body = sq_buf_new(pool)};
    if (!sq_starts(request->url, "https://") && !sq_starts(request->url, "http://"))
        return sq_fail(err, SQ_EINPUT, "only http and https URLs are followed");
    if (!http->curl && open_client(http, err) < 0)
        return -1;
    struct curl_slist *headers =
        curl_slist_append(NULL, sq_fmt(pool, "User-Agent: sequant/%s", http->host->version));
    for (const char *const *header = request->headers; header && *header; header++)
        headers = curl_slist_append(headers, *header);
    transfer t = {http->host, request, reply, .started_ms = sq_clock_steady_ms()};
    configure(http->curl, &t, headers);
    CURLcode code = curl_easy_perform(http->curl);
    long status = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_reset(http->curl);
    curl_slist_free_all(headers);
    reply->status = code == CURLE_OK ? (int)status : 0;
    return code == CURLE_OK ? 0 : explain(&t, code, err);
}

static char *url_part(sq_pool *pool, const char *base, const char *reference, CURLUPart part)
{
    CURLU *url = curl_url();
    char *text = NULL;
    if (url && curl_url_set(url, CURLUPART_URL, base, 0) == CURLUE_OK &&
        (!reference || curl_url_set(url, CURLUPART_URL, reference, 0) == CURLUE_OK))
        curl_url_get(url, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    char *copy = text ? sq_dup(pool, text) : NULL;
    curl_free(text);
    curl_url_cleanup(url);
    return copy;
}

char *sq_http_resolve(sq_pool *pool, const char *base, const char *reference)
{
    return url_part(pool, base, reference, CURLUPART_URL);
}

bool sq_http_same_origin(sq_pool *pool, const char *a, const char *b)
{
    static const CURLUPart parts[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    for (size_t i = 0; i < SQ_COUNT(parts); i++)
        if (!sq_eq_nocase(url_part(pool, a, NULL, parts[i]), url_part(pool, b, NULL, parts[i])))
            return false;
    return true;
}

char *sq_http_escape(sq_pool *pool, const char *text)
{
    sq_buf out = sq_buf_new(pool);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        /* A segment of dots would be read as a step up the path. */
        bool is_safe = *c < 0x80 && (isalnum(*c) || strchr(*text == '.' ? "-_" : "-_.", *c));
        sq_buf_fmt(&out, is_safe ? "%c" : "%%%02X", *c);
    }
    return out.data;
}

int64_t sq_http_date(const sq_http_reply *reply)
{
    time_t date = curl_getdate(sq_json_str(reply->headers, "date", ""), NULL);
    return date > 0 ? date : sq_clock_now_ms() / 1000;
}

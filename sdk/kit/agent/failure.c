#include <stdlib.h>
#include <string.h>

#include <sequant/kit/failure.h>

struct wording {
    const char *class;
    const char *phrases; /* in lower case, separated by "|" */
};

/* Providers send these under a status that means something else, such as 429 for no credit. */
static const struct wording above_status[] = {
    {"rate_limit", "not your usage limit|per minute|per min "},
    {"usage_window", "usage limit|usage_limit|usagelimit|hour limit|weekly limit|daily limit"},
    {"billing", "credit balance|insufficient credits|insufficient_quota|insufficient balance|"
                "quota exceeded|exceeded your current quota|out of credits|billing_error|"
                "payment required|spend cap"},
    {"context_overflow", "prompt is too long|context window|context length|context_length|"
                         "contextoverflow|contextwindowexceeded|ran out of room|token limit!"},
    {"refusal", "content policy|contentpolicyviolation|content_filter|usage policy"},
};

static const struct wording below_status[] = {
    {"authentication", "api key|api-key|api_key|apikey|authentication|unauthorized|providerauth|"
                       "not logged in|sign in again|log in again|missing environment variable|"
                       "permissiondenied|refresh token"},
    {"rate_limit", "rate limit|rate_limit|ratelimit|too many requests"},
    {"network", "connection|stream disconnected|socket|econn|enotfound|eai_again|etimedout|"
                "timed out|timeout|unable to connect|cannot connect|network|fetch failed"},
    {"overload", "overloaded|at capacity|high demand|internal server error|internalservererror|"
                 "service unavailable|serviceunavailable|bad gateway|badgateway"},
    {"bad_request", "badrequest|bad request|invalid_request|invalid request|invalid params|"
                    "notfounderror|model not found|model_not_found|unsupportedparams"},
};

static const char *by_wording(sq_pool *pool, const struct wording *rows, size_t count,
                              const char *message)
{
    for (size_t row = 0; row < count; row++) {
        sq_list phrases = sq_split(pool, rows[row].phrases, "|");
        for (size_t i = 0; i < phrases.len; i++)
            if (sq_contains(message, phrases.items[i]))
                return rows[row].class;
    }
    return NULL;
}

static const char *by_status(long status)
{
    switch (status) {
    case 401:
    case 403:
        return "authentication";
    case 402:
        return "billing";
    case 408:
        return "network";
    case 413:
        return "context_overflow";
    case 429:
        return "rate_limit";
    default:
        return status >= 500 && status < 600   ? "overload"
               : status >= 400 && status < 500 ? "bad_request"
                                               : NULL;
    }
}

static long status_named_in(const char *message)
{
    for (const char *const *label =
             SQ_STRINGS("status ", "status: ", "error code: ", "api error: ");
         *label; label++) {
        const char *found = strstr(message, *label);
        long status = found ? strtol(found + strlen(*label), NULL, 10) : 0;
        if (by_status(status))
            return status;
    }
    return 0;
}

const char *sq_failure_class(int status, const char *message)
{
    sq_pool *pool = sq_pool_new();
    const char *lower = sq_lower(pool, message ? message : "");
    const char *class = by_wording(pool, above_status, SQ_COUNT(above_status), lower);
    if (!class)
        class = by_status(status ? status : status_named_in(lower));
    if (!class)
        class = by_wording(pool, below_status, SQ_COUNT(below_status), lower);
    sq_pool_free(pool);
    return class ? class : "crash";
}

bool sq_failure_lasts(const char *class)
{
    return sq_among(class, SQ_STRINGS("authentication", "billing", "usage_window"));
}

#include <sequant/kit/spent.h>

/* The figures come from agents, so one that could overflow a sum is left out. */
static void add_tokens(sq_json *total, const sq_json *from, const char *key)
{
    int64_t count = sq_json_long(from, key, -1);
    int64_t sum = sq_json_long(total, "tokens", 0);
    if (count >= 0 && count < INT64_MAX / 1024 && sum < INT64_MAX - count)
        sq_json_put(total, "tokens:l", sum + count);
}

static bool add_cost(sq_json *total, const sq_json *from)
{
    double cost = sq_json_num(from, "costUsd", -1);
    if (cost >= 0)
        sq_json_put(total, "costUsd:d", sq_json_num(total, "costUsd", 0) + cost);
    return cost >= 0;
}

void sq_spent_add_call(sq_json *total, const sq_json *usage)
{
    add_tokens(total, usage, "inputTokens");
    add_tokens(total, usage, "outputTokens");
    add_tokens(total, usage, "cacheTokens");
    if (!add_cost(total, usage))
        sq_json_put(total, "unpriced:b", true);
}

void sq_spent_add_total(sq_json *total, const sq_json *other)
{
    add_tokens(total, other, "tokens");
    add_cost(total, other);
    if (sq_json_bool(other, "unpriced", false))
        sq_json_put(total, "unpriced:b", true);
}

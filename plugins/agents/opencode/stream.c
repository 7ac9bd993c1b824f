/* Reads the events and the log of `opencode run --format json`. */
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/failure.h>

#include "opencode.h"

enum {
    MOST_ERRORS_IN_A_ROW = 3,
    LONGEST_RETRY_SECONDS = 300, /* a longer wait is a closed window */
};

static void take_retry_after(sq_json *failure, const sq_json *headers)
{
    int64_t seconds;
    if (!sq_parse_int(&seconds, sq_json_str(headers, "retry-after", "")) || seconds <= 0 ||
        seconds > INT32_MAX)
        return;
    if (sq_json_is(failure, "class", "rate_limit") && seconds > LONGEST_RETRY_SECONDS)
        sq_json_put(failure, "class:s", "usage_window");
    if (sq_json_is(failure, "class", "usage_window"))
        sq_json_put(failure, "resetAt:l", sq_clock_now_ms() / 1000 + seconds);
    else
        sq_json_put(failure, "retryAfterSeconds:l", seconds);
}

static void on_error(sq_turn *turn, const sq_json *error, const sq_turn_io *io)
{
    const sq_json *data = sq_json_obj(error, "data");
    const char *name = sq_json_str(error, "name", "");
    const char *message = sq_json_str(data, "message", name);
    sq_pool *scratch = sq_pool_new();
    const char *signs =
        sq_fmt(scratch, "%s %s %s", name, message, sq_json_str(data, "responseBody", ""));
    const char *class = sq_failure_class(sq_json_int(data, "statusCode", 0), signs);
    sq_pool_free(scratch);
    /* What it says of an internal error is vaguer than what its log said just before. */
    if (sq_eq(class, "crash") && sq_turn_failed(turn))
        return;
    take_retry_after(sq_turn_fail(turn, class, message), sq_json_obj(data, "responseHeaders"));
    if (sq_failure_lasts(class))
        sq_turn_conclude(turn, io);
}

static void on_tool(sq_turn *turn, const sq_json *part, const sq_turn_io *io)
{
    const sq_json *state = sq_json_obj(part, "state");
    const char *error = sq_json_str(state, "error", NULL);
    bool refused = sq_starts(error, "The user rejected permission") ||
                   sq_starts(error, "The user has specified a rule");
    turn->refusal = sq_turn_keep(turn, "refusal", refused ? error : NULL);
    sq_turn_tool(sq_json_str(part, "tool", "tool"), sq_json_get(state, "input"), io);
}

static void count_step(sq_turn *turn, const sq_json *part)
{
    const sq_json *tokens = sq_json_obj(part, "tokens");
    sq_turn_count(turn, "inputTokens", sq_json_long(tokens, "input", 0));
    sq_turn_count(turn, "outputTokens", sq_json_long(tokens, "output", 0));
    sq_turn_count(turn, "outputTokens", sq_json_long(tokens, "reasoning", 0));
    sq_turn_count(turn, "cacheTokens", sq_json_long(sq_json_obj(tokens, "cache"), "read", 0));
    sq_turn_count(turn, "cacheTokens", sq_json_long(sq_json_obj(tokens, "cache"), "write", 0));
    sq_turn_cost(turn, sq_json_num(part, "cost", 0));
}

/* There is no closing event, and a summary of a full context also ends in "stop". Only a stop
 * that follows the answer is known to be the last. */
static void on_step(struct opencode_turn *opencode, const sq_json *part, const sq_turn_io *io)
{
    sq_turn *turn = &opencode->base;
    count_step(turn, part);
    sq_turn_recover(turn);
    opencode->errors_in_a_row = 0;
    opencode->stopped = sq_json_is(part, "reason", "stop");
    if (sq_json_is(part, "reason", "length"))
        sq_turn_fail(turn, "context_overflow", "the model's reply reached its output limit");
    else if (sq_json_is(part, "reason", "content-filter"))
        sq_turn_fail(turn, "refusal", "the provider's content filter stopped the reply");
    else if (opencode->stopped && sq_turn_is_answer(turn, turn->text.data))
        sq_turn_conclude(turn, io);
}

static void on_event(sq_turn *turn, sq_json *event, const sq_turn_io *io)
{
    struct opencode_turn *opencode = (struct opencode_turn *)turn;
    const sq_json *part = sq_json_obj(event, "part");
    const char *type = sq_json_str(event, "type", NULL);
    sq_json_put(turn->result, "session:s", sq_json_str(event, "sessionID", NULL));
    if (sq_eq(type, "step_start"))
        opencode->stopped = false;
    else if (sq_eq(type, "text") && !sq_json_bool(part, "synthetic", false))
        sq_turn_say(turn, sq_json_str(part, "text", NULL), io);
    else if (sq_eq(type, "tool_use"))
        on_tool(turn, part, io);
    else if (sq_eq(type, "step_finish"))
        on_step(opencode, part, io);
    else if (sq_eq(type, "error"))
        on_error(turn, sq_json_obj(event, "error"), io);
}

/* The value of the first field of a log line whose key starts with "error". */
static const char *logged_error(sq_pool *pool, const char *line)
{
    const char *field = strstr(line, " error");
    while (field && field[strcspn(field + 1, " =") + 1] != '=')
        field = strstr(field + 1, " error");
    if (!field)
        return line;
    const char *value = strchr(field, '=') + 1;
    if (*value != '"')
        return sq_dup_n(pool, value, strcspn(value, " "));
    const char *end = value + 1;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return sq_json_as_str(sq_json_parse_n(pool, value, (size_t)(end - value) + (*end != 0), NULL),
                          value);
}

/* opencode retries unannounced, and sleeps through any wait that the server asks for. */
static void on_log(struct opencode_turn *opencode, const char *line, const sq_turn_io *io)
{
    sq_turn *turn = &opencode->base;
    bool of_request = sq_contains(line, "message=\"stream error\"");
    if (turn->concluded || !sq_contains(line, "level=ERROR") || sq_contains(line, "small=true") ||
        !(of_request || sq_contains(line, "ModelNotFound")))
        return;
    sq_pool *scratch = sq_pool_new();
    sq_json *failure = sq_turn_fail_api(turn, 0, logged_error(scratch, line));
    sq_pool_free(scratch);
    if (sq_json_is(failure, "class", "context_overflow"))
        return; /* it will summarise and go on */
    /* A subagent's steps are not shown, so its errors may lie far apart. */
    opencode->errors_in_a_row += !sq_contains(line, "mode=subagent");
    if (sq_json_is(failure, "class", "usage_window") ||
        opencode->errors_in_a_row >= MOST_ERRORS_IN_A_ROW)
        sq_turn_conclude(turn, io);
}

void opencode_line(void *turn, int stream, const char *text, size_t length, const sq_turn_io *io)
{
    if (stream == 2)
        on_log(turn, text, io);
    sq_turn_line(turn, stream, text, length, io, on_event);
}

/* It exits 1 after an error that it recovered from. */
void opencode_finish(void *opaque, int exit_code, const sq_sink *result)
{
    struct opencode_turn *opencode = opaque;
    sq_turn *turn = &opencode->base;
    if (opencode->stopped && exit_code >= 0)
        turn->concluded = true;
    if (!turn->concluded && !sq_turn_failed(turn)) {
        const char *words = sq_trim(turn->pool, sq_excerpt_text(turn->pool, &turn->errors));
        if (sq_contains(words, "Configuration is invalid"))
            sq_turn_fail(turn, sq_contains(words, "mcp.") ? "mcp" : "bad_request", words);
    }
    sq_turn_finish(turn, exit_code, result);
}

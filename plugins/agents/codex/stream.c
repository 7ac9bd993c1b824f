/* Reads the events of `codex exec --json`. */
#include <string.h>
#include <time.h>

#include <sequant/kit/call.h>

#include "codex.h"

/* Enough for Codex to give up on WebSockets and then on HTTP, as it normally does by itself. */
enum { MOST_ERRORS_IN_A_ROW = 12 };

/* Reads "try again at 12:56 PM." or "... at Dec 27th, 2026 7:31 PM.", in local time; else 0. */
static int64_t reset_time(const char *message)
{
    static const char label[] = "try again at ";
    const char *text = strcasestr(message, label);
    if (!text)
        return 0;
    text += strlen(label);
    time_t now = time(NULL);
    struct tm when;
    localtime_r(&now, &when);
    const char *day_end = strptime(text, "%b %d", &when);
    const char *year = day_end ? strchr(day_end, ',') : NULL;
    if (!(year ? strptime(year, ", %Y %I:%M %p", &when) : strptime(text, "%I:%M %p", &when)))
        return 0;
    when.tm_sec = 60; /* the message leaves out the seconds */
    when.tm_isdst = -1;
    time_t reset = mktime(&when);
    return reset > 0 ? reset : 0;
}

static void take_error(sq_turn *turn, const char *message)
{
    sq_json *failure = sq_turn_fail_api(turn, 0, message);
    int64_t reset = sq_json_is(failure, "class", "usage_window") ? reset_time(message) : 0;
    if (reset)
        sq_json_put(failure, "resetAt:l", reset);
}

static void on_tool(sq_turn *turn, const sq_json *item, const sq_turn_io *io)
{
    const char *type = sq_json_str(item, "type", "");
    if (sq_eq(type, "command_execution"))
        sq_turn_tool("Shell", sq_json_get(item, "command"), io);
    else if (sq_eq(type, "mcp_tool_call"))
        sq_turn_tool(sq_json_str(item, "server", "MCP"), sq_json_get(item, "tool"), io);
    else if (sq_eq(type, "web_search"))
        sq_turn_tool("Search", sq_json_get(item, "query"), io);
    else
        return;
    turn->refusal = NULL;
}

static void on_item(sq_turn *turn, const sq_json *item, const sq_turn_io *io)
{
    if (sq_json_is(item, "type", "agent_message"))
        sq_turn_say(turn, sq_json_str(item, "text", NULL), io);
    else if (sq_json_is(item, "type", "file_change"))
        SQ_JSON_EACH (change, sq_json_arr(item, "changes"))
            sq_turn_tool("Edit", change, io);
}

/* Codex reports no cost, and prices change too often to be built in. */
static void price_usage(sq_turn *turn)
{
    static const char *const figures[][2] = {
        {"inputTokens", "input"}, {"cacheTokens", "cachedInput"}, {"outputTokens", "output"}};
    const sq_json *all = sq_setting(turn->pool, turn->host, "run.codex.prices");
    const char *model = turn->model ? turn->model : "default";
    const sq_json *prices = sq_json_obj(all, model);
    double dollars = 0;
    for (size_t i = 0; prices && i < SQ_COUNT(figures); i++) {
        double price = sq_json_num(prices, figures[i][1], -1);
        if (price < 0) {
            sq_say(turn->host, "warning",
                   "run.codex.prices gives no \"%s\" price for '%s', so its cost is unknown",
                   figures[i][1], model);
            return;
        }
        dollars += price / 1e6 * sq_json_num(sq_json_obj(turn->result, "usage"), figures[i][0], 0);
    }
    sq_turn_cost(turn, dollars);
}

/* Codex counts cached tokens among the input. */
static void on_completed(struct codex_turn *codex, const sq_json *usage, const sq_turn_io *io)
{
    sq_turn *turn = &codex->base;
    int64_t input = sq_json_long(usage, "input_tokens", 0);
    int64_t cached = sq_json_long(usage, "cached_input_tokens", 0);
    sq_turn_count(turn, "inputTokens", cached > 0 && cached <= input ? input - cached : input);
    sq_turn_count(turn, "cacheTokens", cached);
    sq_turn_count(turn, "outputTokens", sq_json_long(usage, "output_tokens", 0));
    price_usage(turn);
    sq_json *answer = codex->structured ? sq_json_parse(turn->pool, turn->text.data, NULL) : NULL;
    if (sq_json_is_obj(answer))
        sq_json_put(turn->result, "answer:j", answer);
    sq_turn_conclude(turn, io);
}

/* An error event stands only until the next event of another kind: Codex often recovers. */
static void on_event(sq_turn *turn, sq_json *event, const sq_turn_io *io)
{
    struct codex_turn *codex = (struct codex_turn *)turn;
    const char *type = sq_json_str(event, "type", NULL);
    if (sq_eq(type, "error")) {
        take_error(turn, sq_json_str(event, "message", ""));
        if (++codex->errors_in_a_row >= MOST_ERRORS_IN_A_ROW)
            sq_turn_conclude(turn, io);
        return;
    }
    codex->errors_in_a_row = 0;
    sq_turn_recover(turn);
    if (sq_eq(type, "thread.started")) {
        sq_json_put(turn->result, "session:s", sq_json_str(event, "thread_id", NULL));
    } else if (sq_eq(type, "item.started")) {
        on_tool(turn, sq_json_obj(event, "item"), io);
    } else if (sq_eq(type, "item.completed")) {
        on_item(turn, sq_json_obj(event, "item"), io);
    } else if (sq_eq(type, "turn.completed")) {
        on_completed(codex, sq_json_obj(event, "usage"), io);
    } else if (sq_eq(type, "turn.failed")) {
        take_error(turn, sq_json_str(sq_json_obj(event, "error"), "message", ""));
        sq_turn_conclude(turn, io);
    }
}

/* A refused command leaves no event, only a line in the log. */
void codex_line(void *opaque, int stream, const char *text, size_t length, const sq_turn_io *io)
{
    sq_turn *turn = opaque;
    const char *blocked = stream == 2 ? strstr(text, "Command blocked by ") : NULL;
    if (blocked)
        turn->refusal = sq_turn_keep(turn, "refusal", blocked);
    sq_turn_line(turn, stream, text, length, io, on_event);
}

void codex_finish(void *opaque, int exit_code, const sq_sink *result)
{
    sq_turn *turn = opaque;
    if (!turn->concluded && !sq_turn_failed(turn)) {
        const char *words = sq_excerpt_text(turn->pool, &turn->errors);
        const char *servers = strstr(words, "required MCP servers failed");
        if (servers || sq_contains(words, "mcp_servers"))
            sq_turn_fail(turn, "mcp", servers ? sq_lines(turn->pool, servers).items[0] : words);
        else if (exit_code == 2 || sq_contains(words, "Error loading config"))
            sq_turn_fail(turn, "bad_request", words);
    }
    sq_turn_finish(turn, exit_code, result);
}

/* Reads what Aider did. It exits 0 whatever happens, and prints its model's words among its own.
 * Its history file tells them apart: a failed request is recorded with an empty reply, and a line
 * that is in no reply is Aider's. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/failure.h>
#include <sequant/kit/file.h>

#include "aider.h"

enum {
    MOST_FAILURES_IN_A_ROW = 3,
    MOST_NOTICES = 1000,
    NOTICE_BYTES = 64 << 10,
    HISTORY_BYTES = 64 << 20
};

static const char malformed[] = "The LLM did not conform to the edit format.";

struct history {
    sq_list replies;
    int failures_in_a_row; /* of the last requests */
};

static const char *read_reply(sq_pool *pool, const char *const *lines)
{
    static const char role[] = "ASSISTANT ";
    sq_buf reply = sq_buf_new(pool);
    for (; sq_starts(*lines, role); lines++)
        sq_buf_fmt(&reply, "%s\n", *lines + strlen(role));
    return reply.data;
}

/* Every line of a message has its role in front, so no message can forge a heading. */
static struct history read_history(sq_pool *pool, const char *path)
{
    struct history history = {.replies = sq_list_new(pool)};
    sq_buf text = sq_buf_new(pool);
    sq_file_read(&text, path, HISTORY_BYTES, NULL);
    sq_list lines = sq_lines(pool, sq_utf8_repair(pool, text.data, text.len));
    for (size_t i = 0; i + 1 < lines.len; i++) {
        if (!sq_starts(lines.items[i], "LLM RESPONSE "))
            continue;
        const char *reply = read_reply(pool, lines.items + i + 1);
        history.failures_in_a_row = *reply ? 0 : history.failures_in_a_row + 1;
        if (*reply)
            sq_list_add(&history.replies, reply);
    }
    return history;
}

static bool is_own(const struct history *history, const char *line)
{
    for (size_t i = 0; i < history->replies.len; i++)
        if (sq_contains(history->replies.items[i], line))
            return false;
    return true;
}

/* The last line of Aider's own that holds `part`, or NULL. */
static const char *last_notice(const struct aider_turn *aider, const struct history *history,
                               const char *part)
{
    for (size_t i = aider->notices.len; i-- > 0;)
        if (sq_contains(aider->notices.items[i], part) && is_own(history, aider->notices.items[i]))
            return aider->notices.items[i];
    return NULL;
}

/* Left alone, Aider retries for a minute, even when the account has no credit. */
static void on_retry(struct aider_turn *aider, const sq_turn_io *io)
{
    sq_pool *pool = sq_pool_new();
    struct history history = read_history(pool, aider->history);
    const char *error = history.failures_in_a_row ? last_notice(aider, &history, "litellm.") : NULL;
    if (error && (history.failures_in_a_row >= MOST_FAILURES_IN_A_ROW ||
                  sq_failure_lasts(sq_failure_class(0, error)))) {
        sq_turn_fail_api(&aider->base, 0, error);
        sq_turn_conclude(&aider->base, io);
    }
    sq_pool_free(pool);
}

/* Before its first request, all that it prints is its own. */
static void on_startup(struct aider_turn *aider, const char *line, const sq_turn_io *io)
{
    sq_turn *turn = &aider->base;
    if (sq_starts(line, "No LLM model was specified") ||
        sq_contains(line, "requires an OpenRouter API key")) {
        sq_turn_fail(turn, "authentication", line); /* it would wait for a login in a browser */
        sq_turn_conclude(turn, io);
    }
    aider->started = sq_starts(line, "Main model: ") || sq_starts(line, "Model: ");
    if (aider->started)
        sq_json_put(turn->result, "model:s", sq_split(turn->pool, strchr(line, ':'), " ").items[1]);
}

static bool is_notice(const char *line)
{
    for (const char *const *start = SQ_STRINGS("litellm.", "Tokens: ", "Cost: ", "Model ",
                                               "Applied edit to ", "Only ", malformed);
         *start; start++)
        if (sq_starts(line, *start))
            return true;
    return false;
}

void aider_line(void *opaque, int stream, const char *text, size_t length, const sq_turn_io *io)
{
    struct aider_turn *aider = opaque;
    sq_turn *turn = &aider->base;
    if (turn->concluded || sq_blank(text))
        return;
    sq_turn_keep_error(turn, text, length);
    if (stream != 1)
        return;
    if (!aider->started) {
        on_startup(aider, text, io);
        return;
    }
    if (is_notice(text) && length <= NOTICE_BYTES && aider->notices.len < MOST_NOTICES)
        sq_list_add(&aider->notices, sq_trim(turn->pool, text));
    io->activity(io, sq_starts(text, "Applied edit to ") ? "tool" : "text", text);
    if (sq_starts(text, "Retrying in "))
        on_retry(aider, io);
}

/* The number before `label`, as in "1.2k sent" or "$0.01 message"; else 0. */
static double figure_before(const char *line, const char *label)
{
    const char *start = strstr(line, label);
    if (!start)
        return 0;
    while (start > line && start[-1] != ' ' && start[-1] != '$')
        start--;
    char *end;
    double value = strtod(start, &end);
    if (!(value > 0 && value < 1e12))
        return 0;
    return *end == 'k' ? value * 1000 : value;
}

/* Aider rounds its counts, and counts cached tokens among those sent. */
static void count_usage(struct aider_turn *aider, const struct history *history)
{
    sq_turn *turn = &aider->base;
    for (size_t i = 0; i < aider->notices.len; i++) {
        const char *line = aider->notices.items[i];
        if (!(sq_starts(line, "Tokens: ") || sq_starts(line, "Cost: ")) || !is_own(history, line))
            continue;
        double cached = figure_before(line, " cache hit") + figure_before(line, " cache write");
        sq_turn_count(turn, "inputTokens", (int64_t)(figure_before(line, " sent") - cached));
        sq_turn_count(turn, "cacheTokens", (int64_t)cached);
        sq_turn_count(turn, "outputTokens", (int64_t)figure_before(line, " received"));
        sq_turn_cost(turn, figure_before(line, " message"));
    }
}

/* A later reply may only be mending an edit. */
static void take_reply(sq_turn *turn, const sq_list *replies)
{
    size_t count = replies->len;
    while (count > 0 && !sq_turn_is_answer(turn, replies->items[count - 1]))
        count--;
    if (replies->len)
        sq_buf_add(&turn->text, replies->items[(count ? count : replies->len) - 1]);
}

static void judge(struct aider_turn *aider, const struct history *history, int exit_code)
{
    sq_turn *turn = &aider->base;
    const char *overflow = last_notice(aider, history, "has hit a token limit!");
    const char *error = history->failures_in_a_row ? last_notice(aider, history, "litellm.") : NULL;
    const char *gave_up = last_notice(aider, history, "reflections allowed, stopping.");
    if (overflow)
        sq_turn_fail(turn, "context_overflow", overflow);
    else if (error)
        sq_turn_fail_api(turn, 0, error);
    else if (gave_up && !turn->read_only)
        sq_turn_fail(turn, "no_answer",
                     last_notice(aider, history, malformed) ? malformed : gave_up);
    else if (exit_code == 2)
        sq_turn_fail(turn, "bad_request", sq_excerpt_text(turn->pool, &turn->errors));
    else
        turn->concluded = exit_code == 0 && history->replies.len && !history->failures_in_a_row;
}

static void remove_cache(sq_turn *turn)
{
    sq_list names = sq_dir_list(turn->pool, turn->folder);
    for (size_t i = 0; i < names.len; i++)
        if (sq_starts(names.items[i], ".aider.tags.cache.v"))
            sq_remove(sq_path(turn->pool, turn->folder, names.items[i]), NULL);
}

void aider_finish(void *opaque, int exit_code, const sq_sink *result)
{
    struct aider_turn *aider = opaque;
    sq_turn *turn = &aider->base;
    struct history history = read_history(turn->pool, aider->history);
    take_reply(turn, &history.replies);
    if (!turn->concluded)
        judge(aider, &history, exit_code);
    if (history.replies.len)
        count_usage(aider, &history);
    remove_cache(turn);
    sq_turn_finish(turn, exit_code, result);
}

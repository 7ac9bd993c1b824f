/* The parts of turn.h that collect a result. */
#include <string.h>

#include <sequant/kit/failure.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/shape.h>
#include <sequant/kit/turn.h>

/* No call uses more, and sums of such figures cannot overflow. */
#define TOKENS_MAX 1000000000000

enum { MESSAGE_BYTES = 1500, TOOL_BYTES = 200 };

const char *sq_turn_keep(sq_turn *turn, const char *name, const char *text)
{
    sq_pool *scratch = sq_pool_new();
    sq_json_set(turn->kept, name,
                text ? sq_json_new_str(scratch, sq_text_clip(scratch, text, MESSAGE_BYTES)) : NULL);
    sq_pool_free(scratch);
    return sq_json_str(turn->kept, name, NULL);
}

void sq_turn_keep_error(sq_turn *turn, const char *text, size_t length)
{
    sq_excerpt_add(&turn->errors, text, length);
    sq_excerpt_add(&turn->errors, "\n", 1);
}

void sq_turn_line(sq_turn *turn, int stream, const char *text, size_t length, const sq_turn_io *io,
                  sq_turn_event_fn *on_event)
{
    if (turn->concluded)
        return;
    bool may_be_event = stream == 1 && text[strspn(text, " \t")] == '{';
    sq_pool *pool = may_be_event ? sq_pool_new() : NULL;
    sq_json *event = pool ? sq_json_parse_n(pool, text, length, NULL) : NULL;
    if (sq_json_is_obj(event))
        on_event(turn, event, io);
    else
        sq_turn_keep_error(turn, text, length);
    sq_pool_free(pool);
}

void sq_turn_say(sq_turn *turn, const char *text, const sq_turn_io *io)
{
    if (sq_blank(text))
        return;
    sq_buf_truncate(&turn->text, 0);
    sq_buf_add(&turn->text, text);
    io->activity(io, "text", text);
}

void sq_turn_tool(const char *tool, sq_json *input, const sq_turn_io *io)
{
    static const char *const telling[] = {"command", "file_path", "filePath", "pattern",
                                          "path",    "url",       "query",    "description"};
    const char *detail = sq_json_as_str(input, NULL);
    for (size_t i = 0; i < SQ_COUNT(telling) && !detail; i++)
        detail = sq_json_str(input, telling[i], NULL);
    sq_pool *pool = sq_pool_new();
    const char *line = detail ? sq_fmt(pool, "%s: %s", tool, detail) : tool;
    io->activity(io, "tool", sq_text_line(pool, sq_text_clip(pool, line, TOOL_BYTES)));
    sq_pool_free(pool);
}

void sq_turn_count(sq_turn *turn, const char *figure, int64_t tokens)
{
    if (tokens <= 0)
        return;
    sq_json *usage = sq_json_need_obj(turn->result, "usage");
    int64_t before = sq_json_long(usage, figure, 0);
    sq_pool *scratch = sq_pool_new();
    if (tokens <= TOKENS_MAX - before)
        sq_json_set(usage, figure, sq_json_new_int(scratch, before + tokens));
    sq_pool_free(scratch);
}

void sq_turn_cost(sq_turn *turn, double dollars)
{
    if (!(dollars > 0))
        return;
    sq_json *usage = sq_json_need_obj(turn->result, "usage");
    sq_json_put(usage, "costUsd:d", sq_json_num(usage, "costUsd", 0) + dollars);
}

sq_json *sq_turn_fail(sq_turn *turn, const char *class, const char *message)
{
    sq_pool *pool = sq_pool_new();
    if (sq_blank(message))
        message = sq_fmt(pool, "%s gave no reason", turn->name);
    sq_json *failure = sq_json_make(pool, "class:s message:s", class,
                                    sq_text_clip(pool, sq_trim(pool, message), MESSAGE_BYTES));
    sq_json_put(turn->result, "failure:j", failure);
    sq_pool_free(pool);
    return failure;
}

sq_json *sq_turn_fail_api(sq_turn *turn, int status, const char *message)
{
    return sq_turn_fail(turn, sq_failure_class(status, message), message);
}

bool sq_turn_failed(const sq_turn *turn)
{
    return sq_json_obj(turn->result, "failure") != NULL;
}

void sq_turn_recover(sq_turn *turn)
{
    sq_json_remove(turn->result, "failure");
}

bool sq_turn_is_answer(const sq_turn *turn, const char *text)
{
    sq_pool *pool = sq_pool_new();
    const char *block = sq_markdown_last_block(pool, text, "json");
    sq_json *answer = block ? sq_json_parse_loose(pool, block, NULL) : NULL;
    bool complete = sq_json_is_obj(answer);
    sq_json *schema = sq_json_obj(turn->request, "schema");
    if (schema && !sq_json_get(answer, "divergence"))
        SQ_JSON_EACH (key, sq_json_arr(sq_schema_relax(pool, schema), "required"))
            complete = complete && sq_json_get(answer, sq_json_as_str(key, ""));
    sq_pool_free(pool);
    return complete;
}

void sq_turn_conclude(sq_turn *turn, const sq_turn_io *io)
{
    if (!turn->concluded)
        io->done(io);
    turn->concluded = true;
}

static void fail_unexplained(sq_turn *turn, int exit_code)
{
    sq_pool *pool = turn->pool;
    const char *words = sq_trim(pool, sq_excerpt_text(pool, &turn->errors));
    const char *how = exit_code < 0    ? "was ended by a signal"
                      : exit_code == 0 ? "ended without a result"
                                       : sq_fmt(pool, "exited with code %d", exit_code);
    sq_turn_fail(turn, exit_code == 0 ? "no_answer" : "crash",
                 *words ? sq_fmt(pool, "%s %s: %s", turn->name, how, words)
                        : sq_fmt(pool, "%s %s and gave no reason", turn->name, how));
}

/* Most refusals are worked around, and a read-only turn is meant to meet some. */
static bool gave_up_when_refused(const sq_turn *turn)
{
    return turn->refusal && !turn->read_only && sq_json_obj(turn->request, "schema") &&
           !sq_json_get(turn->result, "answer") && !sq_turn_is_answer(turn, turn->text.data);
}

void sq_turn_finish(void *opaque, int exit_code, const sq_sink *result)
{
    sq_turn *turn = opaque;
    if ((turn->concluded || exit_code == 0) && !sq_turn_failed(turn) && gave_up_when_refused(turn))
        sq_turn_fail(turn, "hook_refusal", turn->refusal);
    if (!turn->concluded && !sq_turn_failed(turn))
        fail_unexplained(turn, exit_code);
    sq_json_put(turn->result, "text:s", turn->text.data);
    sq_json_write(result, turn->result);
    sq_pool_free(turn->pool);
}

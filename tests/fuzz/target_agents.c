/* Each agent's output, through its own descriptor. A line that starts with "2>" is on stderr, and
 * what follows a form feed is the file that Aider or a command agent writes. */
#include <stdlib.h>

#include <sequant/agent.h>
#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "fuzz.h"

static const char *const classes[] = {
    "authentication", "rate_limit",       "usage_window", "billing",   "overload",
    "network",        "context_overflow", "hook_refusal", "refusal",   "mcp",
    "budget",         "bad_request",      "crash",        "no_answer", NULL};

typedef struct feed {
    sq_turn_io io;
    const sq_agent *agent;
    void *turn;
} feed;

static void on_activity(const sq_turn_io *io, const char *kind, const char *text)
{
    (void)io;
    HOLDS(sq_among(kind, SQ_STRINGS("text", "tool")) && text);
}

static void on_send(const sq_turn_io *io, const char *data, size_t length)
{
    (void)io;
    HOLDS(length && memchr(data, '\n', length) == data + length - 1);
}

static void on_done(const sq_turn_io *io)
{
    (void)io;
}

static void on_line(void *context, const char *line, size_t length)
{
    feed *to = context;
    size_t mark = sq_starts(line, "2>") ? 2 : 0;
    to->agent->line(to->turn, mark ? 2 : 1, line + mark, length - mark, &to->io);
}

static void check_result(sq_json *result)
{
    const sq_json *failure = sq_json_get(result, "failure"), *usage = sq_json_get(result, "usage");
    HOLDS(sq_json_str(result, "text", NULL));
    HOLDS(!failure || (sq_among(sq_json_str(failure, "class", NULL), classes) &&
                       sq_json_str(failure, "message", NULL)));
    HOLDS(sq_json_long(usage, "inputTokens", 1) > 0 && sq_json_long(usage, "outputTokens", 1) > 0 &&
          sq_json_num(usage, "costUsd", 1) > 0);
}

static void converse(const fuzz_input *in, const sq_plugin *plugin, const char *its_file)
{
    sq_pool *pool = in->pool;
    const char *program = fuzz_file(pool, "never-run", "", 0), *name = plugin->name;
    fuzz_settings = sq_fmt(pool, "{\"run.%s.%s\": \"%s\"}", name,
                           sq_eq(name, "acp") ? "command" : "program", program);
    sq_json *request =
        sq_json_make(pool, "name:s prompt:s folder:s scratch:s readOnly:b model:s", name, "Do it.",
                     fuzz_folder(), fuzz_folder(), in->size % 2, in->size % 3 ? NULL : "model");
    sq_json_put(request, "schema:j", sq_json_parse(pool, "{\"required\": [\"plan\"]}", NULL));
    feed to = {{sizeof(sq_turn_io), on_activity, on_send, on_done}, (const sq_agent *)plugin, NULL};
    HOLDS(to.agent->start((void *)&fuzz_host, &to.turn, sq_json_text(pool, request), NULL, NULL) ==
          0);

    const char *split = its_file ? memchr(in->data, '\f', in->size) : NULL;
    size_t length = split ? (size_t)(split - in->data) : in->size;
    if (split)
        fuzz_file(pool, its_file, split + 1, in->size - length - 1);
    sq_liner lines = {sq_buf_new(pool), in->size, on_line, &to};
    sq_liner_add(&lines, in->data, length);
    sq_liner_flush(&lines);

    sq_buf result = sq_buf_new(pool);
    sq_sink sink = sq_buf_sink(&result);
    to.agent->finish(to.turn, (int)(in->size / 6 % 4) - 1, &sink);
    check_result(sq_json_parse(pool, result.data, NULL));
}

#define AGENT(name, its_file)                                                                      \
    const sq_plugin *entry_of_##name(void);                                                        \
    FUZZ(name)                                                                                     \
    {                                                                                              \
        converse(in, entry_of_##name(), (its_file));                                               \
    }

AGENT(claude, NULL)
AGENT(codex, NULL)
AGENT(opencode, NULL)
AGENT(acp, NULL)
AGENT(aider, "replies.log")
AGENT(command, "result.json")

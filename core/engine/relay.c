#include "core/engine/relay.h"

#include "util/file.h"
#include "util/markdown.h"
#include "util/text.h"

sq_json *sq_relay_read(sq_pool *pool, const char *path)
{
    sq_json *all = sq_json_new_arr(pool);
    sq_buf text = sq_buf_new(pool);
    sq_file_read(&text, path, 16 << 20, NULL);
    sq_list lines = sq_lines(pool, text.data);
    for (size_t i = 0; i < lines.len; i++) {
        sq_json *line = sq_json_parse(pool, lines.items[i], NULL);
        if (sq_json_is_obj(line))
            sq_json_push(all, line);
    }
    return all;
}

int sq_relay_append(const char *path, sq_json *line, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    int rc = sq_file_append(path, sq_fmt(pool, "%s\n", sq_json_text(pool, line)), err);
    sq_pool_free(pool);
    return rc;
}

sq_json *sq_relay_deliver(sq_job *job, sq_json *request)
{
    if (!job->is_stored || !sq_job_flag(job, "run.relay"))
        return NULL;
    sq_json *open = sq_json_new_arr(job->pool);
    sq_json *replies = sq_relay_read(job->pool, sq_job_path(job, SQ_RELAY_OUTBOX));
    sq_buf prompt = sq_buf_new(job->pool);
    sq_buf_add(&prompt, sq_json_str(request, "prompt", ""));
    SQ_JSON_EACH (message, sq_relay_read(job->pool, sq_job_path(job, SQ_RELAY_INBOX))) {
        if (sq_json_find(replies, "inReplyTo", sq_json_str(message, "id", "")))
            continue;
        sq_json_push(open, message);
        sq_buf_fmt(&prompt, "\n\n## A message from the person who started this run\n\n%s\n\n%s",
                   sq_json_is(message, "type", "query")
                       ? "Answer it briefly in your final message, and carry on:"
                       : "Follow it, within the acceptance criteria:",
                   sq_markdown_fence(job->pool, "text", sq_json_str(message, "message", "")));
        sq_say(job->host, "note", "your message goes to the agent now");
    }
    sq_json_put(request, "prompt:s", prompt.data);
    return open;
}

void sq_relay_reply(sq_job *job, const sq_json *messages, const char *text)
{
    for (size_t i = 0; i < sq_json_len(messages); i++)
        sq_relay_append(sq_job_path(job, SQ_RELAY_OUTBOX),
                        sq_json_make(job->pool, "inReplyTo:j timestamp:s phase:s message:s",
                                     sq_json_get(sq_json_at(messages, i), "id"), sq_job_now(job),
                                     job->phase->name, sq_text_ends(job->pool, text, 16000)),
                        NULL);
}

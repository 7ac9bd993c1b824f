#include <string.h>

#include <sequant/kit/ask.h>
#include <sequant/kit/file.h>
#include <sequant/kit/shape.h>

struct sq_copy {
    sq_pool *pool; /* its checkout is closed with it */
    const char *folder;
    sq_json *described; /* for the host */
};

typedef struct judge {
    sq_pool *pool;
    const char *copy; /* optional: its folder */
    sq_json *shape;
    const sq_question *question;
} judge;

sq_json *sq_row_named(const sq_json *rows, const char *key, const char *id)
{
    for (size_t i = 0; i < sq_json_len(rows); i++)
        if (sq_eq_nocase(sq_json_str(sq_json_at(rows, i), key, NULL), id))
            return sq_json_at(rows, i);
    return NULL;
}

const char *sq_said(sq_pool *pool, const sq_json *object, const char *key)
{
    const char *text = sq_json_str(object, key, NULL);
    return sq_blank(text) ? NULL : sq_trim(pool, text);
}

const char *sq_said_path(sq_step *step, const char *path)
{
    if (sq_blank(path))
        return NULL;
    const char *root = sq_fmt(step->pool, "%s/", sq_or(step->job->worktree, "."));
    path += sq_starts(path, root) ? strlen(root) : 0;
    while (sq_starts(path, "./"))
        path += 2;
    return *path && sq_path_is_inside(path) ? path : NULL;
}

/* A model that must fill every key sometimes writes a word where it means null. */
static const char *divergence_of(sq_pool *pool, const sq_json *answer)
{
    const char *why = sq_said(pool, answer, "divergence");
    bool none = !why || sq_among(sq_lower(pool, why), SQ_STRINGS("none", "null", "n/a", "no"));
    return none ? NULL : why;
}

static void discard_copy(void *thing)
{
    struct sq_copy *copy = thing;
    sq_pool_free(copy->pool);
    copy->pool = NULL;
}

int sq_prompt_lend_copy(sq_prompt *prompt)
{
    sq_step *step = prompt->step;
    const sq_job_agent *agent = step->job->agent;
    if (!agent || !agent->shell || sq_eq(agent->name, "chat"))
        return 0;
    struct sq_copy *copy = SQ_NEW(step->pool, struct sq_copy);
    sq_step borrower = *step;
    borrower.pool = copy->pool = sq_pool_new();
    sq_pool_defer(step->pool, discard_copy, copy);
    sq_checkout *checkout = sq_step_checkout(&borrower);
    const sq_loan *loan = checkout ? checkout->lend(checkout, sq_or(step->job->head, "")) : NULL;
    if (!loan) {
        discard_copy(copy);
        if (step->err->code == SQ_ESTOPPED)
            return -1;
        sq_say(step->host, "warning", "the agent gets no copy to run tests in: %s",
               step->err->message);
        return 0;
    }
    copy->folder = sq_dup(step->pool, loan->folder);
    copy->described = sq_json_make(step->pool, "folder:s readable:j", loan->folder,
                                   sq_json_new_strings(step->pool, loan->readable));
    step->copy = copy;
    sq_prompt_when(prompt, "copy", true);
    return 0;
}

/* A path into the copy would lead nowhere afterwards, so it becomes one from the root. */
static sq_json *parse_said(const judge *self, const char *text, sq_error *err)
{
    return sq_json_parse(self->pool,
                         self->copy ? sq_replace(self->pool, text, self->copy, ".") : text, err);
}

static int accept_answer(void *context, const char *text, sq_error *why)
{
    const judge *self = context;
    const sq_question *question = self->question;
    sq_json *answer = parse_said(self, text, why);
    if (!answer)
        return -1;
    if (sq_json_get(self->shape, "divergence?") && divergence_of(self->pool, answer))
        return 0;
    int rc = question->accept ? question->accept(question->context, answer, why) : 0;
    return sq_shape_check(self->pool, self->shape, answer, why) < 0 ? -1 : rc;
}

sq_json *sq_step_ask(sq_step *step, const sq_question *question)
{
    sq_pool *pool = step->pool;
    struct sq_copy *copy = step->copy;
    step->copy = NULL;
    judge self = {pool, copy ? copy->folder : NULL, sq_json_parse(pool, question->shape, step->err),
                  question};
    if (!self.shape)
        return NULL;
    sq_json *request = sq_json_make(pool, "prompt:s readOnly:b schema:j mcpServers:j",
                                    question->prompt, !question->may_write,
                                    sq_shape_schema(pool, self.shape), question->mcp_servers);
    if (copy)
        sq_json_put(request, "copy:j", copy->described);
    if (question->writable)
        sq_json_push_str(sq_json_need_arr(request, "writable"), question->writable);
    if (question->url)
        sq_json_push_str(sq_json_need_arr(request, "hosts"), question->url);
    sq_buf reply = sq_buf_new(pool);
    sq_sink sink = sq_buf_sink(&reply);
    int rc = step->host->ask(step->host, sq_json_text(pool, request), accept_answer, &self, &sink,
                             step->err);
    if (copy)
        discard_copy(copy);
    return rc < 0 ? NULL : parse_said(&self, reply.data, step->err);
}

bool sq_diverged(sq_step *step, const sq_json *answer)
{
    const char *why = divergence_of(step->pool, answer);
    if (!why)
        return false;
    step->report->halt = SQ_NEW(step->pool, sq_halt);
    *step->report->halt = (sq_halt){.reason = "SPEC_DIVERGENCE", .text = why};
    return true;
}

sq_criterion *sq_criterion_named(sq_criteria criteria, const char *id)
{
    SQ_EACH (criterion, criteria)
        if (sq_eq_nocase(criterion->id, id))
            return criterion;
    return NULL;
}

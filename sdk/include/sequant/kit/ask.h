/* Putting a phase's question to its agent, and reading the answer. */
#ifndef SEQUANT_KIT_ASK_H
#define SEQUANT_KIT_ASK_H

#include <sequant/kit/prompt.h>

typedef struct sq_question {
    const char *prompt;
    const char *shape; /* of the answer, as in shape.h; "divergence?" offers the honest way out */
    bool may_write;
    sq_json *mcp_servers; /* optional */
    const char *writable; /* optional: a folder outside the worktree that the agent may write */
    const char *url;      /* optional: a server that it may reach, even on this machine */
    /* Optional. Judges an answer before its shape is checked, so it must assume nothing. */
    int (*accept)(void *context, sq_json *answer, sq_error *why);
    void *context;
} sq_question;

/* For a phase that only reads. Its next question is put in a copy of the head, set up but not
 * built, which the agent may write and run commands in, and which is then thrown away. Sets the
 * condition `copy`, unless there is none: for a chat, an agent without a shell, or a checkout that
 * cannot be made. Fails only if the run is stopped. */
int sq_prompt_lend_copy(sq_prompt *prompt);

/* The host's reply: {text, answer, head}. */
sq_json *sq_step_ask(sq_step *step, const sq_question *question);
/* Whether the answer takes the honest way out. If so, the report now halts the issue. */
bool sq_diverged(sq_step *step, const sq_json *answer);

/* The first of `rows` whose member `key` is `id`, in any case. */
sq_json *sq_row_named(const sq_json *rows, const char *key, const char *id);
/* The member without white space around it; NULL if that leaves nothing. */
const char *sq_said(sq_pool *pool, const sq_json *object, const char *key);
/* A path that an agent gave, relative to the worktree; NULL if it lies outside. */
const char *sq_said_path(sq_step *step, const char *path);

/* The criterion with this id, in any case, as an answer may spell it; or NULL. */
sq_criterion *sq_criterion_named(sq_criteria criteria, const char *id);

#endif

#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/rules.h>
#include <sequant/kit/text.h>

enum { RULES_LIMIT = 64 * 1024, READ_LIMIT = 16 * 1024 * 1024 };

static char *decode(sq_pool *pool, const char *data, size_t length)
{
    char *text = sq_text_decode(pool, data, length, NULL);
    return text ? text : sq_utf8_repair(pool, data, length);
}

/* The text of each path, or NULL in its place. */
static char **committed_texts(sq_step *step, const char *commit, const char *const *paths)
{
    sq_pool *pool = step->pool;
    sq_list names = sq_list_new(pool);
    for (; *paths; paths++)
        sq_list_add(&names, sq_fmt(pool, "%s:%s", commit, *paths));
    char **texts = sq_alloc(pool, names.len * sizeof *texts);
    const sq_blob *blobs = sq_git_blobs(pool, sq_or(step->job->git_dir, "."), &names, NULL);
    for (size_t i = 0; blobs && i < names.len; i++)
        texts[i] = blobs[i].data ? decode(pool, blobs[i].data, blobs[i].len) : NULL;
    return texts;
}

char *sq_committed_text(sq_step *step, const char *commit, const char *path)
{
    return *committed_texts(step, commit, SQ_STRINGS(path));
}

static char *from_checkout(sq_step *step, const char *path)
{
    sq_pool *pool = step->pool;
    const char *root = sq_path_real(pool, sq_or(step->job->checkout, ""));
    const char *real = root ? sq_path_real(pool, sq_path(pool, root, path)) : NULL;
    if (!real)
        return NULL;
    sq_buf bytes = sq_buf_new(pool);
    sq_error problem = {.message = "it links to a file outside the repository"};
    if (sq_starts(real, sq_fmt(pool, "%s/", root)) &&
        sq_file_read(&bytes, real, READ_LIMIT, &problem) == 0)
        return decode(pool, bytes.data, bytes.len);
    sq_say(step->host, "warning", "%s is left out of the prompt: %s", path, problem.message);
    return NULL;
}

static void add_file(sq_step *step, sq_buf *out, const char *path, const char *text)
{
    /* CLAUDE.md is often a link to AGENTS.md, or a copy of it. */
    if (sq_blank(text) || sq_contains(out->data, sq_fmt(step->pool, "markdown\n%s", text)))
        return;
    if (sq_contains(text, "\xEF\xBF\xBD")) /* what decode() leaves of another encoding */
        sq_say(step->host, "warning", "%s has characters that cannot be read; save it as UTF-8",
               path);
    if (strlen(text) > RULES_LIMIT)
        sq_say(step->host, "warning", "%s is longer than %d KB, so the agent gets only its ends",
               path, RULES_LIMIT / 1024);
    if (!out->len)
        sq_buf_add(out, "## The project's rules\n\nFollow these, within the limits set above.\n\n");
    sq_buf_fmt(
        out, "### %s\n\n%s\n", path,
        sq_markdown_fence(step->pool, "markdown", sq_text_ends(step->pool, text, RULES_LIMIT)));
}

char *sq_project_rules(sq_step *step)
{
    const char *own = sq_fmt(step->pool, ".sequant/prompts/%s.md", sq_or(step->job->phase, ""));
    const char *const *paths = SQ_STRINGS("AGENTS.md", "CLAUDE.md", ".sequant/constitution.md",
                                          ".claude/memory/constitution.md", own);
    char **on_base = committed_texts(step, sq_or(step->job->base, "HEAD"), paths);
    sq_buf out = sq_buf_new(step->pool);
    for (; *paths != own; paths++, on_base++)
        add_file(step, &out, *paths, *on_base ? *on_base : from_checkout(step, *paths));
    /* Like the settings beside it, this one is tried out before it is committed. */
    const char *text = from_checkout(step, own);
    add_file(step, &out, own, text ? text : *on_base);
    return out.data;
}

/* What a reviewer who comes in cold would look up first. */
#include <fnmatch.h>

#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#include "qa.h"

enum { LIST_LIMIT = 8 * 1024 };

static void add_history(sq_prompt *prompt, const char *folder, const char *base, const char *head)
{
    sq_pool *pool = prompt->step->pool;
    const char *commits = sq_git(pool, folder, NULL, "log", "--no-show-signature", "--reverse",
                                 "--format=%h %s", sq_fmt(pool, "%s..%s", base, head), "--");
    sq_prompt_data(prompt, "The branch's commits",
                   sq_text_ends(pool, commits ? commits : "", LIST_LIMIT));
    const char *target = sq_or(prompt->step->job->base_branch, "HEAD");
    const char *moved = sq_git(pool, folder, NULL, "diff", "--name-only", base,
                               sq_fmt(pool, "refs/remotes/origin/%s", target), "--");
    sq_prompt_data(prompt, "Files that have changed on the base branch since this one left it",
                   sq_text_ends(pool, moved ? moved : "", LIST_LIMIT));
}

/* The patterns of the checks that this change cannot break. */
static sq_list safe_checks(sq_step *step, const char *folder, const char *base, const char *head)
{
    sq_list files;
    bool relaxed =
        sq_setting_bool(step->host, "qa.markdownOnlyCiRelaxed") &&
        sq_git_records(&files, step->pool, folder,
                       SQ_STRINGS("diff", "--name-only", "-z", base, head, "--"), NULL) == 0;
    for (size_t i = 0; relaxed && i < files.len; i++)
        relaxed = sq_ends(files.items[i], ".md");
    return relaxed ? sq_setting_list(step->pool, step->host, "qa.markdownOnlySafeCiPatterns")
                   : sq_list_new(step->pool);
}

static bool matches_any(const char *name, const sq_list *patterns)
{
    for (size_t i = 0; i < patterns->len; i++)
        if (fnmatch(patterns->items[i], name, 0) == 0)
            return true;
    return false;
}

void qa_preflight(sq_prompt *prompt)
{
    sq_step *step = prompt->step;
    const char *folder = sq_or(step->job->git_dir, ".");
    const char *base = sq_or(step->job->base, "HEAD");
    const char *head = sq_or(step->job->head, "HEAD");
    add_history(prompt, folder, base, head);
    sq_json *ci = sq_forge_call(step->pool, step->host, check_list,
                                sq_json_make(step->pool, "sha:s", head), NULL);
    sq_list safe = safe_checks(step, folder, base, head);
    sq_buf out = sq_buf_new(step->pool);
    SQ_JSON_EACH (check, sq_json_arr(ci, "checks")) {
        const char *name = sq_json_str(check, "name", "");
        if (!sq_json_is(check, "state", "pending") || !matches_any(name, &safe))
            sq_buf_fmt(&out, "%s: %s\n", name, sq_json_str(check, "state", ""));
    }
    sq_prompt_data(prompt, "CI on this commit", sq_text_ends(step->pool, out.data, LIST_LIMIT));
}

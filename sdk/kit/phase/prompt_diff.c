/* The part of prompt.h that shows the change. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/git.h>
#include <sequant/kit/prompt.h>
#include <sequant/kit/text.h>

enum { SMALLEST_SHARE = 400, LIST_LIMIT = 32 * 1024 };

/* Runs in the git folder, where the branch's .gitattributes cannot hide a file as binary. */
static const char *diff(sq_step *step)
{
    const char *text =
        sq_git(step->pool, sq_or(step->job->git_dir, "."), step->err, "-c", "core.quotePath=false",
               "-c", "core.bigFileThreshold=8m", "diff", "--numstat", "--patch", "--no-color",
               "--no-ext-diff", "--no-textconv", "--find-renames", sq_or(step->job->base, "HEAD"),
               sq_or(step->job->head, "HEAD"), "--");
    return text ? sq_utf8_repair(step->pool, text, strlen(text)) : NULL;
}

static sq_list split_by_file(sq_pool *pool, const char *patch)
{
    sq_list files = sq_list_new(pool);
    while (*patch) {
        const char *next = strstr(patch, "\ndiff --git ");
        size_t length = next ? (size_t)(next + 1 - patch) : strlen(patch);
        sq_list_add(&files, sq_dup_n(pool, patch, length));
        patch += length;
    }
    return files;
}

/* The most that one file may take, so that a huge one cannot push the others out. */
static size_t fair_share(const sq_list *files, size_t limit)
{
    for (size_t share = limit; share > SMALLEST_SHARE; share -= share / 8) {
        size_t total = 0;
        for (size_t i = 0; i < files->len; i++)
            total += strnlen(files->items[i], share);
        if (total <= limit)
            return share;
    }
    return SMALLEST_SHARE;
}

static int count_lines(sq_pool *pool, const char *numstat)
{
    long total = 0;
    sq_list lines = sq_lines(pool, numstat);
    for (const char **line = lines.items; *line && total < INT32_MAX / 2; line++) {
        char *rest = NULL;
        total += strtol(*line, &rest, 10);
        total += strtol(rest, NULL, 10);
    }
    return (int)total;
}

int sq_prompt_diff(sq_prompt *prompt, size_t limit)
{
    sq_pool *pool = prompt->step->pool;
    const char *both = diff(prompt->step);
    if (!both)
        return -1;
    const char *gap = strstr(both, "\n\n"); /* between the list of files and the patch */
    const char *numstat = gap ? sq_dup_n(pool, both, (size_t)(gap - both)) : both;
    const char *patch = gap ? gap + strlen("\n\n") : "";
    sq_list files = split_by_file(pool, patch);
    size_t share = fair_share(&files, limit);
    sq_buf shown = sq_buf_new(pool);
    for (size_t i = 0; i < files.len && shown.len < limit + limit / 4; i++)
        sq_buf_add(&shown, sq_text_ends(pool, files.items[i], share));
    sq_prompt_data(prompt, "Changed files: lines added, lines removed, path",
                   sq_text_ends(pool, numstat, LIST_LIMIT));
    const char *title =
        sq_fmt(pool, "The diff from %s%s", sq_or(prompt->step->job->base, ""),
               strlen(patch) > limit ? " (shortened: read the files for what is left out)" : "");
    sq_prompt_data(prompt, title, shown.len ? shown.data : "(nothing has changed)");
    return count_lines(pool, numstat);
}

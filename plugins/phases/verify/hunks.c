/* How two texts differ. The open checkout keeps libgit2 started, so starting it here is cheap. */
#include <git2.h>
#include <string.h>

#include "proof.h"

static text_hunk hunk_of(const git_diff_hunk *hunk)
{
    /* Git counts from 1, but names the line before a side that has no lines. */
    return (text_hunk){.old_start = (size_t)(hunk->old_start - (hunk->old_lines > 0)),
                       .old_count = (size_t)hunk->old_lines,
                       .new_start = (size_t)(hunk->new_start - (hunk->new_lines > 0)),
                       .new_count = (size_t)hunk->new_lines};
}

size_t text_hunks(text_hunk **out, sq_pool *pool, const char *before, const char *after)
{
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC |
                                         GIT_DIFF_PATIENCE};
    git_patch *patch = NULL;
    before = before ? before : "";
    after = after ? after : "";
    git_libgit2_init();
    int rc = git_patch_from_buffers(&patch, before, strlen(before), NULL, after, strlen(after),
                                    NULL, &options);
    size_t count = rc == 0 && patch ? git_patch_num_hunks(patch) : 0;
    *out = sq_alloc(pool, (count + 1) * sizeof **out);
    for (size_t i = 0; i < count; i++) {
        const git_diff_hunk *hunk;
        if (git_patch_get_hunk(&hunk, NULL, patch, i) == 0)
            (*out)[i] = hunk_of(hunk);
    }
    git_patch_free(patch);
    git_libgit2_shutdown();
    return count;
}

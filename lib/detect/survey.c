/* Reading what detection needs of a commit, in two calls of git. */
#include "lib/detect/survey.h"

#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/text.h>

enum { TEXTS_LIMIT = 1000, SAMPLES_LIMIT = 20, TEXT_LIMIT = 1 << 20, DEPTH_LIMIT = 4 };

static const char not_projects[] =
    ".?*/ example*/ sample*/ demo*/ template*/ bench*/ fuzz/ doc/ docs/ website/ test/ tests/ "
    "__tests__/ e2e/ fixtures/ testdata/ deps/ external/ contrib/ playground/";

bool sq_survey_skips(const char *path)
{
    int depth = 0;
    for (const char *c = path; *c; c++)
        depth += *c == '/';
    return depth > DEPTH_LIMIT || sq_path_matches_any(not_projects, path) ||
           sq_path_is_vendored(path);
}

typedef struct wishes {
    const char *reads, *samples; /* patterns */
    int texts_left, samples_left;
} wishes;

static wishes wishes_of(sq_pool *pool, const sq_stack *const *stacks)
{
    sq_list reads = sq_list_new(pool), samples = sq_list_new(pool);
    sq_list_add(&reads, ".gitignore");
    for (; *stacks; stacks++) {
        sq_list markers = sq_split(pool, sq_or((*stacks)->markers, ""), " ");
        for (size_t i = 0; i < markers.len; i++)
            if (!sq_path_is_manifest(markers.items[i]))
                sq_list_add(&reads, markers.items[i]);
        sq_list_add_all(&reads, sq_split(pool, sq_or((*stacks)->reads, ""), " ").items);
        sq_list_add_all(&reads, sq_split(pool, sq_or((*stacks)->path_files, ""), " ").items);
        sq_list_add_all(&samples, sq_split(pool, sq_or((*stacks)->samples, ""), " ").items);
    }
    return (wishes){sq_join(pool, reads.items, " "), sq_join(pool, samples.items, " "), TEXTS_LIMIT,
                    SAMPLES_LIMIT};
}

static bool grant(wishes *wanted, const char *path)
{
    const char *name = sq_path_name(path);
    if (!wanted->texts_left)
        return false;
    if (wanted->samples_left && sq_path_matches_any(wanted->samples, name))
        wanted->samples_left--;
    else if (!(sq_path_is_manifest(name) || sq_path_matches_any(wanted->reads, path)) ||
             sq_path_is_vendored(path))
        return false;
    wanted->texts_left--;
    return true;
}

static const char *text_of(sq_pool *pool, const sq_blob *blob)
{
    const char *text =
        blob->len > TEXT_LIMIT ? "" : sq_text_decode(pool, blob->data, blob->len, NULL);
    return text ? text : sq_utf8_repair(pool, blob->data, blob->len);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const sq_project_file *)a)->path, ((const sq_project_file *)b)->path);
}

int sq_survey_read(sq_survey *out, sq_pool *pool, const sq_stack *const *stacks,
                   const char *repo_folder, const char *commit, sq_error *err)
{
    sq_list entries, ids = sq_list_new(pool);
    if (sq_git_records(&entries, pool, repo_folder,
                       SQ_STRINGS("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit),
                       err) < 0)
        return -1;

    *out = (sq_survey){.files = sq_alloc(pool, (entries.len + 1) * sizeof *out->files)};
    size_t *owners = sq_alloc(pool, TEXTS_LIMIT * sizeof *owners); /* the file of each id */
    wishes wanted = wishes_of(pool, stacks);
    for (size_t i = 0; i < entries.len; i++) { /* "MODE blob ID", a tab, the path */
        const char *entry = entries.items[i], *tab = strchr(entry, '\t');
        if (!tab)
            continue;
        if (sq_starts(entry, "100") && grant(&wanted, tab + 1)) {
            const char *id = entry + strlen("100644 blob ");
            owners[ids.len] = out->count;
            sq_list_add(&ids, sq_dup_n(pool, id, (size_t)(tab - id)));
        }
        out->files[out->count++].path = tab + 1;
    }

    const sq_blob *blobs = sq_git_blobs(pool, repo_folder, &ids, err);
    for (size_t i = 0; blobs && i < ids.len; i++)
        if (blobs[i].data)
            out->files[owners[i]].text = text_of(pool, &blobs[i]);
    qsort(out->files, out->count, sizeof *out->files, by_path);
    return blobs ? 0 : -1;
}

/* Files that two branches both change, and files that a branch changes without their twin. */
#include <string.h>

#include <sequant/kit/git.h>

#include "merger.h"

enum { NEAR_LINES = 3 };

static const char *path_before(const sq_diff_file *file)
{
    return file->old_path ? file->old_path : file->path;
}

/* The first line of the base near which both have changed something, or 0. */
static int shared_line(const sq_diff_file *one, const sq_diff_file *other)
{
    if (!one->hunk_count || !other->hunk_count)
        return one->binary || other->binary;
    for (const sq_diff_hunk *a = one->hunks; a < one->hunks + one->hunk_count; a++)
        for (const sq_diff_hunk *b = other->hunks; b < other->hunks + other->hunk_count; b++)
            if (a->old_start < b->old_start + b->old_count + NEAR_LINES &&
                b->old_start < a->old_start + a->old_count + NEAR_LINES)
                return a->old_start ? a->old_start : 1;
    return 0;
}

/* One branch's change to a file. */
typedef struct touch {
    const struct peer *peer;
    const sq_diff_file *file;
} touch;

typedef SQ_ARRAY(touch) touches;

static void report(struct merger *merger, const touch *early, const touch *late)
{
    const char *path = path_before(early->file);
    int line = shared_line(early->file, late->file);
    subset pair = subset_of(merger, early->peer, late->peer);
    sq_json *finding =
        merger_note(merger, "overlap-detection", "warning", pair, "%s both change %s, %s.",
                    subset_names(merger, pair), path,
                    line ? "in the same place (conflicting)" : "in different places (additive)");
    sq_json_put(finding, "kind:s file:s", line ? "conflicting" : "additive", path);
    if (line)
        sq_json_put(finding, "line:i", line);
}

static void add_touch(struct merger *merger, sq_map *by_path, touch change)
{
    touches *earlier = sq_map_get(by_path, path_before(change.file));
    if (!earlier)
        sq_map_set(by_path, path_before(change.file), earlier = SQ_NEW(merger->pool, touches));
    SQ_EACH (early, *earlier)
        if (early->peer != change.peer && !merger_builds_on(merger, change.peer, early->peer))
            report(merger, early, &change);
    touch *kept = SQ_NEW(merger->pool, touch);
    *kept = change;
    SQ_APPEND(merger->pool, earlier, kept);
}

int merger_overlap(struct merger *merger)
{
    sq_map *by_path = sq_map_new(merger->pool);
    for (const struct peer *peer = merger->peers; peer < merger->peers + merger->count; peer++)
        for (size_t i = 0; i < peer->diff.len; i++)
            add_touch(merger, by_path, (touch){peer, &peer->diff.files[i]});
    return 0;
}

static const char *twin_of(sq_pool *pool, const char *path)
{
    bool is_template = sq_starts(path, "templates/");
    const char *rest = strchr(path, '/');
    if ((!is_template && !sq_starts(path, ".claude/")) ||
        (!sq_starts(rest, "/skills/") && !sq_starts(rest, "/hooks/")))
        return NULL;
    return sq_fmt(pool, "%s%s", is_template ? ".claude" : "templates", rest);
}

int merger_mirroring(struct merger *merger)
{
    for (const struct peer *peer = merger->peers; peer < merger->peers + merger->count; peer++) {
        for (size_t i = 0; i < peer->diff.len; i++) {
            const char *path = peer->diff.files[i].path, *twin = twin_of(merger->pool, path);
            if (twin && !sq_diff_find(&peer->diff, twin) &&
                sq_git(merger->pool, merger->git_dir, NULL, "cat-file", "-e",
                       sq_fmt(merger->pool, "%s:%s", peer->head, twin)))
                sq_json_put(merger_note(merger, "mirroring", "warning",
                                        subset_of(merger, peer, NULL),
                                        "%s changed, and its twin %s did not.", path, twin),
                            "file:s", twin);
        }
    }
    return 0;
}

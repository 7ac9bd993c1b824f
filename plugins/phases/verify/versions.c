/* Putting the old and the new version of a test on a finding, for the person who must judge it. */
#include <sequant/kit/secrets.h>
#include <sequant/kit/text.h>

#include "proof.h"

enum { SIDE_BYTES = 800, TESTS_SHOWN = 20 };

static const char *fitted(const proof *p, const char *text)
{
    return sq_blank(text)
               ? NULL
               : sq_text_ends(p->pool, sq_mask(p->pool, sq_trim(p->pool, text), NULL), SIDE_BYTES);
}

static const char *own_assertions(const proof *p, const written_test *test)
{
    sq_buf text = sq_buf_new(p->pool);
    SQ_EACH (one, test ? test->assertions : (written_assertions){0})
        if (!one->twin)
            sq_buf_fmt(&text, "%s\n", sq_span_text(test->syntax, one->span));
    return text.data;
}

static void add_change(const proof *p, sq_finding *finding, sq_test_change change)
{
    if (finding->changes.len >= TESTS_SHOWN)
        return;
    sq_test_change *added = SQ_NEW(p->pool, sq_test_change);
    *added = change;
    added->before = fitted(p, change.before);
    added->after = fitted(p, change.after);
    SQ_APPEND(p->pool, &finding->changes, added);
}

static void add_lines(const proof *p, sq_finding *finding, const changed *file)
{
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, file->before, file->after);
    for (size_t i = 0; i < count && finding->changes.len < TESTS_SHOWN; i++) {
        const text_hunk *hunk = &hunks[i];
        add_change(
            p, finding,
            (sq_test_change){.file = file->path,
                             .line = file->after ? (int)hunk->new_start + 1 : 0,
                             .before = lines_of(p, file->before, hunk->old_start, hunk->old_count),
                             .after = lines_of(p, file->after, hunk->new_start, hunk->new_count)});
    }
}

/* The assertions that differ. Where they do not show the difference, the test or its lines do. */
void show_test_change(const proof *p, sq_finding *finding, const written_test *test)
{
    const written_test *now = test->twin;
    const char *before = own_assertions(p, test), *after = own_assertions(p, now);
    if (sq_eq(before, after) && !test->span) {
        add_lines(p, finding, test->file);
        return;
    }
    if (sq_eq(before, after)) {
        before = sq_span_text(test->syntax, test->span);
        after = now && now->span ? sq_span_text(now->syntax, now->span) : NULL;
    }
    int line = now && now->span ? now->span->line : 0;
    SQ_EACH (one, now && !line ? now->assertions : (written_assertions){0})
        line = line || one->twin ? line : one->span->line;
    add_change(p, finding,
               (sq_test_change){(now ? now : test)->file->path, test->span ? test->name : NULL,
                                line, before, .after = after});
}

sq_finding *with_test_changes(proof *p, sq_finding *finding)
{
    if (!finding)
        return NULL;
    sq_map *shown = sq_map_new(p->pool);
    SQ_EACH (test, tests_altered(p, NULL)) {
        show_test_change(p, finding, test);
        sq_map_set(shown, test->file->path, NULL);
    }
    sq_list files = sq_list_new(p->pool);
    EACH_FILE (file, p) {
        if (only_adds_tests(p, file))
            continue;
        sq_list_add(&files, file->path);
        if (!sq_map_has(shown, file->path) && is_test_side(file))
            add_lines(p, finding, file);
    }
    finding->files = files.len ? files.items : NULL;
    return finding;
}

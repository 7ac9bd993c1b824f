/* Examples in documentation that are run as tests: Rust's doc comments, and Python's doctest. */
#include <string.h>

#include "proof.h"

/* By line, from 1. An example is between fences, or goes from a prompt to an empty line. */
static const bool *lines_in_examples(sq_syntax *file)
{
    sq_list lines = sq_lines(file->pool, file->text);
    bool *inside = sq_alloc(file->pool, (lines.len + 2) * sizeof *inside);
    bool fenced = false, prompted = false;
    int last = 0;
    SQ_EACH (docs, harness_spans(file, "docs")) {
        if (docs->line > last + 1)
            fenced = prompted = false;
        for (int n = docs->line; n <= docs->last_line && (size_t)n <= lines.len; last = n++) {
            const char *text = lines.items[n - 1] + strspn(lines.items[n - 1], " \t/!*");
            bool is_fence = sq_starts(text, "```");
            fenced ^= is_fence;
            prompted = *text && (prompted || sq_starts(text, ">>>"));
            inside[n] = is_fence || fenced || prompted;
        }
    }
    return inside;
}

static bool any_line(const bool *lines, size_t start, size_t count)
{
    return memchr(lines + start + 1, true, count) != NULL;
}

const char *examples_graft(const proof *p, const changed *file, const char *code, const char *tests)
{
    if (file->kind != SQ_FILE_SOURCE || !(sq_contains(tests, "```") || sq_contains(tests, ">>>")))
        return code;
    sq_syntax *from = sq_parse(p->parser, p->pool, file->path, tests);
    sq_syntax *into = sq_parse(p->parser, p->pool, file->path, code);
    if (!from || !into)
        return code;
    const bool *examples = lines_in_examples(from);
    const bool *code_from = lines_with_code(from), *code_into = lines_with_code(into);
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, tests, code), taken = 0;
    piece *pieces = sq_alloc(p->pool, (count + 1) * sizeof *pieces);
    for (const text_hunk *hunk = hunks; hunk < hunks + count; hunk++)
        if (any_line(examples, hunk->old_start, hunk->old_count) &&
            !any_line(code_from, hunk->old_start, hunk->old_count) &&
            !any_line(code_into, hunk->new_start, hunk->new_count))
            pieces[taken++] = (piece){.lines = *hunk, .undone = true};
    return taken ? pieces_undo(p, &(changed){.before = tests, .after = code}, pieces, taken) : code;
}

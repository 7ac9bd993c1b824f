/* Examples in documentation that are run as tests: Rust's doc comments, and Python's doctest. */
#include <string.h>

#include "proof.h"

static const char *unindented(const char *line)
{
    return line + strspn(line, " \t");
}

static bool is_in_rust_example(const char *const *lines, size_t index)
{
    size_t fences = 0;
    for (size_t i = index + 1; i-- > 0;) {
        const char *line = unindented(lines[i]);
        if (!sq_starts(line, "///") && !sq_starts(line, "//!"))
            break;
        bool is_fence = sq_starts(unindented(line + strlen("///")), "```");
        if (is_fence && i == index)
            return true;
        fences += is_fence;
    }
    return fences % 2;
}

static bool is_in_python_example(const char *const *lines, size_t index)
{
    for (size_t i = index + 1; i-- > 0 && !sq_blank(lines[i]);)
        if (sq_starts(unindented(lines[i]), ">>>"))
            return true;
    return false;
}

const char *examples_graft(const proof *p, const changed *file, const char *code, const char *tests)
{
    if (file->kind != SQ_FILE_SOURCE || !file->language || !code || !tests)
        return code;
    const char *language = sq_language_name(file->language);
    bool rust = sq_eq(language, "rust");
    if (rust ? !strstr(tests, "```") : !sq_eq(language, "python") || !strstr(tests, ">>>"))
        return code;
    unsigned prose = rust ? SQ_BLANK_COMMENTS : SQ_BLANK_STRINGS;
    text_hunk *hunks;
    sq_list lines = sq_lines(p->pool, tests);
    changed pair = {.before = tests, .after = code};
    size_t count = text_hunks(&hunks, p->pool, tests, code), taken = 0;
    piece *pieces = sq_alloc(p->pool, (count + 1) * sizeof *pieces);
    for (size_t i = 0; i < count; i++) {
        piece part = {.lines = hunks[i]};
        size_t end = hunks[i].old_start + hunks[i].old_count;
        for (size_t n = hunks[i].old_start; n < end && n < lines.len && !part.undone; n++)
            part.undone = (rust ? is_in_rust_example : is_in_python_example)(lines.items, n);
        if (part.undone && same_without(p, file, prose, code, pieces_undo(p, &pair, &part, 1)))
            pieces[taken++] = part;
    }
    return taken ? pieces_undo(p, &pair, pieces, taken) : code;
}

/* Cutting the change to a source file into parts that can be undone one by one. */
#include <string.h>

#include "proof.h"

/* The bytes of `count` lines from line `start`, with their newlines. */
static void add_lines(sq_buf *out, const char *text, size_t start, size_t count)
{
    const char *from = text ? text : "", *to;
    for (; start && *from; start--)
        from += strcspn(from, "\n"), from += *from != '\0';
    for (to = from; count && *to; count--)
        to += strcspn(to, "\n"), to += *to != '\0';
    sq_buf_add_n(out, from, (size_t)(to - from));
}

/* The outermost function that holds the line. */
static sq_json *function_at(sq_json *functions, size_t index)
{
    SQ_JSON_EACH (function, functions)
        if ((size_t)sq_json_int(function, "line", 0) <= index + 1 &&
            index + 1 <= (size_t)sq_json_int(function, "endLine", 0))
            return function;
    return NULL;
}

typedef struct cutter {
    sq_pool *pool;
    sq_json *functions, *old_functions;
    piece *pieces;
    size_t count;
} cutter;

static void add_piece(cutter *cut, text_hunk lines, const sq_json *function)
{
    const char *name = sq_json_str(function, "name", NULL);
    piece_place place = OUTSIDE_FUNCTIONS;
    if (name)
        place = sq_json_find(cut->old_functions, "name", name) ? IN_OLD_FUNCTION : IN_NEW_FUNCTION;
    cut->pieces = sq_resize(cut->pool, cut->pieces, (cut->count + 1) * sizeof *cut->pieces);
    cut->pieces[cut->count++] = (piece){.lines = lines, .place = place, .function = name};
}

static bool is_new(const cutter *cut, const sq_json *function)
{
    return function && !sq_json_find(cut->old_functions, "name", sq_json_str(function, "name", ""));
}

/* A new function is a piece of its own. The old lines go with the first piece that is not one. */
static void cut_hunk(cutter *cut, text_hunk hunk)
{
    size_t first = cut->count, end = hunk.new_start + hunk.new_count;
    for (size_t start = hunk.new_start, stop; start < end; start = stop) {
        sq_json *function = function_at(cut->functions, start), *next;
        for (stop = start + 1; stop < end; stop++) {
            next = function_at(cut->functions, stop);
            if (next != function && (is_new(cut, next) || is_new(cut, function)))
                break;
        }
        add_piece(cut, (text_hunk){hunk.old_start, 0, start, stop - start}, function);
    }
    if (!hunk.new_count)
        add_piece(cut, hunk, function_at(cut->old_functions, hunk.old_start));
    size_t owner = first;
    for (size_t i = cut->count; i-- > first;)
        if (cut->pieces[i].place != IN_NEW_FUNCTION)
            owner = i;
    if (owner < cut->count)
        cut->pieces[owner].lines.old_count = hunk.old_count;
}

size_t pieces_of(piece **out, const proof *p, const changed *file)
{
    *out = NULL;
    if (!file->code_differs || !file->after || !file->language)
        return 0;
    cutter cut = {
        .pool = p->pool,
        .functions = sq_source_functions(p->pool, file->language, file->after),
        .old_functions =
            sq_source_functions(p->pool, file->language, file->before ? file->before : ""),
    };
    text_hunk *hunks;
    size_t count = text_hunks(&hunks, p->pool, file->before, file->after);
    for (size_t i = 0; i < count; i++)
        cut_hunk(&cut, hunks[i]);
    *out = cut.pieces;
    return cut.count;
}

const char *pieces_undo(const proof *p, const changed *file, const piece *pieces, size_t count)
{
    sq_buf text = sq_buf_new(p->pool);
    size_t done = 0;
    for (size_t i = 0; i < count; i++) {
        const text_hunk *lines = &pieces[i].lines;
        if (!pieces[i].undone)
            continue;
        add_lines(&text, file->after, done, lines->new_start - done);
        add_lines(&text, file->before, lines->old_start, lines->old_count);
        if (text.len && text.data[text.len - 1] != '\n')
            sq_buf_add_char(&text, '\n');
        done = lines->new_start + lines->new_count;
    }
    add_lines(&text, file->after, done, SIZE_MAX);
    return text.data;
}

const char *piece_text(const proof *p, const changed *file, const piece *part)
{
    sq_buf text = sq_buf_new(p->pool);
    add_lines(&text, file->after, part->lines.new_start, part->lines.new_count);
    return text.data;
}

const char *with_line(const proof *p, const char *text, size_t index, const char *line)
{
    sq_buf out = sq_buf_new(p->pool);
    add_lines(&out, text, 0, index);
    sq_buf_fmt(&out, "%s\n", line);
    add_lines(&out, text, index + 1, SIZE_MAX);
    return out.data;
}

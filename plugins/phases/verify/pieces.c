/* Undoing pieces of a change, line by line. */
#include <string.h>

#include "proof.h"

static const char *skip_lines(const char *text, size_t count)
{
    for (; count && *text; count--)
        text += strcspn(text, "\n"), text += *text != '\0';
    return text;
}

const char *lines_of(const proof *p, const char *text, size_t start, size_t count)
{
    const char *from = skip_lines(sq_or(text, ""), start);
    return sq_dup_n(p->pool, from, (size_t)(skip_lines(from, count) - from));
}

const char *next_lines(const proof *p, line_reader *from, size_t start, size_t count)
{
    if (!count)
        return "";
    *from = (line_reader){skip_lines(sq_or(from->rest, ""), start - from->passed), start};
    return lines_of(p, from->rest, 0, count);
}

const char *pieces_undo(const proof *p, const changed *file, const piece *pieces, size_t count)
{
    sq_buf text = sq_buf_new(p->pool);
    const char *rest = sq_or(file->after, "");
    line_reader old = {file->before, 0};
    size_t done = 0;
    for (size_t i = 0; i < count; i++) {
        const text_hunk *lines = &pieces[i].lines;
        if (!pieces[i].undone)
            continue;
        const char *start = skip_lines(rest, lines->new_start - done);
        sq_buf_add_n(&text, rest, (size_t)(start - rest));
        sq_buf_add(&text, next_lines(p, &old, lines->old_start, lines->old_count));
        if (text.len && text.data[text.len - 1] != '\n')
            sq_buf_add_char(&text, '\n');
        rest = skip_lines(start, lines->new_count);
        done = lines->new_start + lines->new_count;
    }
    sq_buf_add(&text, rest);
    return text.data;
}
